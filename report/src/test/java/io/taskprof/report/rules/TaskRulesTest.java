package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.assertOnlyFinding;
import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.evaluateRules;
import static io.taskprof.report.rules.FindingsProfileBuilder.getIds;
import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Phase;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.job.TestProfileBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules for the tasks' own code and settings. */
class TaskRulesTest {
  private static final String SOCKET = "java.net.SocketInputStream.socketRead0";
  private static final String LOAD_CLASS = "java.lang.ClassLoader.loadClass";

  @Test
  void recommendsLargerHeapForLongPausesInFullHeap() {
    FindingsProfileBuilder job =
        onHost("node")
            .task("4", 20, 10, 0)
            .counter(Counter.GC_PAUSE_NANOS, 10e9)
            .group(ThreadKind.GC, 10);
    job.property(PropertyKeys.ENGINE, "spark")
        .property(PropertyKeys.MAX_HEAP_BYTES, "1000")
        .gauge(Gauge.PEAK_HEAP_LIVE_BYTES, 900);

    Finding finding = job.assertOnlyFinding("gc-pressure");
    assertThat(finding.summary).contains("50% of their wall time", "90% of the heap");
    assertThat(finding.remedy).contains("spark.executor.memory");
  }

  @Test
  void ignoresShortGcPauses() {
    createCpuBound(20, 0)
        .counter(Counter.GC_PAUSE_NANOS, 1e9)
        .group(ThreadKind.GC, 3)
        .assertNoFindings();
  }

  @Test
  void reportsMethodWithMostAllocation() {
    FindingsProfileBuilder job = createCpuBound(10, 0).counter(Counter.ALLOCATED_BYTES, 50e9);
    job.stack(
        StackMetric.ALLOCATED, 45_000, "app.Codec.encode", "java.util.Arrays.copyOf", "byte[]");
    job.stack(StackMetric.ALLOCATED, 5_000, "app.Main.run", "app.Row");

    assertThat(job.assertOnlyFinding("allocation-hotspot").summary)
        .endsWith("90% of it in app.Codec.encode.");
  }

  @Test
  void ignoresLowOrEvenlyDistributedAllocation() {
    createCpuBound(10, 0)
        .counter(Counter.ALLOCATED_BYTES, 3e9)
        .stack(StackMetric.ALLOCATED, 3_000, "app.A.a", "byte[]")
        .assertNoFindings();
    FindingsProfileBuilder scattered = createCpuBound(10, 0).counter(Counter.ALLOCATED_BYTES, 30e9);
    List.of("app.A.a", "app.B.b", "app.C.c")
        .forEach(method -> scattered.stack(StackMetric.ALLOCATED, 10_000, method, "byte[]"));
    scattered.assertNoFindings();
  }

  @Test
  void reportsLockWait() {
    FindingsProfileBuilder job =
        onHost("node")
            .task("4", 10, 4, 0)
            .stack(StackMetric.LOCK_WAIT, 6, "app.Cache.get", "app.Cache");

    assertThat(job.assertOnlyFinding("lock-contention").summary).endsWith("app.Cache.get.");
  }

  /** Four threads share 10 s of work under one lock. Without the lock, they need 2.5 s. */
  @Test
  void lockContentionOfConcurrentThreadsLosesWallTime() {
    Finding finding =
        onHost("node")
            .task("4", 10, 10, 0)
            .stack(StackMetric.LOCK_WAIT, 30, "app.Cache.get", "app.Cache")
            .assertOnlyFinding("lock-contention");

    assertThat(finding.lostNanos).isEqualTo(7_500_000_000L);
    assertThat(finding.summary).contains("blocked on locks for 30.0 s");
  }

  @Test
  void ignoresLockWaitInClassLoading() {
    onHost("node")
        .task("4", 10, 4, 0)
        .stack(StackMetric.LOCK_WAIT, 6, "app.Main.run", LOAD_CLASS, "java.lang.Object")
        .assertNoFindings();
  }

  @Test
  void reportsSocketWaitAsIoWait() {
    FindingsProfileBuilder job =
        onHost("node").task("4", 10, 2, 0).stack(StackMetric.IO_WAIT, 8, "app.Store.get", SOCKET);

    assertThat(job.assertOnlyFinding("io-wait").summary)
        .contains("80% of their wall time", "app.Store.get");
  }

