package io.taskprof.report.model.page;

import static java.util.stream.Collectors.toList;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.report.format.JsonWriter;
import io.taskprof.report.job.StackQueryResult;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers stacks as the nodes of one call tree, in the arrays that tree.js reads. */
final class CallTreeIndex {
  private static final int NO_PARENT = -1;

  private final Map<CallStack, Integer> nodeIds = new HashMap<>();
  private final Map<String, Integer> frameIds = new LinkedHashMap<>();
  private final List<Integer> parentByNode = new ArrayList<>();
  private final List<Integer> frameByNode = new ArrayList<>();

  /** Adds {@code stack} and its callers if they are absent, and returns the id of its node. */
  int add(CallStack stack) {
    Deque<CallStack> missing = new ArrayDeque<>();
    for (CallStack node = stack;
        !node.isEmpty() && !nodeIds.containsKey(node);
        node = node.getCaller()) {
      missing.push(node);
    }
    missing.forEach(this::getNodeId);
    return getNodeId(stack);
  }

  Map<String, Object> toPageData() {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("unsampledNode", getNodeId(StackQueryResult.UNSAMPLED));
    data.put("foldedFrame", getFrameId("[engine and JDK]"));
    data.put("frames", frameIds.keySet().stream().map(JsonWriter::truncateName).collect(toList()));
    data.put(
        "isJobFrame",
        frameIds.keySet().stream()
            .mapToLong(frame -> FrameOrigin.of(frame) == FrameOrigin.JOB ? 1 : 0)
            .toArray());
    data.put("parentByNode", parentByNode);
    data.put("frameByNode", frameByNode);
    return data;
  }

  /** The caller of {@code stack} must already have a node. */
  private int getNodeId(CallStack stack) {
    return nodeIds.computeIfAbsent(
        stack,
        unused -> {
          parentByNode.add(nodeIds.getOrDefault(stack.getCaller(), NO_PARENT));
          frameByNode.add(getFrameId(stack.frame));
          return parentByNode.size() - 1;
        });
  }

  private int getFrameId(String frame) {
    return frameIds.computeIfAbsent(frame, unused -> frameIds.size());
  }
}
