package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.CpuQuota;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Findings about a job's code. Each example runs with its defect and, as a control, without. */
class JobFindingsIT {
  private FindingsFixture fixture;

  @BeforeEach
  void createFixture(@TempDir Path directory) throws IOException {
    fixture = FindingsFixture.createEmpty(directory);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "Job01TinyReads, tiny-io, parse",
    "Job03Commands, fork-storm, exists",
    "Job05Polling, busy-poll, await",
    "Job06FileChecks, unexplained-system-cpu, process",
    "Job08FullHeap, gc-pressure, refresh",
    "Job09NewBuffers, allocation-hotspot, encode",
    "Job10SharedLock, lock-contention, lookUpAll",
    "Job20UnclosedStreams, native-memory-growth, compress",
    "Job11RemoteLookups, io-wait, lookUp",
    "Job12JavaSerialization, serialization-heavy, write",
    "Job25BadNumbers, exception-heavy, parse",
    "Job26LogPerRecord, logging-heavy, process",
    "Job27BestCompression, compression-heavy, compress"
  })
  void reportsExpectedFindingFirstWithItsStack(String example, String id, String method)
      throws IOException {
    JsonNode finding = runAndAssertFirstFinding(example, id);

    // On JDK 8 the heap is so nearly full that the agent does not sample stacks.
    if (id.equals("gc-pressure")) {
      TestAssumptions.require(FindingsFixture.JDK > 8, "sick.jdk above 8, for the stacks of " + id);
    }
    assertThat(finding.get("stacks").toString()).contains(example + "." + method);
  }

  /** These findings are derived from counters, so no particular stack is expected. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({"Job02FreshMemory, page-fault-churn", "Job04HandOvers, context-switch-storm"})
  void reportsExpectedFindingFirst(String example, String id) throws IOException {
    runAndAssertFirstFinding(example, id);
  }

  /** Also asserts that the control run of {@code example} has no warning. */
  private JsonNode runAndAssertFirstFinding(String example, String id) throws IOException {
    FindingsFixture.runInPairs(
        List.of(
            fixture.createCommandLine("sick", "", example, "sick"),
            fixture.createCommandLine("control", "", example, "healthy")));

    JsonNode finding = fixture.assertFirstFinding(id, "sick");
    assertThat(fixture.readProfileOut("sick")).contains(id);
    fixture.assertNoWarnings("control");
    return finding;
  }

  @Test
  void failedAttemptsHasExceptionAndMethod() throws IOException {
    List<Command.Result> results =
        FindingsFixture.runConcurrently(
            List.of(
                fixture.createCommandLine("sick", "level=counters", "Job13BadRecord", "sick"),
                fixture.createCommandLine(
                    "control", "level=counters", "Job13BadRecord", "healthy")));

    assertThat(results).map(Command.Result::exitCode).containsExactly(1, 0);
    assertThat(fixture.assertFirstFinding("failed-attempts", "sick").get("summary").asText())
        .contains("java.lang.NumberFormatException", "Job13BadRecord.parse");
    fixture.assertNoWarnings("control");
  }

  @Test
  void reportsTinyTasksForShortLivedJvms() throws IOException {
    FindingsFixture.runInPairs(
        IntStream.range(0, 4)
            .mapToObj(node ->
                fixture.createCommandLine(
                    "node-" + node, "level=counters", "Job16OneSmallFile", "sick"))
            .toList());

    assertThat(fixture.readRelevantFindings())
        .map(FindingsFixture::getId)
        .first()
        .isEqualTo("tiny-tasks");
    FindingsFixture.runInPairs(
        List.of(
            fixture.createCommandLine(
                "control", "level=counters", "Job16OneSmallFile", "healthy")));
    fixture.assertNoWarnings("control");
  }

  @Test
  void reportsCpuStarvedOnSharedCore() throws IOException {
    String core = ClusterJobs.getFirstAllowedCore();
    Command cpuLoad = Command.of("taskset", "-c", core, "sh", "-c", "while :; do :; done");
    try (Command.Running first = cpuLoad.start();
        Command.Running second = cpuLoad.start()) {
      Command.of(
              "taskset",
              "-c",
              core,
              fixture.createCommandLine("sick", "level=counters", "Job14Checksum", 30))
          .run()
          .requireSuccess();
      assertThat(List.of(first, second)).allMatch(running -> running.process().isAlive());
    }

    JsonNode finding = fixture.readFindings().get(0);
    assertThat(FindingsFixture.getId(finding)).isEqualTo("cpu-starved");
    assertThat(finding.get("severity").asText()).isNotEqualTo("info");
  }

  /** Without cgroup v1, {@link HostFindingsIT} still covers the finding. */
  @Test
  void reportsCpuThrottledUnderCgroupQuota() throws IOException {
    TestAssumptions.require(CpuQuota.isSupported(), "root and cgroup v1");
    CpuQuota.runWithQuota(
        0.25, fixture.createCommandLine("sick", "level=counters", "Job14Checksum", 20));

    assertThat(fixture.assertFirstFinding("cpu-throttled").get("summary").asText())
        .contains("0.25 cores");
  }

  @Test
  void reportsStragglerForSlowAttemptWithEqualInput() throws IOException {
    FindingsFixture.runConcurrently(
            IntStream.range(0, 4)
                .mapToObj(node ->
                    fixture.createCommandLine(
                        "node-" + node, "", "Job15Retries", node == 1 ? "sick" : "healthy"))
                .toList())
        .forEach(Command.Result::requireSuccess);

    JsonNode finding = fixture.assertFirstFinding("straggler");
    assertThat(FindingsFixture.getHosts(finding)).containsExactly("node-1");
    assertThat(finding.get("stacks").toString()).contains("Job15Retries.awaitResponse");
    fixture.assertNoWarnings("node-0", "node-2", "node-3");
  }
}
