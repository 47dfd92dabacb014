package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import io.taskprof.profile.PropertyKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Findings about hosts. The jobs use real system time, and a {@link FakeProcfs} supplies the
 * settings and counters that the test machine cannot be configured to have.
 */
class HostFindingsIT {
  private static final String VMSTAT = "proc/vmstat";
  private static final Set<Integer> SLOW_HOST_INDEXES = Set.of(3, 6, 7);

  @TempDir Path directory;
  private FindingsFixture fixture;

  @BeforeEach
  void createFixture() throws IOException {
    fixture = FindingsFixture.createEmpty(directory);
  }

  record HostProblem(String id, String template, String remedy, Consumer<FakeProcfs> configurer) {
    @Override
    public String toString() {
      return id + " on " + template;
    }
  }

  static Stream<HostProblem> createHostProblems() {
    return Stream.of(
        new HostProblem(
            "thp-compaction",
            "rhel6",
            "echo never > /sys/kernel/mm/redhat_transparent_hugepage/defrag",
            host ->
                host.writeFile(
                        "sys/kernel/mm/redhat_transparent_hugepage/defrag",
                        "[always] madvise never")
                    .incrementContinuously(VMSTAT, "compact_stall ", 200)),
        new HostProblem(
            "zone-reclaim",
            "rhel6",
            "vm.zone_reclaim_mode=0",
            host ->
                host.writeFile("proc/sys/vm/zone_reclaim_mode", "1")
                    .incrementContinuously(VMSTAT, "zone_reclaim_failed ", 9_000)),
        new HostProblem(
            "slow-clocksource",
            "rhel6",
            "echo tsc",
            host ->
                host.writeFile(FakeProcfs.CLOCKSOURCE, "acpi_pm")
                    .writeFile("call-costs", "clockCallNanos 2100")),
        new HostProblem(
            "numa-balancing",
            "current",
            "kernel.numa_balancing=0",
            host ->
                host.writeFile("proc/sys/kernel/numa_balancing", "1")
                    .incrementContinuously(VMSTAT, "numa_hint_faults ", 300_000)),
        new HostProblem(
            "memory-pressure",
            "current",
            "ps -eo rss",
            host ->
                host.incrementContinuously(VMSTAT, "allocstall_normal ", 700)
                    .incrementContinuously("proc/pressure/memory", "total=", 700_000)),
        new HostProblem(
            "costly-syscalls",
            "current",
            "auditctl -l",
            host ->
                host.writeFile("var/run/auditd.pid", "812")
                    .writeFile("call-costs", "systemCallNanos 3800")));
  }

  @ParameterizedTest
  @MethodSource("createHostProblems")
  void reportsHostProblemOnlyForAffectedJob(HostProblem problem) throws Exception {
    try (FakeProcfs host = new FakeProcfs(problem.template, directory)) {
      problem.configurer.accept(host);
      String options = "level=counters,root=" + host.root;
      FindingsFixture.runInPairs(
          List.of(
              fixture.createCommandLine("sick", options, "Job06FileChecks", "sick"),
              fixture.createCommandLine("control", options, "Job06FileChecks", "healthy")));
    }

    assertThat(fixture.assertFirstFinding(problem.id, "sick").get("remedy").asText())
        .contains(problem.remedy);
    fixture.assertNoWarnings("control");
  }

  @Test
  void throttlingIsReadFromCgroupV2() throws Exception {
    String group = "sys/fs/cgroup/yarn/container/";
    try (FakeProcfs host = new FakeProcfs("current", directory);
        FakeProcfs unthrottled = new FakeProcfs("current", directory)) {
      unthrottled
          .writeFile(group + "cpu.max", "200000 100000")
          .incrementContinuously(group + "cpu.stat", "nr_periods ", 10);
      host.writeFile(group + "cpu.max", "20000 100000")
          .incrementContinuously(group + "cpu.stat", "nr_periods ", 10)
          .incrementContinuously(group + "cpu.stat", "nr_throttled ", 10)
          .incrementContinuously(group + "cpu.stat", "throttled_usec ", 800_000);
      // Off the CPU most of the time, as a throttled job is.
      FindingsFixture.runInPairs(
          List.of(
              fixture.createCommandLine(
                  "sick", "level=counters,root=" + host.root, "Job05Polling", "healthy"),
              fixture.createCommandLine(
                  "control",
                  "level=counters,root=" + unthrottled.root,
                  "Job05Polling",
                  "healthy")));
    }

    assertThat(fixture.assertFirstFinding("cpu-throttled", "sick").get("summary").asText())
        .contains("0.2 cores");
    fixture.assertNoWarnings("control");
  }