  @Test
  void requiresThreeBlockedSamplesForIoWait() {
    assertThat(getIds(createJobBlockedInRead(1).evaluateRules())).doesNotContain("io-wait");
    assertThat(createJobBlockedInRead(3).assertOnlyFinding("io-wait").summary)
        .contains("30% of their wall time");
  }

  private static FindingsProfileBuilder createJobBlockedInRead(int blockedSamples) {
    return onHost("node")
        .task("4", 10, 2, 0)
        .hostRate(HostCounterKeys.THREAD_SAMPLES, 1)
        .hostRate(HostCounterKeys.BLOCKED_PREFIX + "read anon_pipe_read", blockedSamples / 10.0);
  }

  @Test
  void reportsIoWaitFromWaitChannelsWithoutStacks() {
    FindingsProfileBuilder job =
        onHost("node").task("4", 100, 20, 0).hostRate(HostCounterKeys.THREAD_SAMPLES, 1);
    job.hostRate(HostCounterKeys.BLOCKED_PREFIX + "fsync jbd2_log_wait_commit", 0.75);

    assertThat(job.assertOnlyFinding("io-wait").evidence)
        .anySatisfy(evidence -> {
          assertThat(evidence.label).endsWith("fsync jbd2_log_wait_commit");
          assertThat(evidence.formatValue()).isEqualTo("75.0%");
        });
  }

  @Test
  void ignoresIoWaitWhileOtherThreadOrChildRuns() {
    createCpuBound(10, 0)
        .stack(StackMetric.IO_WAIT, 10, "app.Listener.run", SOCKET)
        .assertNoFindings();
    onHost("node")
        .task("4", 10, 1, 0)
        .children(9, 0, 0)
        .stack(StackMetric.IO_WAIT, 9, "app.Pipe.read", SOCKET)
        .assertNoFindings();
  }

  @Test
  void recommendsKryoForJavaSerializationInSpark() {
    FindingsProfileBuilder job = createCpuBound(10, 0).property(PropertyKeys.ENGINE, "spark");
    job.stack(
        StackMetric.USER,
        6,
        "org.apache.spark.serializer.JavaSerializationStream.writeObject",
        "java.io.ObjectOutputStream.writeObject",
        "java.util.HashMap.get");

    assertThat(job.assertOnlyFinding("serialization-heavy").remedy).contains("KryoSerializer");
  }

  @Test
  void doesNotCountClassLoadingAsSerialization() {
    createCpuBound(10, 0)
        .stack(StackMetric.USER, 6, "java.io.ObjectInputStream.readObject", LOAD_CLASS)
        .assertNoFindings();
  }

  @Test
  void reportsSpillWhenMapWritesOutputTwice() {
    FindingsProfileBuilder map =
        createCpuBound(30, 0)
            .property(PropertyKeys.ENGINE, "mapreduce")
            .property(PropertyKeys.MAX_HEAP_BYTES, Long.toString(1 << 30))
            .taskMetric(TaskMetricKeys.RECORDS_OUT, 1e7);

    map.taskMetric(TaskMetricKeys.SPILLED_RECORDS, 1e7).assertNoFindings();
    assertThat(
            map.taskMetric(TaskMetricKeys.SPILLED_RECORDS, 2e7).assertOnlyFinding("spill").remedy)
        .contains("mapreduce.task.io.sort.mb");
  }

  @Test
  void doesNotCountSafepointSpinAsGc() {
    createCpuBound(30, 0).gcThread("VM Thread", 5, 22).assertNoFindings();
    createCpuBound(30, 0).gcThread("G1 Conc#", 27, 0).assertOnlyFinding("gc-pressure");
  }

  @Test
  void reportsSpillWhenMergeIsMostlyUnsampled() {
    FindingsProfileBuilder map =
        createCpuBound(30, 0)
            .taskMetric(TaskMetricKeys.RECORDS_OUT, 1e7)
            .taskMetric(TaskMetricKeys.SPILLED_RECORDS, 2e7)
            .stack(
                StackMetric.USER, 1, "org.apache.hadoop.mapred.MapTask$MapOutputBuffer.mergeParts");

    assertThat(map.assertOnlyFinding("spill").lostNanos).isEqualTo(10_000_000_000L);
    map.stack(StackMetric.USER, 29, "app.Parser.parse").assertNoFindings();
  }

