package io.taskprof.it.spark;

import static io.taskprof.it.output.SecretAssertions.assertNoOutputFileContains;
import static io.taskprof.it.spark.ScenarioAssertions.assertCountersAreKnown;
import static io.taskprof.it.spark.ScenarioAssertions.assertCpuMatchesTaskClocks;
import static io.taskprof.it.spark.ScenarioAssertions.assertKnownAnswers;
import static io.taskprof.it.spark.ScenarioAssertions.assertLastStageArrived;
import static io.taskprof.it.spark.ScenarioAssertions.assertStagesAreDescribed;
import static io.taskprof.it.spark.ScenarioAssertions.getKnownSteps;
import static io.taskprof.it.spark.ScenarioAssertions.getStagesOfStep;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import io.taskprof.it.output.ReportJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Spark's own cluster manager, and local mode. */
class SparkStandaloneIT {
  private static final String AGENT = "-XX:+IgnoreUnrecognizedVMOptions -XX:+UseMembar -javaagent:";

  private final Path directory = SparkSubmitCommand.createWorkDirectory();

  @Test
  void agentAloneWritesReportOnSpark24() throws IOException {
    Command.Result driver =
        withAgent(new SparkSubmitCommand(SparkRelease.V2_4, directory), "")
            .standalone(1, 4)
            .createJob("SparkScenarios", getKnownSteps(directory))
            .run()
            .requireSuccess();

    ReportJson report = ReportJson.readDriverReport(directory);
    assertKnownAnswers(report, driver.stdout());
    assertStagesAreDescribed(report);
    assertThat(report.getPropertyValues("reserved.cores")).containsExactly("4");
    assertThat(report.getPropertyValues("reserved.memoryMb")).containsExactly("600");
    assertThat(driver.stderr()).contains(directory.toRealPath().resolve("report.txt").toString());
    assertNoOutputFileContains(directory, ScenarioAssertions.SECRET);
  }

  @Test
  void agentAndChildFirstPluginShareOneRecorder() throws IOException {
    Path metrics = Files.createDirectory(directory.resolve("metrics"));
    SparkSubmitCommand submit = new SparkSubmitCommand(SparkRelease.V4, directory);
    Command.Result driver =
        withAgent(submit, "=fraction=0.5")
            .standalone(2, 2)
            .with("--jars", "taskprof.jar")
            .conf("spark.plugins=io.taskprof.spark.TaskprofPlugin")
            .conf("spark.driver.userClassPathFirst=true", "spark.executor.userClassPathFirst=true")
            .conf("spark.metrics.conf.*.sink.csv.class=org.apache.spark.metrics.sink.CsvSink")
            .conf("spark.metrics.conf.*.sink.csv.directory=" + metrics)
            .conf("spark.metrics.conf.*.sink.csv.period=2", "spark.metrics.namespace=job")
            .createJob("SparkScenarios", "executors=2", getKnownSteps(directory))
            .run()
            .requireSuccess();

    ReportJson report = ReportJson.readDriverReport(directory);
    assertCountersAreKnown(report, driver.stdout());
    assertStagesAreDescribed(report);
    assertThat(report.getElements("jvms")).hasSize(3);
    assertThat(ReportJson.fromProfiles(directory).getElements("jvms")).hasSize(3);
    assertThat(report.getPropertyValues("sampler"))
        .as("the driver and one executor in two")
        .hasSize(2);
    for (String jvm : List.of("driver", "0", "1")) {
      assertThat(readLastValue(metrics, jvm, "userMillis")).isGreaterThan(500);
      assertThat(readLastValue(metrics, jvm, "systemMillis")).isPositive();
      assertThat(readLastValue(metrics, jvm, "runQueueMillis")).isNotNegative();
      assertThat(readLastValue(metrics, jvm, "throttledMillis")).isNotNegative();
    }
  }

