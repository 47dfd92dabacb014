package io.taskprof.profile.format;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackInterner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Resolves the stack ids that a {@link StackTableWriter} assigned. */
final class StackTableReader {
  private final StackInterner interner;
  private final List<String> frames = new ArrayList<>();

  /** Indexed by id. Id 0 is the empty stack. */
  private final List<CallStack> stacks = new ArrayList<>(Collections.singleton(CallStack.EMPTY));

  StackTableReader(StackInterner interner) {
    this.interner = interner;
  }

  /** Adds the definitions of a {@code stacks} record. */
  void define(JsonRecord record) {
    long firstId = record.getLong("first");
    int expectedId = stacks.size();
    if (firstId != expectedId || firstId == 1) {
      frames.clear();
      stacks.subList(1, expectedId).clear();
    }
    if (firstId != stacks.size()) {
      // A record was lost, so no id is valid until the ids restart at 1.
      throw new InvalidRecordException(
          "the first stack id is " + firstId + ", expected " + expectedId);
    }
    frames.addAll(record.getList("frames", String.class));
    long[] nodes = record.getTriples("nodes");
    for (int i = 0; i < nodes.length; i += 3) {
      CallStack caller = get(nodes[i]);
      checkIndex("caller depth", caller.depth, ProfileFormat.MAX_STACK_DEPTH);
      String frame = frames.get(checkIndex("frame id", nodes[i + 1], frames.size()));
      stacks.add(interner.push(caller, frame, (int) nodes[i + 2]));
    }
  }

  boolean has(long id) {
    return id < stacks.size();
  }

  CallStack get(long id) {
    return stacks.get(checkIndex("stack id", id, stacks.size()));
  }

  private static int checkIndex(String name, long index, int limit) {
    if (index < 0 || index >= limit) {
      throw new InvalidRecordException(name + " " + index + " is outside [0, " + limit + ")");
    }
    return (int) index;
  }
}
