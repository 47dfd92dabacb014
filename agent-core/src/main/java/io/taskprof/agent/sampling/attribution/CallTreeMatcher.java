package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the CPU time that JFR cannot observe, as the residual of the dumps' time after JFR's
 * time is subtracted.
 *
 * <p>Dumps sample all CPU time, but displaced to the next safepoint poll. JFR samples a subset of
 * it, in the correct method. Both are merged into one call tree, and JFR's time is matched greedily
 * with the nearest dump time, from the leaves to the root. The unmatched dump time is that of JVM
 * stubs, runtime calls and native methods, under its Java caller.
 */
final class CallTreeMatcher {
  private static final int JAVA = 0;
  private static final int NATIVE = 1;

  /**
   * A call tree node. Its arrays are indexed by leaf type ({@link #JAVA} or {@link #NATIVE}), and
   * their times are the subtree's unmatched totals.
   */
  private static final class Node {
    final @Nullable Node parent;
    final Map<String, Node> children = new HashMap<>(2);
    final double[] dumpNanos = new double[2];
    final double[] unmatchedFractions = {1, 1};

    /** The subtree's JFR time in Java code, matched or not. */
    double totalJavaNanos;

    final double[] jfrNanos = new double[2];

    Node(@Nullable Node parent) {
      this.parent = parent;
    }

    void cancelTime(int jfrType, int dumpType, double maxNanos) {
      double matchedNanos = Math.min(maxNanos, dumpNanos[dumpType]);
      if (matchedNanos > 0) {
        unmatchedFractions[dumpType] *= 1 - matchedNanos / dumpNanos[dumpType];
        dumpNanos[dumpType] -= matchedNanos;
        jfrNanos[jfrType] -= matchedNanos;
      }
    }
  }

  /** In topological order: each node follows its parent. */
  private final List<Node> nodes = new ArrayList<>();

  private final IdentityHashMap<CallStack, Node> nodesByStack = new IdentityHashMap<>();
  private double totalDumpNanos;
  private double totalSquaredDumpNanos;

  CallTreeMatcher() {
    nodesByStack.put(CallStack.EMPTY, addNode(null));
  }

  void addSample(StackSample sample, double cpuNanos) {
    Node node = getNode(sample.stack);
    if (sample.kind == StackSample.Kind.DUMP) {
      node.dumpNanos[getLeafType(sample)] += cpuNanos;
      totalDumpNanos += cpuNanos;
      totalSquaredDumpNanos += cpuNanos * cpuNanos;
    } else {
      node.jfrNanos[getLeafType(sample)] += cpuNanos;
      node.totalJavaNanos += sample.isInNativeMethod() ? 0 : cpuNanos;
    }
  }

  /** Call once, after the last {@link #addSample}. */
  void matchSamples() {
    double dumpWeightNanos = totalSquaredDumpNanos / Math.max(1, totalDumpNanos);
    for (int i = nodes.size() - 1; i >= 0; i--) {
      Node node = nodes.get(i);
      node.cancelTime(JAVA, JAVA, node.jfrNanos[JAVA]);
      node.cancelTime(NATIVE, NATIVE, node.jfrNanos[NATIVE]);
      // A dump shows Java code without safepoint polls in the next native method. So JFR's surplus
      // is matched with native dumps, but only above two standard deviations of the dumps' sampling
      // error (a Poisson count with weight dumpWeightNanos).
      double deviationNanos = Math.sqrt(node.totalJavaNanos * dumpWeightNanos);
      node.cancelTime(JAVA, NATIVE, node.jfrNanos[JAVA] - 2 * deviationNanos);
      if (node.parent != null) {
        node.parent.totalJavaNanos += node.totalJavaNanos;
        for (int type = JAVA; type <= NATIVE; type++) {
          node.parent.jfrNanos[type] += node.jfrNanos[type];
          node.parent.dumpNanos[type] += node.dumpNanos[type];
        }
      }
    }
    for (Node node : nodes) {
      if (node.parent != null) {
        node.unmatchedFractions[JAVA] *= node.parent.unmatchedFractions[JAVA];
        node.unmatchedFractions[NATIVE] *= node.parent.unmatchedFractions[NATIVE];
      }
    }
  }

  /** Returns the fraction of the time of {@code dump} that no JFR sample matched, in [0, 1]. */
  double getUnmatchedFraction(StackSample dump) {
    return getNode(dump.stack).unmatchedFractions[getLeafType(dump)];
  }

  private static int getLeafType(StackSample sample) {
    return sample.isInNativeMethod() ? NATIVE : JAVA;
  }

  /** Ignores line numbers, on which the two samplers disagree. */
  private Node getNode(CallStack stack) {
    Deque<CallStack> missingPrefixes = new ArrayDeque<>();
    CallStack prefix = stack;
    Node node;
    while ((node = nodesByStack.get(prefix)) == null) {
      missingPrefixes.push(prefix);
      prefix = prefix.getCaller();
    }
    for (CallStack callee : missingPrefixes) {
      Node parent = node;
      node = parent.children.computeIfAbsent(callee.frame, unused -> addNode(parent));
      nodesByStack.put(callee, node);
    }
    return node;
  }

  private Node addNode(@Nullable Node parent) {
    Node node = new Node(parent);
    nodes.add(node);
    return node;
  }
}
