package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.output.ReportJson;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Findings that require an engine's task metrics, on real MapReduce and Spark jobs. */
class EngineFindingsIT {
  @Test
  void reportsSpillForSmallSortBuffer() throws Exception {
    JsonNode finding =
        runWithControl(EngineExample::runSmallSortBuffer).assertFirstFinding("spill");

    assertThat(finding.get("summary").asText()).startsWith("In stage map");
    assertThat(finding.get("remedy").asText()).contains("mapreduce.task.io.sort.mb");
  }

  @Test
  void reportsSlowShuffleForSmallBlocks() throws Exception {
    JsonNode finding =
        runWithControl(EngineExample::runSmallBlocks).assertFirstFinding("slow-shuffle");

    assertThat(finding.get("summary").asText()).startsWith("In stage 1, tasks waited");
    assertThat(finding.get("stacks").toString()).contains("ShuffleBlockFetcherIterator.next");
  }

  /** The remedies benchmark runs the healthy variants. */
  @Test
  void reportsDriverBoundAndSmallFiles() throws Exception {
    FutureTask<Path> smallFilesRun = new FutureTask<>(() -> EngineExample.runSmallFiles(true));
    new Thread(smallFilesRun).start();
    Path columnLoopLogs = EngineExample.runColumnLoop(true);
    Path smallFilesLogs = smallFilesRun.get();

    assertThat(
            FindingsFixture.of(columnLoopLogs)
                .assertFirstFinding("driver-bound")
                .get("summary")
                .asText())
        .contains("plans queries", "Dataset.withColumn", "Job28ColumnLoop.addEachColumn");
    assertThat(
            FindingsFixture.of(smallFilesLogs)
                .assertFirstFinding("small-files")
                .get("summary")
                .asText())
        .contains("opening 4,000 files", "first at Job29SmallFiles.java");
  }

  @Test
  void reportsHostOutlierForThreeOfTenNodes() throws Exception {
    Path logs = EngineExample.runSlowClocks(true);

    ReportJson report = ReportJson.fromProfiles(logs);
    List<JsonNode> maps = report.getAttempts("map");
    assertThat(maps).map(map -> map.get("host")).hasSize(10).doesNotHaveDuplicates();
    JsonNode outlier = FindingsFixture.of(logs).assertFirstFinding("host-outlier");
    String summary = outlier.get("summary").asText();
    assertThat(summary)
        .matches(
            "node-3, node-6 and node-7 need [\\d.]+× the CPU per record in stage map. \\d+% of the"
                + " excess is system time. Only these hosts have clocksource hpet, and a clock call"
                + " costs 40× more there.");
    assertThat(Double.parseDouble(summary.replaceAll(".* need ([\\d.]+)×.*", "$1")))
        .isCloseTo(
            computeCpuPerRecord(maps, true) / computeCpuPerRecord(maps, false),
            withinPercentage(5));
    assertThat(outlier.toString()).doesNotContain("zoneReclaimMode", "6.6.0");
    assertThat(ReportJson.readAppMasterReport(logs).json().findValuesAsText("summary"))
        .contains(summary);
    FindingsFixture.of(logs)
        .assertNoWarnings(
            maps.stream()
                .filter(map -> !isSlow(map))
                .map(map -> report.getJvmProperties(map).get("container").asText())
                .toArray(String[]::new));
  }

  private static FindingsFixture runWithControl(EngineExample.Example example) throws Exception {
    FutureTask<Path> control = new FutureTask<>(() -> example.run(false));
    new Thread(control).start();
    // A missing prerequisite also aborts this call, before control.get() can wrap the abort.
    Path faultyLogs = example.run(true);
    FindingsFixture.of(control.get()).assertNoWarnings();
    return FindingsFixture.of(faultyLogs);
  }

  private static double computeCpuPerRecord(List<JsonNode> maps, boolean slow) {
    double seconds = 0;
    double records = 0;
    for (JsonNode map : maps) {
      if (isSlow(map) == slow) {
        seconds += ReportJson.getCpuSeconds(map);
        records += map.at("/work/recordsIn").asDouble();
      }
    }
    return seconds / records;
  }

  private static boolean isSlow(JsonNode map) {
    return EngineExample.SLOW_HOSTS.contains(map.get("host").asText());
  }
}
