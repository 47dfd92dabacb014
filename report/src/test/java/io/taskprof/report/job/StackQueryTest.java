package io.taskprof.report.job;

import static io.taskprof.report.job.TestProfileBuilder.cpu;
import static io.taskprof.report.job.TestProfileBuilder.createTaskScope;
import static io.taskprof.report.job.TestProfileBuilder.toEpochMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Phase;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StackQueryTest {
  private static final String PARSE = "app.Job.main;app.Job.parse";
  private static final StackQuery USER = StackQuery.of(StackMetric.USER);

  private final Job job = TestProfileBuilder.createTypical("a", "node-1").buildJob();

  @Test
  void labelsMeasuredTimeWithoutSamples() {
    assertThat(querySeconds(job, USER))
        .containsOnly(
            entry(PARSE, 2.0),
            entry("app.Spill.run", 0.5),
            entry("app.Job.main;app.Job.sum", 1.5),
            entry("[unsampled]", 2.0),
            entry("[outside attempts];[unsampled]", 0.5),
            entry("[other threads];[unsampled]", 0.5),
            entry("[gc]", 1.0),
            entry("[jit]", 1.5),
            entry("[profiler]", 0.25),
            entry("[remainder]", 0.25));
  }

  @Test
  void stageAttemptAndPhaseSumToTheirCounters() {
    assertThat(querySeconds(job, USER.withStage("map")))
        .containsOnly(entry(PARSE, 2.0), entry("app.Spill.run", 0.5), entry("[unsampled]", 1.5));
    assertThat(querySeconds(job, USER.withAttempt("a-m0")))
        .containsOnly(entry(PARSE, 1.5), entry("app.Spill.run", 0.5), entry("[unsampled]", 1.0));
    assertThat(querySeconds(job, USER.withPhase("sort")))
        .containsOnly(entry("app.Spill.run", 0.5), entry("[unsampled]", 0.5));
  }

  @Test
  void attemptWithMergedStacksIsUnsampled() {
    assertThat(querySeconds(job, USER.withAttempt("a-m1"))).containsOnly(entry("[unsampled]", 1.0));
  }

  @Test
  void scalesSamplesDownToTheCounter() {
    assertThat(querySeconds(job, StackQuery.of(StackMetric.SYSTEM).withAttempt("a-m0")))
        .containsOnly(entry("app.Job.main;java.io.FileInputStream.read0", 1.0));
  }

  @Test
  void selectsThreadKindsAndHosts() {
    assertThat(querySeconds(job, USER.withStage("map").withThreadKinds(ThreadKind.HELPER)))
        .containsOnly(entry("app.Spill.run", 0.5));
    assertThat(querySeconds(job, USER.withHosts(List.of("node-2")))).isEmpty();
    assertThat(querySeconds(job, USER.withAttempts(List.of()))).isEmpty();
  }

  @Test
  void offCpuQueryExcludesIdleThreads() {
    Job idle =
        TestProfileBuilder.createTypical("a", "node-1")
            .sample(createTaskScope("", ""), StackMetric.PARK, "pool.Worker.take", 9)
            .sample(
                new SampleLabels("map", "a-m0", "", ThreadKind.HELPER, "spill"),
                StackMetric.PARK,
                "app.Spill.await",
                3)
            .buildJob();
    assertThat(querySeconds(idle, StackQuery.offCpu()))
        .containsOnly(entry("app.Job.main;app.Job.fetch", 0.75));
  }

  @Test
  void resultMergesLineNumbersButVisitorReceivesThem() {
    TestProfileBuilder profile = new TestProfileBuilder("a", "node-1");
    profile.builder.addWeightedStacks(
        new WeightedStacks.Builder()
            .add(CallStack.of("a").push("b", 7).push("c"), 1e6, 1)
            .add(CallStack.of("a").push("b", 8).push("c"), 2e6, 1)
            .build(0, 1, createTaskScope("s", ""), StackMetric.USER));
    assertThat(profile.buildJob().queryStacks(USER).rows)
        .extracting(row -> row.stack)
        .containsExactly(CallStack.of("a", "b", "c"));
    List<Integer> lines = new ArrayList<>();
    profile
        .buildJob()
        .visitStacks(USER, (_, _, _, stack, _, _) -> lines.add(stack.getCaller().line));
    assertThat(lines).containsExactlyInAnyOrder(7, 8);
  }

  @Test
  void timeRangeInterpolatesCountersBetweenSnapshots() {
    Job busyThenIdle =
        new TestProfileBuilder("a", "node-1")
            .attempt("x", "s", 0, 10, cpu(4, 0))
            .snapshot(4, cpu(4, 0), Map.of(ThreadKind.TASK, cpu(4, 0)))
            .snapshot(
                10, cpu(4.6, 0), Map.of(ThreadKind.TASK, cpu(4, 0), ThreadKind.GC, cpu(0.6, 0)))
            .buildJob();
    assertThat(querySeconds(clip(busyThenIdle, toEpochMillis(1), toEpochMillis(5)), USER))
        .containsOnly(entry("[unsampled]", 3.0), entry("[gc]", 0.1));
  }

  /** Every stack table spans seconds 0 to 10, regardless of when its attempt ran. */
  @Test
  void timeRangeRetainsSamplesOfAttemptsWithinIt() {
    Job job =
        new TestProfileBuilder("a", "node-1")
            .attempt("before", "s0", 0, 2, cpu(2, 0))
            .attempt("inside", "s1", 2, 4, cpu(2, 0))
            .attempt("first", "s2", 4, 5, cpu(1, 0))
            .attempt(
                "phased",
                "s3",
                5,
                7,
                cpu(2, 0),
                new Phase("map", toEpochMillis(5), TestProfileBuilder.toNanos(1), cpu(1, 0)),
                new Phase("sort", toEpochMillis(6), TestProfileBuilder.toNanos(1), cpu(1, 0)))
            .attempt("second", "s2", 9, 10, cpu(1, 0))
            .sample(
                TestProfileBuilder.createTaskScope("s0", "before"), StackMetric.USER, "before", 2)
            .sample(TestProfileBuilder.createTaskScope("s1", ""), StackMetric.USER, "inside", 2)
            .sample(TestProfileBuilder.createTaskScope("s2", ""), StackMetric.USER, "half", 2)
            .sample(
                new SampleLabels("s3", "phased", "map", ThreadKind.TASK, ""),
                StackMetric.USER,
                "map",
                1)
            .sample(
                new SampleLabels("s3", "phased", "sort", ThreadKind.TASK, ""),
                StackMetric.USER,
                "sort",
                1)
            .snapshot(10, cpu(8, 0), Map.of(ThreadKind.TASK, cpu(8, 0)))
            .buildJob();
    Job clipped = clip(job, toEpochMillis(2), toEpochMillis(6));

    assertThat(querySeconds(clipped, USER.inAttempts()))
        .containsOnly(entry("inside", 2.0), entry("half", 1.0), entry("map", 1.0));
    assertThat(clipped.queryStacks(USER.inAttempts()).getSampleCount()).isEqualTo(400);
  }

  @Test
  void timeRangeScalesSampleCountsWithoutRoundingEachRowDown() {
    WeightedStacks.Builder rows = new WeightedStacks.Builder();
    for (int i = 0; i < 100; i++) {
      rows.add(CallStack.of("m" + i), 10_000, 1);
    }
    TestProfileBuilder profile =
        new TestProfileBuilder("a", "node-1").snapshot(10, cpu(1, 0), Map.of());
    profile.builder.addWeightedStacks(
        rows.build(
            toEpochMillis(0),
            toEpochMillis(10),
            TestProfileBuilder.createTaskScope("", ""),
            StackMetric.USER));

    assertThat(clip(profile.buildJob(), 0, toEpochMillis(4)).queryStacks(USER).getSampleCount())
        .isEqualTo(40);
  }

  @Test
  void attributesLibraryTimeToInnermostJobMethod() {
    assertThat(job.queryStacks(StackQuery.of(StackMetric.SYSTEM)).groupByJobMethod().rows)
        .extracting(row -> row.stack.frame, StackQueryResult.Row::getAmount)
        .containsExactly(tuple("app.Job.main", 2_000_000L));
  }

  /** The random counters are inconsistent with each other and with the samples. */
  @Property(seed = "7", tries = 200)
  void cpuStacksSumToProcessCountersForAnyProfile(@ForAll long seed, @ForAll boolean withSamples) {
    Random random = new Random(seed);
    Supplier<Counters> randomCounters = () -> cpu(random.nextDouble(5), random.nextDouble(2));
    TestProfileBuilder profile = new TestProfileBuilder("a", "node-1");
    for (int i = random.nextInt(4); i > 0; i--) {
      profile.attempt("t" + i, "s" + random.nextInt(2), 0, 10, randomCounters.get());
    }
    Map<ThreadKind, Counters> groups = new EnumMap<>(ThreadKind.class);
    for (ThreadKind kind : ThreadKind.values()) {
      groups.put(kind, randomCounters.get());
      for (int i = withSamples ? random.nextInt(4) : 0; i > 0; i--) {
        SampleLabels labels =
            new SampleLabels(List.of("", "s0", "s1").get(random.nextInt(3)), "", "", kind, "");
        profile.sample(
            labels,
            random.nextBoolean() ? StackMetric.USER : StackMetric.SYSTEM,
            "f" + random.nextInt(9),
            random.nextDouble(3));
      }
    }
    Job randomJob =
        profile.snapshot(10, randomCounters.get().times(random.nextInt(12)), groups).buildJob();

    StackQueryResult stacks = randomJob.queryStacks(StackQuery.cpu());
    assertThat(stacks.rows.stream().mapToLong(StackQueryResult.Row::getAmount).sum())
        .isEqualTo(stacks.getTotal());
    assertThat(stacks.getTotal(StackMetric.USER))
        .isCloseTo(randomJob.processCounters.getUserNanos() / 1000, within(1L));
    assertThat(stacks.getTotal(StackMetric.SYSTEM))
        .isCloseTo(randomJob.processCounters.getSystemNanos() / 1000, within(1L));
    long splitMillis = toEpochMillis(random.nextDouble(10));
    long before = clip(randomJob, 0, splitMillis).queryStacks(StackQuery.cpu()).getTotal();
    long after =
        clip(randomJob, splitMillis, Long.MAX_VALUE).queryStacks(StackQuery.cpu()).getTotal();
    assertThat(before + after).isCloseTo(stacks.getTotal(), within(3L));
  }

  private static Job clip(Job job, long sinceMillis, long untilMillis) {
    return Job.of(new TimeRangeFilter(sinceMillis, untilMillis).clip(job.jvms.getFirst().profile));
  }

  private static Map<String, Double> querySeconds(Job job, StackQuery query) {
    return job.queryStacks(query).rows.stream()
        .collect(Collectors.toMap(row -> row.stack.toString(), row -> row.getAmount() / 1e6));
  }
}
