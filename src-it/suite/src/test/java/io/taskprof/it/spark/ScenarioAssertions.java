package io.taskprof.it.spark;

import static io.taskprof.it.output.ReportJson.getCpuSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.output.ReportJson;
import java.nio.file.Path;
import java.util.List;

/** The expected results of the job {@code SparkScenarios}. */
final class ScenarioAssertions {
  /**
   * The job puts it in its SQL, job descriptions, a call site, a piped command and an exception.
   */
  static final String SECRET = "canary-7f3a";

  private static final int TINY_TASK_COUNT = 1200;

  private ScenarioAssertions() {}

  /** Returns the steps that {@link #assertKnownAnswers} checks. */
  static List<String> getKnownSteps(Path directory) {
    return List.of(
        "tiny=" + TINY_TASK_COUNT,
        "mixed",
        "shuffle",
        "fail",
        "kill=" + directory.resolve("started"),
        "connect",
        "sql",
        "pipe",
        "last");
  }

  static void assertKnownAnswers(ReportJson report, String driverOutput) {
    assertCountersAreKnown(report, driverOutput);
    assertLastStageArrived(report);
  }

  /** Checks the data from executors. Stage ids count from 0 in the order of the steps. */
  static void assertCountersAreKnown(ReportJson report, String driverOutput) {
    assertThat(report.getStage("0").get("succeeded").asInt()).isEqualTo(TINY_TASK_COUNT);
    assertCpuMatchesTaskClocks(report, driverOutput);
    assertThat(report.getStage("2").at("/work/recordsOut").asInt()).isEqualTo(1000);
    assertThat(report.getStage("3").at("/work/recordsIn").asInt()).isEqualTo(1000);
    assertThat(report.getStage("3").at("/work/shuffleBytesIn").asLong())
        .isPositive()
        .isEqualTo(report.getStage("2").at("/work/bytesOut").asLong());
    assertThat(report.getAttempts("4"))
        .map(attempt -> attempt.get("outcome").asText() + " " + attempt.path("failure").asText())
        .containsExactlyInAnyOrder("failed java.lang.ArithmeticException", "succeeded ");
    assertThat(report.getAttempts("5"))
        .map(attempt -> attempt.get("outcome").asText())
        .containsExactly("killed");
    assertUpstreamCpuIsInAttempts(report, driverOutput);
    assertThat(report.getElements("stages").stream().mapToDouble(ReportJson::getCpuSeconds).sum())
        .isLessThan(getCpuSeconds(report.json().get("totals")));
  }

  /** Checks the stage metadata, which only the driver has. */
  static void assertStagesAreDescribed(ReportJson report) {
    assertThat(report.getCoverage("missingAttempts")).isZero();
    assertThat(getStagesOfStep(report, "shuffle"))
        .map(stage -> stage.get("id").asText() + " of job " + stage.at("/details/job").asText())
        .containsExactly("2 of job 2", "3 of job 2");
    assertThat(report.getStage("7").at("/details/sql").asText()).isEqualTo("0");
    assertThat(report.getStage("5").at("/details/status").asText()).isEqualTo("cancelled");
    assertThat(report.getFinding("failed-attempts").get("stages"))
        .map(JsonNode::asText)
        .containsExactly("4");
    assertThat(report.getPropertyValues("role")).containsOnlyOnce("master");
  }

  /**
   * Checks that concurrent sleeping and computing tasks each get the CPU time that they measured.
   */
  static void assertCpuMatchesTaskClocks(ReportJson report, String driverOutput) {
    List<String[]> measurements =
        driverOutput
            .lines()
            .filter(line -> line.startsWith("measured "))
            .map(line -> line.split(" "))
            .toList();
    assertThat(measurements).hasSize(8);
    for (String[] measurement : measurements) {
      double seconds = Long.parseLong(measurement[2]) / 1e9;
      // The attempt also includes Spark's code and class loading.
      assertThat(getCpuSeconds(report.getById("attempts", measurement[1])))
          .isBetween(seconds - 0.02, seconds + 0.2);
    }
  }

  /** The CPU that the writer thread of each {@code pipe} task measured is in that attempt. */
  private static void assertUpstreamCpuIsInAttempts(ReportJson report, String driverOutput) {
    assertThat(driverOutput.lines().filter(line -> line.startsWith("upstream ")))
        .hasSize(2)
        .map(line -> line.split(" "))
        .allSatisfy(fields -> {
          double seconds = Long.parseLong(fields[2]) / 1e9;
          // The plugin misses the last poll interval. The task thread's CPU is added.
          assertThat(getCpuSeconds(report.getById("attempts", fields[1])))
              .isBetween(0.85 * seconds, seconds + 0.3);
        });
  }

  static boolean hasLastStage(ReportJson report) {
    List<JsonNode> stages = report.getElements("stages");
    return report.json().at("/topStacks/cpu").toString().contains("SparkScenarios.runLastStage")
        && stages.getLast().get("succeeded").asInt() == 2;
  }

  static void assertLastStageArrived(ReportJson report) {
    List<JsonNode> stages = report.getElements("stages");
    JsonNode last = stages.getLast();
    assertThat(last.get("succeeded").asInt()).isEqualTo(2);
    assertThat(getCpuSeconds(last)).isBetween(1.35, 2.2);
    assertThat(report.json().at("/topStacks/cpu").toString())
        .contains("SparkScenarios.runLastStage");
  }

  static List<JsonNode> getStagesOfStep(ReportJson report, String step) {
    return report.getElements("stages").stream()
        .filter(stage -> stage.get("name").asText().startsWith(step + " at "))
        .toList();
  }
}
