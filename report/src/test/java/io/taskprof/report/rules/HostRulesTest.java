package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules for host problems, in jobs without a baseline host. */
class HostRulesTest {
  record HostProblem(
      String id,
      UnaryOperator<FindingsProfileBuilder> setting,
      UnaryOperator<FindingsProfileBuilder> signal,
      String remedy) {}

  static Stream<HostProblem> listProblems() {
    return Stream.of(
        new HostProblem(
            "slow-clocksource",
            jvm ->
                jvm.hostSetting(HostSettingKeys.CLOCKSOURCE, "hpet")
                    .hostSetting(HostSettingKeys.AVAILABLE_CLOCKSOURCES, "tsc hpet"),
            jvm -> jvm.hostGauge(HostCounterKeys.CLOCK_CALL_NANOS, 1_200),
            "echo tsc >"),
        new HostProblem(
            "thp-compaction",
            jvm ->
                jvm.hostSetting(HostSettingKeys.THP_ENABLED, "always")
                    .hostSetting(HostSettingKeys.THP_DEFRAG, "always")
                    .hostSetting(HostSettingKeys.THP_DIRECTORY, "/thp"),
            jvm -> jvm.hostRate(HostCounterKeys.COMPACTION_STALLS, 80),
            "echo never > /thp/defrag"),
        new HostProblem(
            "zone-reclaim",
            jvm -> jvm.hostSetting(HostSettingKeys.ZONE_RECLAIM_MODE, "1"),
            jvm -> jvm.hostRate(HostCounterKeys.FAILED_ZONE_RECLAIMS, 5_000),
            "vm.zone_reclaim_mode=0"),
        new HostProblem(
            "numa-balancing",
            jvm -> jvm.hostSetting(HostSettingKeys.NUMA_BALANCING, "1"),
            jvm -> jvm.hostRate(HostCounterKeys.NUMA_HINT_FAULTS, 200_000),
            "kernel.numa_balancing=0"),
        new HostProblem(
            "memory-pressure",
            jvm -> jvm.hostSetting(HostSettingKeys.SWAPPINESS, "60"),
            jvm -> jvm.hostRate(HostCounterKeys.ALLOCATION_STALLS, 400),
            "ps -eo rss"),
        new HostProblem(
            "costly-syscalls",
            jvm -> jvm.hostSetting(HostSettingKeys.AUDITD, "running"),
            jvm -> jvm.hostGauge(HostCounterKeys.SYSTEM_CALL_NANOS, 4_000),
            "auditctl -l"));
  }

  @ParameterizedTest
  @MethodSource("listProblems")
  void reportsProblemWhenSignalAndSystemTimeAreHigh(HostProblem problem) {
    Finding finding =
        problem
            .signal
            .apply(problem.setting.apply(createCpuBound(56, 33)))
            .assertOnlyFinding(problem.id);

    assertThat(finding.severity).isEqualTo(Severity.WARNING);
    assertThat(finding.remedy).contains(problem.remedy);
  }

  @ParameterizedTest
  @MethodSource("listProblems")
  void doesNotAttributeSystemTimeToSettingAlone(HostProblem problem) {
    problem.setting.apply(createCpuBound(56, 33)).assertOnlyFinding("unexplained-system-cpu");
  }

  @ParameterizedTest
  @MethodSource("listProblems")
  void reportsNothingWhenSystemTimeIsLow(HostProblem problem) {
    problem.signal.apply(problem.setting.apply(createCpuBound(85, 4))).assertNoFindings();
  }

