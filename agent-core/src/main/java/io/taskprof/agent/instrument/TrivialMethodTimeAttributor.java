package io.taskprof.agent.instrument;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import java.util.List;

/** Moves the CPU time sampled in each trivial method from its caller's self time to that method. */
final class TrivialMethodTimeAttributor {
  private TrivialMethodTimeAttributor() {}

  static void attribute(List<WeightedStacks> samples, MethodStats.Snapshot[] snapshots) {
    for (WeightedStacks stacks : samples) {
      if (stacks.metric == StackMetric.USER || stacks.metric == StackMetric.SYSTEM) {
        for (int row = 0; row < stacks.size(); row++) {
          attribute(stacks.getStack(row), 1000 * stacks.getAmount(row), snapshots);
        }
      }
    }
  }

  private static void attribute(CallStack stack, long nanos, MethodStats.Snapshot[] snapshots) {
    boolean inTrivialMethod = false;
    for (CallStack node = stack; !node.isEmpty(); node = node.getCaller()) {
      int id = MethodRegistry.findId(node.frame);
      if (id == MethodRegistry.NONE || id >= snapshots.length) {
        continue;
      }
      MethodStats.Snapshot snapshot = snapshots[id];
      if (!snapshot.isOnlyCounted) {
        snapshot.selfNanos -= inTrivialMethod ? nanos : 0;
        return;
      }
      snapshot.selfNanos += inTrivialMethod ? 0 : nanos;
      snapshot.totalNanos += nanos;
      inTrivialMethod = true;
    }
  }
}
