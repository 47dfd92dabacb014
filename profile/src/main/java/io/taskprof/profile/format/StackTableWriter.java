package io.taskprof.profile.format;

import io.taskprof.profile.CallStack;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Assigns ids to the stacks and frame names of a file, and writes each definition once. */
final class StackTableWriter {
  /** Above this many stacks the ids restart at 1, which bounds the writer's memory. */
  private final int maxStacks;

  private final Map<CallStack, Integer> stackIds = new HashMap<>();
  private final Map<String, Integer> frameIds = new HashMap<>();

  /** Remains true if an OutOfMemoryError occurs between assigning ids and writing them. */
  private boolean hasUnwrittenIds;

  StackTableWriter(int maxStacks) {
    this.maxStacks = maxStacks;
  }

  /**
   * Returns the ids of {@code requested}, which are valid until the next call. Writes the
   * definitions of new stacks to {@code out}.
   */
  int[] define(List<CallStack> requested, ByteArrayOutputStream out) {
    if (stackIds.size() > maxStacks || hasUnwrittenIds) {
      stackIds.clear();
      frameIds.clear();
    }
    hasUnwrittenIds = true;
    int firstId = stackIds.size() + 1;
    List<CallStack> newStacks = new ArrayList<>();
    int[] ids = new int[requested.size()];
    for (int i = 0; i < ids.length; i++) {
      int previousCount = newStacks.size();
      for (CallStack node = requested.get(i);
          !node.isEmpty() && !stackIds.containsKey(node);
          node = node.getCaller()) {
        newStacks.add(node);
      }
      List<CallStack> added = newStacks.subList(previousCount, newStacks.size());
      Collections.reverse(added);
      for (CallStack stack : added) {
        stackIds.put(stack, stackIds.size() + 1);
      }
      ids[i] = getId(requested.get(i));
    }
    if (!newStacks.isEmpty()) {
      write(firstId, newStacks, out);
    }
    hasUnwrittenIds = false;
    return ids;
  }

  private void write(int firstId, List<CallStack> newStacks, ByteArrayOutputStream out) {
    JsonLineBuilder line =
        new JsonLineBuilder("stacks").put("first", firstId).putKey("frames").open('[');
    for (CallStack stack : newStacks) {
      if (frameIds.putIfAbsent(stack.frame, frameIds.size()) == null) {
        line.add(stack.frame);
      }
    }
    line.close(']').putKey("nodes").open('[');
    for (CallStack stack : newStacks) {
      line.add(getId(stack.getCaller())).add(frameIds.getOrDefault(stack.frame, 0)).add(stack.line);
    }
    line.close(']').writeTo(out);
  }

  private int getId(CallStack stack) {
    return stackIds.getOrDefault(stack, 0);
  }
}