  @ParameterizedTest
  @MethodSource("listProblems")
  void doesNotClaimSystemTimeOfTaskRule(HostProblem problem) {
    FindingsProfileBuilder job =
        createCpuBound(56, 33).counter(Counter.READ_CALLS, 1e8).counter(Counter.READ_BYTES, 1e8);

    problem.signal.apply(problem.setting.apply(job)).assertOnlyFinding("tiny-io");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        HostCounterKeys.ALLOCATION_STALLS + ", too little free memory, ps -eo rss",
        HostCounterKeys.SWAPPED_IN_PAGES + ", too little free memory, ps -eo rss",
        HostCounterKeys.COMPACTION_STALLS + ", fragmented memory, compact_memory",
        HostCounterKeys.MEMORY_LIMIT_HITS
            + ", cgroup's memory limit, raise the container's memory limit",
        HostCounterKeys.NUMA_HINT_FAULTS + ", unknown cause, memory.pressure"
      })
  void namesCauseOfMemoryStalls(String counter, String cause, String remedy) {
    Finding finding =
        createJobStalledForMemory().hostRate(counter, 400).assertOnlyFinding("memory-pressure");

    assertThat(finding.summary).contains(cause);
    assertThat(finding.remedy).contains(remedy);
  }

  @Test
  void reportsCompactionForHugePagesOnce() {
    createJobStalledForMemory()
        .hostRate(HostCounterKeys.COMPACTION_STALLS, 400)
        .hostSetting(HostSettingKeys.THP_ENABLED, "always")
        .hostSetting(HostSettingKeys.THP_DEFRAG, "always")
        .assertOnlyFinding("thp-compaction");
  }

  private static FindingsProfileBuilder createJobStalledForMemory() {
    return createCpuBound(56, 33).hostRate(HostCounterKeys.MEMORY_STALL_MICROS, 500_000);
  }

  static Stream<FindingsProfileBuilder> listJobsWithYarnRemedy() {
    return Stream.of(
        createJobStalledForMemory().hostRate(HostCounterKeys.ALLOCATION_STALLS, 400),
        createThrottledJob(9),
        onHost("node").task("4", 20, 10, 0).counter(Counter.RUN_QUEUE_NANOS, 10e9));
  }

  @ParameterizedTest
  @MethodSource("listJobsWithYarnRemedy")
  void proposesYarnSettingsOnlyOnYarn(FindingsProfileBuilder job) {
    job.property(PropertyKeys.ENGINE, "spark");

    assertThat(job.evaluateRules().ranked.getFirst().remedy).doesNotContainIgnoringCase("yarn");
    assertThat(job.onYarn().evaluateRules().ranked.getFirst().remedy).contains("yarn.nodemanager.");
  }

  @Test
  void excludesOwnWarmUpFromStarvationUnlessOthersSaturateHost() {
    FindingsProfileBuilder job =
        onHost("node")
            .task("4", 20, 12, 0)
            .counter(Counter.RUN_QUEUE_NANOS, 8e9)
            .hostSetting(HostSettingKeys.CORES, "2")
            .hostRate(HostCounterKeys.USER_MILLIS, 1_300);
    assertThat(job.group(ThreadKind.JIT, 3).assertOnlyFinding("cpu-starved").lostNanos)
        .isEqualTo(5_000_000_000L);
    job.group(ThreadKind.JIT, 7).assertNoFindings();

    job.hostSetting(HostSettingKeys.CORES, "16").hostRate(HostCounterKeys.USER_MILLIS, 15_790);
    assertThat(job.assertOnlyFinding("cpu-starved").lostNanos).isEqualTo(8_000_000_000L);
  }

  @Test
  void ranksStarvationByOwnThreadsAfterOtherInformation() {
    FindingsProfileBuilder job =
        onHost("node").task("4", 10, 40, 0).counter(Counter.RUN_QUEUE_NANOS, 40e9);
    job.task("5", 1.5, 0.5, 0).stack(StackMetric.LOCK_WAIT, 1, "app.Cache.get", "app.Cache");

    assertThat(job.evaluateRules().ranked)
        .map(finding -> finding.severity.key + " " + finding.id)
        .containsExactly("info lock-contention", "info cpu-starved");
  }

  @Test
  void doesNotReportThrottlingAsStarvation() {
    assertThat(createThrottledJob(9).assertOnlyFinding("cpu-throttled").summary)
        .contains("0.5 cores", "90% of its periods");
  }

  @Test
  void reportsThrottlingOnOversubscribedHost() {
    createThrottledJob(9.5)
        .hostRate(HostCounterKeys.THROTTLED_MICROS, 200_000)
        .assertOnlyFinding("cpu-throttled");
  }

  @Test
  void ignoresRarelyExhaustedQuota() {
    createThrottledJob(0.1).counter(Counter.RUN_QUEUE_NANOS, 1e8).assertNoFindings();
  }

  private static FindingsProfileBuilder createThrottledJob(double throttledPeriods) {
    return onHost("node")
        .task("4", 20, 10, 0)
        .counter(Counter.RUN_QUEUE_NANOS, 10e9)
        .hostSetting(HostSettingKeys.CGROUP_QUOTA_CORES, "0.5")
        .hostRate(HostCounterKeys.QUOTA_PERIODS, 10)
        .hostRate(HostCounterKeys.THROTTLED_PERIODS, throttledPeriods)
        .hostRate(HostCounterKeys.THROTTLED_MICROS, throttledPeriods * 55_000);
  }

  @Test
  void reportsCauseOfStarvation() {
    FindingsProfileBuilder queued =
        onHost("node").task("4", 20, 10, 0).counter(Counter.RUN_QUEUE_NANOS, 10e9);
    assertThat(
            queued
                .hostRate(HostCounterKeys.USER_MILLIS, 15_790)
                .assertOnlyFinding("cpu-starved")
                .summary)
        .endsWith(
            "50% of their wall time in the run queue. Processes that were not profiled used"
                + " 15.5 of 16 cores.");
    assertThat(
            createCpuBound(20, 0)
                .hostRate(HostCounterKeys.STEAL_MILLIS, 2_000)
                .assertOnlyFinding("cpu-starved")
                .summary)
        .contains("Hypervisor steal");
    FindingsProfileBuilder slow =
        createCpuBound(20, 0)
            .hostRate(HostCounterKeys.USER_MILLIS, 15_000)
            .hostSetting(HostSettingKeys.MAX_MHZ, "3000");
    assertThat(slow.hostGauge(HostCounterKeys.MHZ, 800).assertOnlyFinding("cpu-starved").summary)
        .contains("800 of 3000 MHz");
  }

  @Test
  void apportionsRunQueueWaitToWastedCpuTime() {
    FindingsProfileBuilder job =
        onHost("node").task("4", 30, 4, 6).counter(Counter.RUN_QUEUE_NANOS, 20e9);
    job.counter(Counter.READ_CALLS, 1e7).counter(Counter.READ_BYTES, 1e7);

    assertThat(
            job.evaluateRules().ranked.stream()
                .map(item -> item.id + " " + Math.round(item.lostNanos / 1e9)))
        .containsExactly("tiny-io 18", "cpu-starved 8");
  }

  @Test
  void reportsExcessGcThreadsAsCauseOfStarvation() {
    FindingsProfileBuilder job =
        onHost("node").task("4", 20, 10, 0).counter(Counter.RUN_QUEUE_NANOS, 10e9);

    assertThat(job.gcThreads(43, 30).assertOnlyFinding("cpu-starved").remedy)
        .contains("ParallelGCThreads");
    assertThat(
            job.hostRate(HostCounterKeys.USER_MILLIS, 15_790)
                .assertOnlyFinding("cpu-starved")
                .summary)
        .contains("not profiled");
  }

  @Test
  void limitsStarvationByOwnThreadsToInfo() {
    FindingsProfileBuilder job =
        onHost("node").task("4", 10, 40, 0).counter(Counter.RUN_QUEUE_NANOS, 40e9);

    assertThat(job.assertOnlyFinding("cpu-starved").severity).isEqualTo(Severity.INFO);
  }

  @Test
  void ignoresShortRunQueueWaitAndLowFrequencyOfIdleHost() {
    onHost("node").task("4", 20, 19, 0).counter(Counter.RUN_QUEUE_NANOS, 1e9).assertNoFindings();
    createCpuBound(20, 0)
        .hostSetting(HostSettingKeys.MAX_MHZ, "3000")
        .hostGauge(HostCounterKeys.MHZ, 800)
        .assertNoFindings();
  }
}
