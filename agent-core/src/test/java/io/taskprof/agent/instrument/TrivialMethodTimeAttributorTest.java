package io.taskprof.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrivialMethodTimeAttributorTest {
  @Test
  void movesSampledTimeFromCallerToTrivialMethods() {
    int loop = MethodRegistry.register("t.A.loop");
    int hash = MethodRegistry.register("t.A.hash");
    int mix = MethodRegistry.register("t.A.mix");
    MethodRegistry.get(loop).beginTimedCall(false);
    MethodRegistry.get(loop).endTimedCall(10_000_000, 0, true, 1);
    WeightedStacks samples =
        new WeightedStacks.Builder()
            .add(CallStack.of("t.A.loop"), 1_000, 1)
            .add(CallStack.of("t.A.loop", "t.A.hash"), 2_000, 1)
            .add(CallStack.of("t.A.loop", "t.A.hash", "t.A.mix", "java.lang.Math.abs"), 3_000, 1)
            .build(0, 1, new SampleLabels("", "", "", ThreadKind.TASK, "main"), StackMetric.USER);

    MethodStats.Snapshot[] snapshots = ShadowStackRegistry.readMethodStats();
    TrivialMethodTimeAttributor.attribute(List.of(samples), snapshots);

    assertThat(List.of(snapshots[loop], snapshots[hash], snapshots[mix]))
        .map(snapshot -> snapshot.selfNanos / 1_000_000 + " of " + snapshot.totalNanos / 1_000_000)
        .containsExactly("5 of 10", "2 of 5", "3 of 3");
  }
}