  @Test
  void pluginAloneShowsTheCpuOfPythonWorkersUnderARealMaster() throws IOException {
    SparkSubmitCommand submit = PySpark.createSubmitCommand(directory);
    Command.Result driver;
    try (StandaloneCluster cluster = new StandaloneCluster()) {
      driver =
          cluster
              .startFor(submit)
              .properties("spark-plugin.conf")
              .createApplication(PySpark.SCRIPTS.resolve("workers.py"))
              .run()
              .requireSuccess();
      // The worker's executor writes its last profile as it exits.
      cluster.awaitExecutorExit();
    }

    double expectedSeconds =
        Double.parseDouble(driver.stdout().strip().substring("measured ".length()));
    ReportJson report = ReportJson.readDriverReport(directory);
    assertThat(getStagesOfStep(report, "collect"))
        .singleElement()
        .satisfies(stage -> assertThat(stage.get("succeeded").asInt()).isEqualTo(3));
    JsonNode executor = ReportJson.fromProfiles(directory.resolve("spark-home/work")).json();
    // The Python daemon's imports add CPU time.
    assertThat(ReportJson.getCpuSeconds(executor.get("children")))
        .isBetween(expectedSeconds - 0.1, expectedSeconds + 3);
  }

  /**
   * The server of option {@code copy} accepts connections and never responds. The reports must
   * still be written.
   */
  @Test
  void kubernetesRecipeRunsLocallyThroughTwoApplications() throws IOException {
    Command.Result driver;
    try (ServerSocket unresponsiveServer =
        new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      driver =
          new SparkSubmitCommand(SparkRelease.V4, directory)
              .local(2)
              .properties("spark-kubernetes.conf")
              .env("NODE_NAME", "node-7")
              .conf("spark.executor.userClassPathFirst=true", "spark.taskprof.stages=2,40-")
              .conf(
                  "spark.taskprof.copy=hdfs://127.0.0.1:"
                      + unresponsiveServer.getLocalPort()
                      + "/history")
              .conf("spark.taskprof.refresh=3")
              .createJob("SparkScenarios", "tiny=300", "mixed", "last", "restart", "tiny=7")
              .with("stream=" + directory.resolve("streaming"))
              .run()
              .requireSuccess();
    }

    assertThat(driver.stderr()).contains("the directory that the option copy names is slow");

    ReportJson first = ReportJson.readDriverReport(directory);
    assertCpuMatchesTaskClocks(first, driver.stdout());
    assertLastStageArrived(first);
    assertThat(first.getPropertyValues("host")).containsExactly("node-7");
    assertThat(readStacks("1")).contains("[unsampled]").doesNotContain("SparkScenarios.");

    ReportJson both = ReportJson.fromProfiles(directory);
    assertThat(both.getElements("jvms")).hasSize(1);
    assertThat(both.getStage("0").get("succeeded").asInt()).isEqualTo(300);
    assertThat(both.getStage("2:0").get("succeeded").asInt()).isEqualTo(7);
    assertThat(both.getElements("attempts"))
        .anyMatch(attempt -> !attempt.get("outcome").asText().equals("succeeded"));
    assertThat(both.json().get("findings").findValuesAsText("id"))
        .doesNotContain("failed-attempts");
    String second = both.getPropertyValues("application.id").get(0);
    assertThat(
            ReportJson.readDriverReport(directory.resolve("report-" + second))
                .getStage("2:0")
                .get("name")
                .asText())
        .startsWith("tiny");
  }

  /** The job of docs/tutorial.md, with 4 tasks instead of 24. */
  @Test
  void tutorialJobHasTinyIoFindingInReadPrices() throws IOException {
    String stdout =
        new SparkSubmitCommand(SparkRelease.V4, directory)
            .local(2)
            .properties("spark-plugin.conf")
            .with("--driver-java-options", "-Dpartitions=4")
            .createJob("PriceOrders", 2_000_000)
            .readStdout();

    assertThat(stdout).contains("total: 1098930000 cents");
    assertThat(
            ReportJson.readDriverReport(directory).getFinding("tiny-io").get("stacks").toString())
        .contains("PriceOrders.readPrices");
  }

  private SparkSubmitCommand withAgent(SparkSubmitCommand submit, String options) {
    String flags = AGENT + directory.resolve("taskprof.jar") + options;
    return submit.conf(
        "spark.driver.extraJavaOptions=" + flags, "spark.executor.extraJavaOptions=" + flags);
  }

  private String readStacks(String stage) {
    return Command.taskprof("stacks", directory, "--kind", "cpu", "--stage", stage).readStdout();
  }

  private static long readLastValue(Path metrics, String jvm, String name) throws IOException {
    List<String> rows =
        Files.readAllLines(metrics.resolve("job." + jvm + ".taskprof." + name + ".csv"));
    String last = rows.get(rows.size() - 1);
    return Long.parseLong(last.substring(last.indexOf(',') + 1));
  }
}
