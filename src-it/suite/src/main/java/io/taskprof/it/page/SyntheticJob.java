package io.taskprof.it.page;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Phase;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.format.ProfileWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;

/**
 * The profiles of a synthetic job with known values. Each host runs one JVM with 900 MB resident,
 * and 1,800 MB and 2 cores reserved. The JVM runs {@code attemptsPerStage} attempts of each stage
 * in sequence.
 *
 * <p>An attempt reads 1,000,000 records with 8 s of user CPU: 5 s in {@code Parser.parse}, 2 s in
 * many {@code Rule} methods, and 1 s unsampled. It spends 0.5 s of system CPU in {@code readBytes}
 * and waits there for 1 s. On the slow hosts, whose clocksource is hpet, it spends another 8.5 s of
 * system CPU in {@code Clock.now}, which doubles its CPU time. The first host's last attempt fails.
 *
 * @param slowHosts the numbers of the slow hosts, counting from 1
 * @param name transforms every name that a user or an administrator could choose
 */
public record SyntheticJob(
    int hosts,
    int stages,
    int attemptsPerStage,
    List<Integer> slowHosts,
    UnaryOperator<String> name) {
  private static final long START_MILLIS = 1_700_000_000_000L;
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final int RULES_PER_ATTEMPT = 4;

  /** Three of its ten hosts are slow. */
  public static SyntheticJob createSmall() {
    return new SyntheticJob(10, 2, 4, List.of(3, 6, 7), UnaryOperator.identity());
  }

  /** 100,000 attempts, with more distinct stacks than a page can hold. */
  public static SyntheticJob createHuge() {
    return new SyntheticJob(100, 20, 50, List.of(3, 6, 7), UnaryOperator.identity());
  }

  public SyntheticJob withoutSlowHosts() {
    return new SyntheticJob(hosts, stages, attemptsPerStage, List.of(), name);
  }

  /** Writes a directory for each host, and returns {@code directory}. */
  public Path writeTo(Path directory) throws IOException {
    for (int host = 1; host <= hosts; host++) {
      Path file = Files.createDirectories(directory.resolve("jvm" + host)).resolve("profile.jsonl");
      Files.write(file, createProfile(host));
    }
    return directory;
  }

  private byte[] createProfile(int host) {
    boolean isSlowHost = slowHosts.contains(host);
    ProfileWriter out = new ProfileWriter("jvm" + host, START_MILLIS);
    out.putProperties(
        Map.of(
            PropertyKeys.HOST,
            name.apply("node-" + host),
            PropertyKeys.APPLICATION_ID,
            "application_1700000000000_0042",
            PropertyKeys.APPLICATION_NAME,
            name.apply("sessionise"),
            PropertyKeys.ENGINE,
            "spark",
            PropertyKeys.SAMPLER,
            "jfr",
            PropertyKeys.RESERVED_CORES,
            "2",
            PropertyKeys.RESERVED_MEMORY_MB,
            "1800",
            PropertyKeys.HOST_PREFIX + "clocksource",
            isSlowHost ? "hpet" : "tsc",
            PropertyKeys.HOST_PREFIX + "kernel",
            name.apply("5.14.0")));
    Random random = new Random(host);
    Counters attemptCounters =
        Counters.ofCpu(8 * SECOND_NANOS, isSlowHost ? 9 * SECOND_NANOS : SECOND_NANOS / 2)
            .toBuilder()
            .set(Counter.ALLOCATED_BYTES, 64 << 20)
            .build();
    long wallNanos = attemptCounters.getCpuNanos() + SECOND_NANOS;
    long millis = START_MILLIS;
    Counters totalCounters = Counters.ofCpu(0, 0);
    for (int stage = 0; stage < stages; stage++) {
      String stageId = name.apply(String.valueOf(stage));
      out.putStage(
          new StageInfo(
              stageId,
              name.apply("map at Sessions.scala:" + stage),
              (long) hosts * attemptsPerStage,
              Map.of()));
      for (int i = 0; i < attemptsPerStage; i++) {
        String id = name.apply("attempt_1700000000000_0042_" + stage + "_" + host + "_" + i);
        boolean fails = host == 1 && stage == stages - 1 && i == attemptsPerStage - 1;
        Phase read =
            new Phase(
                name.apply("read"),
                millis,
                wallNanos / 2,
                Counters.ofCpu(5 * SECOND_NANOS, SECOND_NANOS / 2));
        Phase apply =
            new Phase(
                name.apply("apply"),
                millis + wallNanos / 2_000_000,
                wallNanos / 2,
                attemptCounters.minus(read.counters));
        out.putAttempt(
            TaskAttempt.builder(id, stageId)
                .outcome(fails ? Outcome.FAILED : Outcome.SUCCEEDED)
                .failure(fails ? name.apply("java.io.EOFException") : "")
                .lastStack(fails ? createTaskStack("com.shop.Parser.parse") : CallStack.EMPTY)
                .time(millis, wallNanos)
                .counters(attemptCounters)
                .phases(List.of(read, apply))
                .taskMetrics(Map.of(TaskMetricKeys.RECORDS_IN, 1_000_000L))
                .build());
        writeReadPhaseStacks(out, createLabels(stageId, id, read), millis);
        writeApplyPhaseStacks(out, createLabels(stageId, id, apply), millis, isSlowHost, random);
        millis += wallNanos / 1_000_000;
        totalCounters = totalCounters.plus(attemptCounters);
        if (i % Math.max(1, attemptsPerStage / 4) == 0 || i == attemptsPerStage - 1) {
          Map<Gauge, Long> memory =
              Map.of(
                  Gauge.RESIDENT_BYTES,
                  900L << 20,
                  Gauge.HEAP_USED_BYTES,
                  (200L + random.nextInt(300)) << 20);
          out.addSnapshot(
              new CounterSnapshot(
                  millis,
                  totalCounters,
                  Counters.NONE,
                  Map.of(ThreadKind.TASK, totalCounters),
                  memory));
        }
      }
    }
    out.setThreads(
        List.of(new ThreadUsage(name.apply("worker"), ThreadKind.TASK, 1, totalCounters)));
    return out.drain();
  }

  private SampleLabels createLabels(String stage, String attempt, Phase phase) {
    return new SampleLabels(stage, attempt, phase.name, ThreadKind.TASK, name.apply("worker"));
  }

  private void writeReadPhaseStacks(ProfileWriter out, SampleLabels scope, long millis) {
    CallStack parse = createTaskStack("com.shop.Parser.parse");
    CallStack read =
        createTaskStack("java.io.FileInputStream.read").push("java.io.FileInputStream.readBytes");
    out.addWeightedStacks(createWeights(parse, 5e6).build(millis, millis, scope, StackMetric.USER));
    out.addWeightedStacks(
        createWeights(read, 0.5e6).build(millis, millis, scope, StackMetric.SYSTEM));
    out.addWeightedStacks(
        createWeights(read, 1e6).build(millis, millis, scope, StackMetric.IO_WAIT));
    out.addWeightedStacks(
        createWeights(parse.push("byte[]"), 64 << 20)
            .build(millis, millis, scope, StackMetric.ALLOCATED));
  }

  private void writeApplyPhaseStacks(
      ProfileWriter out, SampleLabels scope, long millis, boolean isSlowHost, Random random) {
    WeightedStacks.Builder rules = new WeightedStacks.Builder();
    for (int i = 0; i < RULES_PER_ATTEMPT; i++) {
      CallStack rule =
          createTaskStack("com.shop.rules.Rule" + random.nextInt(stages * stages) + ".apply");
      rules.add(
          rule.push("com.shop.rules.Term" + random.nextInt(stages * stages) + ".test"),
          2e6 / RULES_PER_ATTEMPT,
          25);
    }
    out.addWeightedStacks(rules.build(millis, millis, scope, StackMetric.USER));
    if (isSlowHost) {
      out.addWeightedStacks(
          createWeights(createTaskStack("com.shop.Clock.now"), 8.5e6)
              .build(millis, millis, scope, StackMetric.SYSTEM));
    }
  }

  private static WeightedStacks.Builder createWeights(CallStack stack, double amount) {
    return new WeightedStacks.Builder().add(stack, amount, 100);
  }

  private CallStack createTaskStack(String frame) {
    return CallStack.of(
        "java.lang.Thread.run",
        "org.apache.spark.executor.Executor$TaskRunner.run",
        "org.apache.spark.scheduler.Task.run",
        name.apply("com.shop.Sessions.call"),
        name.apply(frame));
  }
}
