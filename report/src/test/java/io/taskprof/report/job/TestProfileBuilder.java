package io.taskprof.report.job;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Phase;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.List;
import java.util.Map;

/** Builds a profile with known values. All times are in seconds from the JVM's start. */
public final class TestProfileBuilder {
  public static final long START_MILLIS = 1_700_000_000_000L;

  public final ProfileBuilder builder;

  public TestProfileBuilder(String jvmId, String host) {
    builder = new ProfileBuilder(jvmId, START_MILLIS).setProperty(PropertyKeys.HOST, host);
  }

  /**
   * Two map attempts and a reduce attempt use 6 s of user and 3 s of system time, of which 4 s and
   * 2 s have samples. The process uses 10 s and 4 s.
   */
  public static TestProfileBuilder createTypical(String jvmId, String host) {
    return new TestProfileBuilder(jvmId, host)
        .attempt(
            jvmId + "-m0",
            "map",
            0,
            4,
            cpu(3, 1),
            new Phase("map", toEpochMillis(0), toNanos(3), cpu(2, 1)),
            new Phase("sort", toEpochMillis(3), toNanos(1), cpu(1, 0)))
        .attempt(jvmId + "-m1", "map", 4, 6, cpu(1, 1))
        .attempt(jvmId + "-r0", "reduce", 6, 10, cpu(2, 1))
        .sample(
            new SampleLabels("map", jvmId + "-m0", "map", ThreadKind.TASK, "main"),
            StackMetric.USER,
            "app.Job.main;app.Job.parse",
            1.5)
        .sample(
            new SampleLabels("map", jvmId + "-m0", "sort", ThreadKind.HELPER, "spill"),
            StackMetric.USER,
            "app.Spill.run",
            0.5)
        .sample(createTaskScope("map", ""), StackMetric.USER, "app.Job.main;app.Job.parse", 0.5)
        .sample(
            createTaskScope("map", jvmId + "-m0"),
            StackMetric.SYSTEM,
            "app.Job.main;java.io.FileInputStream.read0",
            2)
        .sample(
            createTaskScope("reduce", jvmId + "-r0"),
            StackMetric.USER,
            "app.Job.main;app.Job.sum",
            1.5)
        .sample(
            createTaskScope("reduce", jvmId + "-r0"),
            StackMetric.IO_WAIT,
            "app.Job.main;app.Job.fetch",
            0.75)
        .snapshot(
            10,
            cpu(10, 4),
            Map.of(
                ThreadKind.TASK,
                cpu(6, 3),
                ThreadKind.HELPER,
                cpu(0.5, 0),
                ThreadKind.GC,
                cpu(1, 0.5),
                ThreadKind.JIT,
                cpu(1.5, 0),
                ThreadKind.OTHER,
                cpu(0.5, 0),
                ThreadKind.PROFILER,
                cpu(0.25, 0)));
  }

  public static Counters cpu(double user, double system) {
    return Counters.ofCpu(toNanos(user), toNanos(system));
  }

  public static SampleLabels createTaskScope(String stage, String attempt) {
    return new SampleLabels(stage, attempt, "", ThreadKind.TASK, "main");
  }

  public static long toEpochMillis(double seconds) {
    return START_MILLIS + Math.round(seconds * 1e3);
  }

  public static long toNanos(double seconds) {
    return Math.round(seconds * 1e9);
  }

  public TestProfileBuilder property(String key, String value) {
    builder.setProperty(key, value);
    return this;
  }

  public TestProfileBuilder attempt(
      String id, String stage, double start, double end, Counters counters, Phase... phases) {
    builder.putAttempt(
        TaskAttempt.builder(id, stage)
            .outcome(Outcome.SUCCEEDED)
            .time(toEpochMillis(start), toNanos(end - start))
            .counters(counters)
            .phases(List.of(phases))
            .build());
    return this;
  }

  /** Adds a stack that spans seconds 0 to 10, with one sample per 10 ms of user time. */
  public TestProfileBuilder sample(
      SampleLabels labels, StackMetric metric, String stack, double seconds) {
    builder.addWeightedStacks(
        new WeightedStacks.Builder()
            .add(
                CallStack.of(stack.split(";", -1)),
                seconds * 1e6,
                metric == StackMetric.USER ? seconds * 100 : 0)
            .build(toEpochMillis(0), toEpochMillis(10), labels, metric));
    return this;
  }

  public TestProfileBuilder snapshot(
      double second, Counters process, Map<ThreadKind, Counters> groups) {
    builder.addSnapshot(
        new CounterSnapshot(toEpochMillis(second), process, Counters.NONE, groups, Map.of()));
    return this;
  }

  public Profile buildProfile() {
    return builder.build();
  }

  public Job buildJob() {
    return Job.of(buildProfile());
  }
}
