package io.taskprof.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.page.PageSmokeCheck;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An oversized job at {@code level=counters}, on a YARN that checks physical and virtual memory.
 */
class UtilisationIT {
  private static final int OVERSIZED_MB = 4096;
  private static final int MAP_COUNT = 2;

  @AutoClose private static YarnCluster yarn;
  private static ReportJson oversized;
  private static Path summary;

  @BeforeAll
  static void runOversizedJob() throws IOException {
    yarn =
        YarnCluster.start(
            HadoopRelease.V3_5,
            Project.ROOT.resolve("src-it/suite/target/utilisation"),
            "yarn.nodemanager.pmem-check-enabled=true",
            "yarn.nodemanager.vmem-check-enabled=true",
            "yarn.nodemanager.container-monitor.interval-ms=300",
            "yarn.nodemanager.resource.memory-mb=8192",
            "yarn.app.mapreduce.am.resource.mb=3072");
    oversized =
        runWordCount(
            "oversized",
            List.of(
                "-Dyarn.scheduler.maximum-allocation-mb=6144",
                "-Dmapreduce.map.memory.mb=" + OVERSIZED_MB,
                "-Dmapreduce.reduce.memory.mb=" + OVERSIZED_MB));
    summary =
        yarn.getDirectory()
            .resolve(
                "oversized/summaries/"
                    + oversized.json().at("/applications/0").asText()
                    + ".jsonl");
  }

  /** The job's configuration claims a larger maximum than the cluster's. */
  @Test
  void masterRecordsLimitsOfResourceManager() {
    assertThat(oversized.json().get("jvms").findValues("facts"))
        .filteredOn(properties -> properties.get("role").asText().equals("master"))
        .singleElement()
        .satisfies(master -> {
          assertThat(master.get("setting.yarn.scheduler.maximum-allocation-mb").asInt())
              .isEqualTo(4096);
          assertThat(master.get("scheduler.countsCores").asText()).isEqualTo("false");
          assertThat(master.get("jvm.xmxBytes").asLong()).isEqualTo(1L << 30);
          assertThat(master.get("engine.version").asText()).startsWith("3.5.");
        });
  }

  @Test
  void clusterKillsUndersizedContainer() throws IOException {
    Command.Result client =
        JobDirectory.create(yarn, "undersized", 1, 10)
            .createWordCount(
                "-Dyarn.app.mapreduce.am.resource.mb=256", "-Dmapreduce.am.max-attempts=1")
            .run();

    assertThat(client.exitCode()).isNotZero();
    assertThat(client.stderr()).containsPattern("beyond the '(VIRTUAL|PHYSICAL)' memory limit");
  }

  @Test
  void jobSucceedsWithRecommendedSizesAndThirtyPercentLessMemory() throws IOException {
    String remedy = oversized.getFinding("oversized-memory").get("remedy").asText();
    List<String> recommendedOptions =
        Stream.of(remedy.split("[ `]")).filter(word -> word.startsWith("-D")).toList();

    ReportJson resized = runWordCount("resized", recommendedOptions);

    assertThat(resized.json().get("stages").findValuesAsText("missingAttempts")).containsOnly("0");
    assertThat(ReportJson.getMemberValues(resized.json().get("attempts"), "outcome"))
        .hasSize(MAP_COUNT + 1)
        .containsOnly("succeeded");
    assertThat(ReportJson.getMemberValues(resized.json().get("findings"), "id"))
        .doesNotContain("memory-at-risk");
    assertThat(getReservedMb(resized))
        .as(remedy)
        .isLessThanOrEqualTo(0.7 * getReservedMb(oversized));
    assertThat(yarn.getDirectory().resolve("resized/output/part-r-00000"))
        .hasSameBinaryContentAs(yarn.getDirectory().resolve("oversized/output/part-r-00000"));
    System.out.printf(
        "%s%nContainers: %.0f MB, then %.0f MB%n",
        remedy, getReservedMb(oversized), getReservedMb(resized));
  }

