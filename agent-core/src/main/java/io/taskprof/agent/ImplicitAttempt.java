package io.taskprof.agent;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The single attempt that covers a JVM in which no engine reports attempts. */
final class ImplicitAttempt {
  final String id;
  final String stage;
  private final long startMillis;
  private CallStack lastStack = CallStack.EMPTY;

  ImplicitAttempt(String id, String mainClass, long startMillis) {
    this.id = id;
    this.stage = mainClass;
    this.startMillis = startMillis;
  }

  void captureLastStack(@Nullable Thread busiest) {
    CallStack stack =
        busiest == null ? CallStack.EMPTY : FrameNames.toStack(busiest.getStackTrace());
    lastStack = stack.isEmpty() ? lastStack : stack;
  }

  TaskAttempt toAttempt(CounterSnapshot snapshot, @Nullable ShutdownCause shutdownCause) {
    Counters counters =
        snapshot.getGroup(ThreadKind.TASK).toBuilder()
            .set(Counter.GC_PAUSE_NANOS, snapshot.process.get(Counter.GC_PAUSE_NANOS))
            .build();
    long wallNanos = Math.max(0, snapshot.timeMillis - startMillis) * 1_000_000;
    TaskAttempt.Builder attempt =
        TaskAttempt.builder(id, stage).time(startMillis, wallNanos).counters(counters);
    if (shutdownCause == null) {
      return attempt.lastStack(lastStack).build();
    }
    attempt.outcome(shutdownCause.outcome).failure(shutdownCause.failure);
    if (shutdownCause.outcome != Outcome.SUCCEEDED) {
      attempt.lastStack(shutdownCause.stack.isEmpty() ? lastStack : shutdownCause.stack);
    }
    return attempt.build();
  }

  /**
   * Returns {@code profile} without this attempt, for when an engine appears: the task threads'
   * usage so far moves to {@link ThreadKind#OTHER}.
   */
  Profile removeFrom(Profile profile) {
    ProfileBuilder result = new ProfileBuilder(profile.jvmId, profile.startMillis);
    result.putProperties(profile.properties);
    profile.diagnostics.forEach(result::addDiagnostic);
    profile.hostSnapshots.forEach(result::addHostSnapshot);
    profile.stages.forEach(result::putStage);
    profile.histograms.forEach(result::addHistogram);
    for (CounterSnapshot snapshot : profile.snapshots) {
      Map<ThreadKind, Counters> groups = new EnumMap<>(ThreadKind.class);
      snapshot.groups.forEach((kind, counters) ->
          groups.merge(
              kind == ThreadKind.TASK ? ThreadKind.OTHER : kind, counters, Counters::plus));
      result.addSnapshot(
          new CounterSnapshot(
              snapshot.timeMillis, snapshot.process, snapshot.children, groups, snapshot.gauges));
    }
    for (WeightedStacks weights : profile.weightedStacks) {
      if (!weights.metric.isWait()) {
        ThreadKind kind =
            weights.labels.kind == ThreadKind.TASK ? ThreadKind.OTHER : weights.labels.kind;
        result.addWeightedStacks(
            weights.withLabels(new SampleLabels("", "", "", kind, weights.labels.thread)));
      }
    }
    return result.build();
  }
}