  @Test
  void reportsSlowClockHostsAndIgnoresIrrelevantDifferences() throws Exception {
    List<List<Object>> jobs = new ArrayList<>();
    for (int node = 0; node < 10; node++) {
      try (FakeProcfs host = new FakeProcfs("current", directory)) {
        if (SLOW_HOST_INDEXES.contains(node)) {
          host.withSlowClock();
        } else if (node < 2) {
          host.withIrrelevantDifferences();
        }
        String options = "level=counters,root=" + host.root;
        jobs.add(
            fixture.createCommandLine(
                "node-" + node,
                options,
                "Job07Timestamps",
                SLOW_HOST_INDEXES.contains(node) ? "sick" : "healthy"));
      }
    }
    FindingsFixture.runInPairs(jobs);

    JsonNode outlier = fixture.assertFirstFinding("host-outlier");
    assertThat(FindingsFixture.getHosts(outlier)).containsExactly("node-3", "node-6", "node-7");
    assertThat(outlier.get("summary").asText())
        .startsWith("node-3, node-6 and node-7 need ")
        .endsWith(
            "system time. Only these hosts have clocksource hpet, and a clock call costs 40× more there.");
    assertThat(outlier.toString()).doesNotContain("zoneReclaimMode", "6.6.0");
    assertThat(fixture.readRelevantFindings())
        .map(FindingsFixture::getId)
        .contains("slow-clocksource")
        .doesNotContain("zone-reclaim", "unexplained-system-cpu");

    fixture.assertNoWarnings("node-0", "node-1", "node-2", "node-4", "node-5", "node-8", "node-9");
  }

  @Test
  void doesNotReportHostOutlierForSkewedInput() throws IOException {
    FindingsFixture.runInPairs(
        IntStream.range(0, 5)
            .mapToObj(node ->
                fixture.createCommandLine(
                    "node-" + node, "level=counters", "Job14Checksum", node == 0 ? 160 : 20))
            .toList());

    assertThat(FindingsFixture.getHosts(fixture.assertFirstFinding("data-skew")))
        .containsExactly("node-0");
    assertThat(fixture.readFindings())
        .map(FindingsFixture::getId)
        .doesNotContain("host-outlier", "straggler");
    fixture.assertNoWarnings("node-1", "node-2", "node-3", "node-4");
  }

  @Test
  void hostsOptionStartsSamplingOnListedHostOnly() throws IOException {
    String options = "level=counters,trigger=95,hosts=node-9+node-3";
    List<Object> named =
        new ArrayList<>(
            fixture.createCommandLine("node-3.example.org", options, "Job06FileChecks", "sick"));
    named.add(1, fixture.getAwaitSamplerFlag("node-3.example.org"));
    FindingsFixture.runInPairs(
        List.of(
            named, fixture.createCommandLine("node-30", options, "Job06FileChecks", "healthy")));

    assertThat(fixture.assertFirstFinding("host-outlier").get("stacks").toString())
        .contains("Job06FileChecks.process");
    assertThat(Files.readString(fixture.logs.resolve("node-30/profile.jsonl")))
        .doesNotContain("\"" + PropertyKeys.SAMPLER + "\"");
  }

  @Test
  void sustainedSystemFractionStartsSampling() throws IOException {
    List<Object> job =
        new ArrayList<>(
            fixture.createCommandLine(
                "sick", "level=counters,trigger=20", "Job06FileChecks", "sick"));
    job.add(1, fixture.getAwaitSamplerFlag("sick"));
    FindingsFixture.runInPairs(List.of(job));

    assertThat(
            fixture.assertFirstFinding("unexplained-system-cpu", "sick").get("stacks").toString())
        .contains("Job06FileChecks.process");
  }

  @Test
  void doctorReportsRiskySettings() throws Exception {
    try (FakeProcfs host = new FakeProcfs("rhel6", directory)) {
      assertThat(runDoctor("--root", host.root))
          .contains("None found", "2.6.32", "needs Linux 4.20");
      host.writeFile("proc/sys/vm/zone_reclaim_mode", "1")
          .writeFile(FakeProcfs.CLOCKSOURCE, "hpet")
          .writeFile("call-costs", "clockCallNanos 1200");
      assertThat(runDoctor("--root", host.root))
          .contains(
              "warning slow-clocksource", "1.20 us", "info zone-reclaim", "vm.zone_reclaim_mode=0");
    }
    assertThat(runDoctor())
        .containsPattern("stacks by JFR +yes")
        .containsPattern("clockCallNanos +\\d+")
        .containsPattern("systemCallNanos +\\d+");
    Command.Result failure = Command.taskprof("doctor", "--root", directory.resolve("none")).run();
    assertThat(failure.exitCode()).isEqualTo(1);
    assertThat(failure.stderr()).contains("no subdirectory proc");
  }

  private static String runDoctor(Object... options) {
    return Command.taskprof("doctor").with(options).readStdout();
  }
}