  @Test
  void usageMatchesTotalsAndSummaryMatchesLogs() throws IOException {
    JsonNode job = oversized.json();
    double cpu =
        Stream.of("totals", "children")
            .mapToDouble(part -> ReportJson.getCpuSeconds(job.get(part)))
            .sum();
    JsonNode fleet = runFleet(summary);

    assertThat(getReservedMb(oversized)).isEqualTo(3072 + (MAP_COUNT + 1) * OVERSIZED_MB);
    assertThat(job.at("/utilisation/usedCoreSeconds").asDouble())
        .isCloseTo(cpu, withinPercentage(2));
    assertThat(job.at("/utilisation/memoryShare").asDouble()).isBetween(0.01, 0.3);
    assertThat(fleet.get("containers").asInt()).isEqualTo(MAP_COUNT + 2);
    assertThat(fleet.at("/utilisation/usedCoreSeconds").asDouble())
        .isCloseTo(cpu, withinPercentage(15));
    assertThat(fleet.has("funnel")).isFalse();
    assertThat(
            runFleet(
                    summary,
                    yarn.getDirectory().resolve("logs/" + job.at("/applications/0").asText()))
                .get("containers"))
        .isEqualTo(fleet.get("containers"));
  }

  @Test
  void parsesNodesResponseOfRealResourceManager() throws IOException {
    JsonNode funnel =
        runFleet(
                summary,
                "--nodes",
                Project.ROOT.resolve("src-it/suite/src/test/resources/nodes.json"))
            .get("funnel");

    assertThat(funnel.at("/offered/memoryMb").asInt()).isEqualTo(8192);
    assertThat(funnel.at("/reserved/memoryMb").asInt()).isEqualTo(5632);
    assertThat(funnel.at("/used/memoryMb").asDouble()).isBetween(1.0, 5632.0);
  }

  @Test
  void reportsSlowHostAndRegressingJobInEveryFormat(@TempDir Path directory) throws IOException {
    SyntheticFleet syntheticFleet = SyntheticFleet.write(summary, 300, directory);
    List<Object> input = List.of(syntheticFleet.summaries(), "--nodes", syntheticFleet.nodes());

    JsonNode fleet = runFleet(input);
    Command.taskprof("fleet", input, "-o", directory.resolve("fleet.html")).run().requireSuccess();

    assertThat(ReportJson.getMemberValues(fleet.get("outlierHosts"), "host"))
        .containsExactly(SyntheticFleet.SLOW_HOST);
    assertThat(ReportJson.getMemberValues(fleet.get("drifts"), "name"))
        .contains(SyntheticFleet.REGRESSING_JOB);
    assertThat(fleet.at("/stranded/cores").asInt()).isEqualTo(5 * 14);
    assertThat(Command.taskprof("fleet", input).readStdout())
        .contains(SyntheticFleet.SLOW_HOST, SyntheticFleet.REGRESSING_JOB);
    assertThat(Command.taskprof("fleet", input, "--format", "csv", "--by", "queue").readStdout())
        .hasLineCount(7);
    Map<String, String> views = PageSmokeCheck.visitAllViews(directory.resolve("fleet.html"));
    assertThat(views.get("hosts")).contains(SyntheticFleet.SLOW_HOST);
    assertThat(views.get("drift")).contains(SyntheticFleet.REGRESSING_JOB);
  }

  private static ReportJson runWordCount(String name, List<String> sizeOptions) throws IOException {
    JobDirectory jobDirectory = JobDirectory.create(yarn, name, MAP_COUNT, 30_000);
    Command.Result client =
        jobDirectory
            .createWordCount(
                SyntheticFleet.getSummaryOptions(jobDirectory.directory()), sizeOptions)
            .run()
            .requireSuccess();
    return ReportJson.readAppMasterReport(yarn.awaitLogs(YarnCluster.parseApplicationId(client)));
  }

  private static double getReservedMb(ReportJson report) {
    return report
        .json()
        .at("/utilisation/containers")
        .valueStream()
        .mapToDouble(container -> container.get("reservedMemoryMb").asDouble())
        .sum();
  }

  private static JsonNode runFleet(Object... arguments) throws IOException {
    return Command.taskprof("fleet", "--format", "json").with(arguments).readJson();
  }
}
