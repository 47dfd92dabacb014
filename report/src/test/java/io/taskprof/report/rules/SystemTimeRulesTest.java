package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.StackMetric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for system time that the job's own code causes. */
class SystemTimeRulesTest {
  private static final String READ = "java.io.FileInputStream.read0";
  private static final String SELECT = "sun.nio.ch.SelectorImpl.selectNow";

  @Test
  void reportsSmallReadsWithSystemTimeAndCaller() {
    Finding finding =
        createCpuBound(40, 60)
            .counter(Counter.READ_CALLS, 1e8)
            .counter(Counter.READ_BYTES, 4e8)
            .stack(StackMetric.SYSTEM, 55, "app.Main.run", "app.Parser.next", READ)
            .stack(StackMetric.USER, 10, "app.Main.run", "app.Parser.next", READ)
            .assertOnlyFinding("tiny-io");

    assertThat(finding.summary)
        .isEqualTo(
            "In stage 4, tasks made 100,000,000 read calls of 4 B on average, and 60% of their"
                + " CPU time is system time. The top stack is in app.Parser.next.");
    assertThat(finding.lostNanos).isEqualTo(70_000_000_000L);
    assertThat(finding.severity).isEqualTo(Severity.CRITICAL);
    assertThat(finding.stacks.top.get(0).stack.frame).isEqualTo(READ);
  }

  @Test
  void reportsSmallWritesDespiteLargeReads() {
    FindingsProfileBuilder job =
        createCpuBound(6, 4).counter(Counter.READ_CALLS, 1e4).counter(Counter.READ_BYTES, 1e9);
    job.counter(Counter.WRITE_CALLS, 2e6).counter(Counter.WRITTEN_BYTES, 1e8);

    assertThat(job.assertOnlyFinding("tiny-io").remedy).contains("BufferedOutputStream");
  }

  @Test
  void ignoresBufferedReads() {
    createCpuBound(9, 1)
        .counter(Counter.READ_CALLS, 1e6)
        .counter(Counter.READ_BYTES, 8e9)
        .assertNoFindings();
  }

  @Test
  void doesNotAttributeHighSystemTimeToFewSmallReads() {
    createCpuBound(50, 50)
        .counter(Counter.READ_CALLS, 1e5)
        .counter(Counter.READ_BYTES, 1e5)
        .assertOnlyFinding("unexplained-system-cpu");
  }

  @Test
  void limitsSeverityForShortAttempt() {
    FindingsProfileBuilder job =
        createCpuBound(0.5, 1).counter(Counter.READ_CALLS, 1e6).counter(Counter.READ_BYTES, 1e6);

    assertThat(job.assertOnlyFinding("tiny-io").severity).isEqualTo(Severity.INFO);
  }

  @Test
  void evaluatesShortStagesTogether() {
    FindingsProfileBuilder job = onHost("node");
    for (int stage = 0; stage < 50; stage++) {
      job.task("s" + stage, 0.2, 0.1, 0.1)
          .counter(Counter.READ_CALLS, 1e5)
          .counter(Counter.READ_BYTES, 1e5);
    }

    assertThat(job.assertOnlyFinding("tiny-io").stages).hasSize(50);
  }

  @Test
  void reportsFaultsFarAboveResidentPages() {
    createCpuBound(4, 6).counter(Counter.MINOR_FAULTS, 5e6).assertOnlyFinding("page-fault-churn");
  }

  @Test
  void reportsFirstTouchOfLargeHeapAsInfo() {
    FindingsProfileBuilder job =
        createCpuBound(4, 3)
            .counter(Counter.MINOR_FAULTS, 2e6)
            .gauge(Gauge.PEAK_RESIDENT_BYTES, 8L << 30);

    assertThat(job.assertOnlyFinding("unexplained-system-cpu").severity).isEqualTo(Severity.INFO);
  }

  @Test
  void reportsShortLivedChildProcesses() {
    onHost("node")
        .task("4", 10, 1, 1)
        .children(3, 3, 600_000)
        .hostRate(HostCounterKeys.FORKS, 500)
        .assertOnlyFinding("fork-storm");
  }

  @ParameterizedTest
  @CsvSource({
    "app.Main.run, app.Tool.start, Do the work in Java",
    "app.Main.run, org.apache.hadoop.fs.RawLocalFileSystem.setPermission, lacks its native library",
    "org.apache.hadoop.fs.FileContext.rename,"
        + " org.apache.hadoop.fs.RawLocalFileSystem.getFileLinkStatus, to HDFS"
  })
  void forkStormRemedyDependsOnCaller(String caller, String callee, String expectedRemedy) {
    FindingsProfileBuilder job =
        onHost("node")
            .task("4", 10, 1, 1)
            .children(3, 3, 600_000)
            .hostRate(HostCounterKeys.FORKS, 500)
            .stack(StackMetric.SYSTEM, 1, caller, callee, "java.lang.ProcessImpl.forkAndExec");

    assertThat(job.assertOnlyFinding("fork-storm").remedy).contains(expectedRemedy);
  }

  @Test
  void ignoresLongLivedChildOnHostWithHighForkRate() {
    onHost("node")
        .task("4", 10, 1, 0.05)
        .children(8, 0.3, 50_000)
        .hostRate(HostCounterKeys.FORKS, 500)
        .assertNoFindings();
  }

  @Test
  void reportsHighContextSwitchRate() {
    onHost("node")
        .task("4", 10, 1, 2)
        .counter(Counter.VOLUNTARY_SWITCHES, 3e5)
        .assertOnlyFinding("context-switch-storm");
  }

  @Test
  void ignoresContextSwitchesBetweenLongCpuBursts() {
    createCpuBound(9.5, 0.5).counter(Counter.VOLUNTARY_SWITCHES, 3e4).assertNoFindings();
  }

  @Test
  void reportsSpinningSelectAsBusyPoll() {
    // The samples cover half of the CPU time.
    FindingsProfileBuilder job =
        createCpuBound(8, 12).stack(StackMetric.SYSTEM, 6, "app.Client.await", SELECT);
    job.stack(StackMetric.USER, 1, "app.Client.work");

    assertThat(
            job.stack(StackMetric.USER, 3, "app.Client.await", SELECT)
                .assertOnlyFinding("busy-poll")
                .summary)
        .contains("90% of the tasks' CPU", "app.Client.await");
  }

  @Test
  void ignoresBlockedSelectAndSelectWithTraffic() {
    onHost("node")
        .task("4", 10, 0.1, 0)
        .stack(StackMetric.IO_WAIT, 9.9, "app.Client.await", SELECT)
        .assertNoFindings();
    createCpuBound(8, 2)
        .stack(StackMetric.SYSTEM, 2, "app.Client.await", SELECT)
        .counter(Counter.READ_BYTES, 5e9)
        .assertNoFindings();
  }

  @Test
  void reportsUnattributedSystemTime() {
    Finding finding = createCpuBound(67, 33).assertOnlyFinding("unexplained-system-cpu");

    assertThat(finding.severity).isEqualTo(Severity.WARNING);
    assertThat(finding.summary)
        .endsWith("33% of the tasks' CPU time is system time. The cause is unknown.");
    assertThat(finding.remedy).contains("level=full", "perf record");
  }

  @Test
  void ignoresNormalSystemFractionAndIdleAttempt() {
    createCpuBound(80, 20).assertNoFindings();
    onHost("node").task("4", 100, 0.5, 0.5).assertNoFindings();
  }
}