  @Test
  void excludesSortingFromSpillTime() {
    String sortPackage = "org.apache.spark.util.collection.unsafe.sort.";
    String spill = sortPackage + "UnsafeExternalSorter.spill";
    FindingsProfileBuilder sort =
        createCpuBound(30, 0)
            .property(PropertyKeys.ENGINE, "spark")
            .taskMetric(TaskMetricKeys.SPILLED_BYTES, 2e9)
            .stack(
                StackMetric.USER, 26, spill, sortPackage + "UnsafeInMemorySorter.getSortedIterator")
            .stack(StackMetric.USER, 3, spill, sortPackage + "UnsafeSorterSpillWriter.write")
            .stack(StackMetric.USER, 1, sortPackage + "UnsafeSorterSpillReader.loadNext");

    assertThat(sort.assertOnlyFinding("spill").lostNanos).isEqualTo(4_000_000_000L);
  }

  @Test
  void excludesStartUpAndJitOfSharedJvmFromTinyTasks() {
    FindingsProfileBuilder executor = onHost("node").group(ThreadKind.JIT, 60);
    for (int i = 0; i < 500; i++) {
      executor.task("4", 0.02, 0.02, 0);
    }

    executor.assertNoFindings();
    // One of the 500 attempts remains, with its part of the overhead.
    assertThat(executor.group(ThreadKind.OTHER, 15).assertOnlyFinding("tiny-tasks").lostNanos)
        .isEqualTo(14_970_000_000L);
  }

  @Test
  void ranksLargeInfoAboveSmallWarning() {
    FindingsProfileBuilder failing =
        createCpuBound(0.1, 0).attempt(attempt -> attempt.outcome(Outcome.FAILED));

    assertThat(evaluateRules(failing, createJobSpillingOneEighth(8_000)).ranked)
        .map(finding -> finding.severity.key + " " + finding.id)
        .containsExactly("info spill", "warning failed-attempts");
    assertThat(getIds(evaluateRules(failing, createJobSpillingOneEighth(80))))
        .containsExactly("failed-attempts", "spill");
  }

  private static FindingsProfileBuilder createJobSpillingOneEighth(double seconds) {
    return createCpuBound(seconds, 0).taskMetric(TaskMetricKeys.SPILLED_BYTES, seconds / 8 * 1e8);
  }

  @Test
  void ignoresReduceThatWritesInputOnce() {
    createCpuBound(30, 0)
        .taskMetric(TaskMetricKeys.SHUFFLE_BYTES_IN, 1e9)
        .taskMetric(TaskMetricKeys.RECORDS_IN, 1e7)
        .taskMetric(TaskMetricKeys.SPILLED_RECORDS, 1e7)
        .assertNoFindings();
  }

  @Test
  void reportsSpilledBytesOfSpark() {
    createCpuBound(30, 0)
        .property(PropertyKeys.ENGINE, "spark")
        .taskMetric(TaskMetricKeys.SPILLED_BYTES, 1e9)
        .assertOnlyFinding("spill");
  }

  @Test
  void reportsFetchWaitOfSpark() {
    FindingsProfileBuilder job =
        onHost("node")
            .property(PropertyKeys.ENGINE, "spark")
            .task("4", 10, 4, 0)
            .taskMetric(TaskMetricKeys.SHUFFLE_BYTES_IN, 1e8);

    job.taskMetric(TaskMetricKeys.SHUFFLE_WAIT_MILLIS, 300).assertNoFindings();
    job.taskMetric(TaskMetricKeys.SHUFFLE_WAIT_MILLIS, 6_000).assertOnlyFinding("slow-shuffle");
  }

  @Test
  void excludesWaitForMapsFromShuffleWait() {
    FindingsProfileBuilder reduce = onHost("node").task("reduce", 70, 10, 0);
    reduce.attempt(attempt ->
        attempt.phases(
            List.of(
                new Phase(
                    "shuffle", TestProfileBuilder.START_MILLIS, 60_000_000_000L, Counters.NONE))));

    assertThat(evaluateRules(reduce, createMap(59)).ranked).isEmpty();
    assertThat(assertOnlyFinding("slow-shuffle", evaluateRules(reduce, createMap(20))).lostNanos)
        .isEqualTo(38_000_000_000L);
    assertThat(reduce.evaluateRules().ranked).isEmpty();
    assertThat(reduce.evaluateRules().notMeasured)
        .anyMatch(message -> message.startsWith("slow-shuffle"));
  }

