package io.taskprof.report.stacks;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sums of all stacks that start with the same frames. */
final class CallNode {
  private static final StackMetric[] METRICS = StackMetric.values();
  private static final Comparator<CallNode> BY_DESCENDING_WEIGHT =
      Comparator.<CallNode>comparingLong(node -> -node.weight)
          .thenComparing(node -> node.stack.frame);

  final CallStack stack;

  /** The callees that reach the {@code minWeight} of {@link #buildTree}, by descending weight. */
  final List<CallNode> children = new ArrayList<>(0);

  long amount;
  long baseline;

  /** The maximum of {@code amount - baseline} over this node and its descendants. */
  long weight;

  private final long[] excessByMetric = new long[METRICS.length];

  private CallNode(CallStack stack) {
    this.stack = stack;
  }

  /**
   * Returns the root of the tree of all nodes with {@code weight >= minWeight}. It merges one depth
   * at a time, innermost first, so time is linear in the number of frames, and the low-weight nodes
   * of at most two depths are in memory.
   */
  static CallNode buildTree(List<WeightedStack> stacks, long minWeight) {
    List<List<WeightedStack>> stacksByDepth = new ArrayList<>();
    for (WeightedStack weightedStack : stacks) {
      while (stacksByDepth.size() <= weightedStack.stack.depth) {
        stacksByDepth.add(new ArrayList<>());
      }
      stacksByDepth.get(weightedStack.stack.depth).add(weightedStack);
    }
    Map<CallStack, CallNode> callees = Collections.emptyMap();
    for (int depth = stacksByDepth.size() - 1; depth >= 0; depth--) {
      Map<CallStack, CallNode> nodes = new LinkedHashMap<>();
      for (CallNode callee : callees.values()) {
        nodes.computeIfAbsent(callee.stack.getCaller(), CallNode::new).addCallee(callee, minWeight);
      }
      for (WeightedStack weightedStack : stacksByDepth.get(depth)) {
        nodes.computeIfAbsent(weightedStack.stack, CallNode::new).addSelf(weightedStack);
      }
      for (CallNode node : nodes.values()) {
        node.weight = Math.max(node.weight, node.amount - node.baseline);
        node.children.sort(BY_DESCENDING_WEIGHT);
      }
      callees = nodes;
    }
    return callees.getOrDefault(CallStack.EMPTY, new CallNode(CallStack.EMPTY));
  }

  /** Returns the children with {@code weight >= minWeight}. */
  List<CallNode> getChildren(long minWeight) {
    int count = 0;
    while (count < children.size() && children.get(count).weight >= minWeight) {
      count++;
    }
    return children.subList(0, count);
  }

  /** Returns the metric that contributes most to {@code amount - baseline}. */
  StackMetric getMainMetric() {
    int index = 0;
    for (int i = 1; i < METRICS.length; i++) {
      index = excessByMetric[i] > excessByMetric[index] ? i : index;
    }
    return METRICS[index];
  }

  private void addSelf(WeightedStack self) {
    long selfBaseline = Math.max(0, self.baseline);
    amount += self.amount;
    baseline += selfBaseline;
    excessByMetric[self.metric.ordinal()] += self.amount - selfBaseline;
  }

  private void addCallee(CallNode callee, long minWeight) {
    amount += callee.amount;
    baseline += callee.baseline;
    for (int i = 0; i < METRICS.length; i++) {
      excessByMetric[i] += callee.excessByMetric[i];
    }
    if (callee.weight >= minWeight) {
      children.add(callee);
      weight = Math.max(weight, callee.weight);
    }
  }
}