  private static FindingsProfileBuilder createMap(double seconds) {
    return onHost("node").task("map", seconds, seconds, 0).startedAttempts("map", 1);
  }

  @Test
  void reportsFailureWithLastMethod() {
    FindingsProfileBuilder job = createCpuBound(0.1, 0);
    job.attempt(attempt ->
        attempt
            .outcome(Outcome.FAILED)
            .failure("java.lang.OutOfMemoryError")
            .lastStack(CallStack.of("app.Join.collect", "java.util.ArrayList.grow")));

    Finding finding = job.assertOnlyFinding("failed-attempts");
    assertThat(finding.severity).isEqualTo(Severity.WARNING);
    assertThat(finding.summary)
        .isEqualTo(
            "In stage 4 on node, 1 attempt failed, with java.lang.OutOfMemoryError. The last recorded stack is in app.Join.collect.");
  }

  @Test
  void reportsKilledAttemptAsInfo() {
    FindingsProfileBuilder job =
        createCpuBound(5, 0).attempt(attempt -> attempt.outcome(Outcome.KILLED));

    assertThat(job.assertOnlyFinding("failed-attempts").severity).isEqualTo(Severity.INFO);
  }

  @Test
  void reportsOnlyFailedAttemptsOfCancelledStage() {
    createCpuBound(5, 0)
        .attempt(attempt -> attempt.outcome(Outcome.KILLED))
        .cancelStage("4")
        .assertNoFindings();
    createCpuBound(5, 0)
        .attempt(attempt -> attempt.outcome(Outcome.UNKNOWN))
        .cancelStage("4")
        .assertNoFindings();
    FindingsProfileBuilder failed =
        createCpuBound(0.1, 0).attempt(attempt -> attempt.outcome(Outcome.FAILED)).cancelStage("4");

    assertThat(failed.assertOnlyFinding("failed-attempts").severity).isEqualTo(Severity.WARNING);
  }

  @Test
  void reportsShortJvmsDominatedByJit() {
    assertThat(assertOnlyFinding("tiny-tasks", evaluateJvms(30, 2, 3)).severity)
        .isEqualTo(Severity.WARNING);
    assertThat(assertOnlyFinding("tiny-tasks", evaluateJvms(5, 2, 3)).severity)
        .isEqualTo(Severity.INFO);
    assertThat(evaluateJvms(30, 60, 8).ranked).isEmpty();
  }

  private static Findings evaluateJvms(int count, double seconds, double jitSeconds) {
    return evaluateRules(
        Stream.generate(() -> createCpuBound(seconds, 0).group(ThreadKind.JIT, jitSeconds))
            .limit(count)
            .toList());
  }

  @Test
  void ranksByLostTimeWithMinorFindingsLast() {
    FindingsProfileBuilder job =
        onHost("node")
            .task("4", 100, 20, 0)
            .stack(StackMetric.IO_WAIT, 30, "app.Store.get", SOCKET);
    job.stack(StackMetric.LOCK_WAIT, 45, "app.Cache.get", "app.Cache");
    job.task("5", 90, 90, 0).attempt(attempt -> attempt.outcome(Outcome.KILLED));

    assertThat(getIds(job.evaluateRules()))
        .containsExactly("lock-contention", "io-wait", "failed-attempts");
  }

  @Test
  void reportsRulesWithMissingInput() {
    assertThat(createCpuBound(10, 0).counter(Counter.READ_CALLS, -1).evaluateRules().notMeasured)
        .anyMatch(message ->
            message.startsWith("allocation-hotspot, busy-poll") && message.contains("no stacks"))
        .anyMatch(message -> message.startsWith("tiny-io"))
        .anyMatch(message -> message.startsWith("host-outlier"))
        .noneMatch(message -> message.startsWith("cpu-starved"));
    assertThat(evaluateRules(List.of()).notMeasured)
        .anyMatch(message -> message.contains("for at least 1 s"));
  }
}
