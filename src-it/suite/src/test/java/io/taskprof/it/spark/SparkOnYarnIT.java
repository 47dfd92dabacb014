package io.taskprof.it.spark;

import static io.taskprof.it.output.SecretAssertions.assertNoOutputFileContains;
import static io.taskprof.it.spark.ScenarioAssertions.assertCountersAreKnown;
import static io.taskprof.it.spark.ScenarioAssertions.assertCpuMatchesTaskClocks;
import static io.taskprof.it.spark.ScenarioAssertions.assertKnownAnswers;
import static io.taskprof.it.spark.ScenarioAssertions.assertLastStageArrived;
import static io.taskprof.it.spark.ScenarioAssertions.assertStagesAreDescribed;
import static io.taskprof.it.spark.ScenarioAssertions.getKnownSteps;
import static io.taskprof.it.spark.ScenarioAssertions.getStagesOfStep;
import static io.taskprof.it.spark.ScenarioAssertions.hasLastStage;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.ReportAgreement;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.page.PageSmokeCheck;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The README's commands and the files in {@code conf}, in real containers. */
class SparkOnYarnIT {
  private final Path directory = SparkSubmitCommand.createWorkDirectory();

  @Test
  void readmeAgentProfilesExecutorsAndPrintsReportCommand() throws Exception {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    Path flushed = directory.resolve("flushed");
    Command job =
        new SparkSubmitCommand(SparkRelease.V4, directory)
            .yarn(yarn, "client")
            .with(readReadmeFlags("-javaagent"))
            .createJob(
                "SparkScenarios", "executors=2", getKnownSteps(directory), "await=" + flushed);
    Command.Result client;
    String application;
    try (Command.Running running = job.start()) {
      running.awaitOutput("done last");
      application = YarnCluster.parseApplicationId(Files.readString(running.stderr()));
      // A driver without taskprof does not wait for the executors' flush, so the test must.
      Path currentLogs = yarn.getDirectory().resolve("logs").resolve(application);
      Polling.waitUntil(
          "the last stage has stacks", () -> hasLastStage(ReportJson.fromProfiles(currentLogs)));
      Files.createFile(flushed);
      client = running.await(Duration.ofMinutes(5)).requireSuccess();
    }
    Path logs = yarn.awaitLogs(application);

    ReportJson report = ReportJson.fromProfiles(logs);
    assertKnownAnswers(report, client.stdout());
    assertThat(report.getPropertyValues("application.id"))
        .containsExactly(application, application);
    assertThat(report.getPropertyValues("application.name")).containsExactly("steps", "steps");
    assertThat(report.getPropertyValues("application.queue")).containsExactly("default", "default");
    assertThat(report.getPropertyValues("application.user"))
        .containsOnly(System.getProperty("user.name"));
    assertThat(report.getPropertyValues("host")).hasSize(2).isSubsetOf(YarnCluster.HOSTS);
    assertThat(report.getPropertyValues("container")).hasSize(2).doesNotHaveDuplicates();
    assertThat(report.getPropertyValues("reserved.cores")).containsExactly("2", "2");
    assertThat(report.getPropertyValues("reserved.memoryMb")).containsExactly("984", "984");
    assertThat(YarnCluster.findFiles(logs, "profile.jfr")).hasSize(2);
    assertThat(YarnCluster.findFiles(logs, "profile.out"))
        .hasSize(2)
        .allSatisfy(
            file -> assertThat(file).content().contains("yarn logs -applicationId " + application));
    assertNoOutputFileContains(logs, ScenarioAssertions.SECRET);
  }

  @Test
  void readmePluginWritesReportInClusterModeAndUploadsProfiles() throws IOException {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    Path copies = directory.resolve("copies");
    Command.Result client =
        new SparkSubmitCommand(SparkRelease.V4, directory)
            .yarn(yarn, "cluster")
            .with(readReadmeFlags("spark.plugins"))
            .conf("spark.taskprof.copy=" + copies.toUri())
            .createJob("SparkScenarios", "executors=2", getKnownSteps(directory))
            .run()
            .requireSuccess();
    Path logs = yarn.awaitLogs(YarnCluster.parseApplicationId(client));
    Path driver = YarnCluster.findOnlyFile(logs, "report.txt").getParent();
    String output = Files.readString(driver.resolve("stdout"));

    ReportJson delivered = ReportJson.readDriverReport(driver);
    ReportJson fromFiles = ReportJson.fromProfiles(logs);
    ReportAgreement.assertSameMethodsAndFindings(delivered.json(), fromFiles.json());
    for (ReportJson report : List.of(delivered, fromFiles, ReportJson.fromProfiles(copies))) {
      assertKnownAnswers(report, output);
      assertStagesAreDescribed(report);
      assertThat(report.getPropertyValues("reserved.memoryMb"))
          .containsExactly("984", "984", "984");
      assertThat(report.getCoverage("allHosts")).isEqualTo(report.getCoverage("profiledHosts"));
    }
    assertThat(ReportJson.fromProfiles(copies.resolve("summaries")).getElements("jvms")).hasSize(3);
    assertNoOutputFileContains(logs, ScenarioAssertions.SECRET);
    assertThat(PageSmokeCheck.visitAllViews(driver.resolve("report.html")).get("attempts"))
        .containsPattern("stage 4\\s+node\\d\\W+failed");
  }

  /** The first attempt fails because its executor runs out of heap and kills itself. */
  @Test
  void secondApplicationAttemptHasDistinctIds() throws IOException {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    Command.Result client =
        new SparkSubmitCommand(SparkRelease.V4, directory)
            .yarn(yarn, "cluster")
            .properties("spark-plugin.conf")
            .conf("spark.yarn.maxAppAttempts=2", "spark.task.maxFailures=1")
            .conf("spark.executor.instances=1", "spark.taskprof.level=counters")
            .createJob("SparkScenarios", "tiny=3", "oom")
            .run()
            .requireSuccess();

    ReportJson report =
        ReportJson.fromProfiles(yarn.awaitLogs(YarnCluster.parseApplicationId(client)));
    assertThat(report.getElements("attempts"))
        .map(attempt -> attempt.get("id").asText())
        .containsExactlyInAnyOrder("0", "1", "2", "3", "2:0", "2:1", "2:2", "2:3");
    assertThat(getStagesOfStep(report, "tiny"))
        .map(stage -> stage.get("id").asText() + " succeeded " + stage.get("succeeded"))
        .containsExactly("0 succeeded 3", "2:0 succeeded 3");
    assertThat(report.getAttempts("1"))
        .map(attempt -> attempt.get("outcome").asText() + " " + attempt.path("failure").asText())
        .containsExactly("failed java.lang.OutOfMemoryError");
    assertThat(report.getElements("findings").getFirst().get("summary").asText())
        .contains("exhausted its heap of 600 MB");
  }

  /** The plugin's test on Spark 3.5. */
  @Test
  void pluginRefreshesReportAndKeepsProfilesOfExitedExecutors() throws IOException {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_4);
    Files.writeString(directory.resolve("report.txt"), "another application's");
    Path release = directory.resolve("release");
    Command job =
        new SparkSubmitCommand(SparkRelease.V3_5, directory)
            .yarn(yarn, "client")
            .properties("spark-plugin.conf")
            .conf("spark.taskprof.refresh=2", "spark.executor.instances=1")
            .conf("spark.dynamicAllocation.enabled=true", "spark.dynamicAllocation.maxExecutors=1")
            .conf("spark.dynamicAllocation.executorIdleTimeout=3s")
            // An executor's first tasks load Spark's classes, outside the code that they time.
            .createJob("SparkScenarios", "tiny=4", "mixed", "retain-executor=" + release)
            .with("executors=0", "halt", "tiny=300", "last");

    Command.Result client;
    Path reportDirectory;
    try (Command.Running running = job.start()) {
      Polling.waitUntil(
          "the driver has logged the report's path",
          () -> !running.process().isAlive() || findReportPath(running.stderr()).isPresent());
      reportDirectory = findReportPath(running.stderr()).orElseThrow().getParent();
      Polling.waitUntil(
          "the report covers the first three stages",
          () -> ReportJson.readDriverReport(reportDirectory).getCoverage("profiledAttempts") == 13);
      assertThat(reportDirectory.resolve("report.txt")).content().contains("still running");
      Files.createFile(release);
      client = running.await(Duration.ofMinutes(5)).requireSuccess();
    }

    assertThat(directory.resolve("report.txt")).hasContent("another application's");
    assertThat(reportDirectory).hasFileName("report-" + YarnCluster.parseApplicationId(client));
    assertThat(reportDirectory.resolve("report.txt")).content().doesNotContain("still running");
    ReportJson report = ReportJson.readDriverReport(reportDirectory);
    assertCpuMatchesTaskClocks(report, client.stdout());
    assertLastStageArrived(report);
    var halted = getStagesOfStep(report, "halt").get(0);
    assertThat(halted.get("succeeded").asInt()).isOne();
    assertThat(halted.get("missingAttempts").asInt() + halted.get("unknown").asInt()).isOne();
  }

  @Test
  void agentReportsFromShutdownHookAndTimesOutOnStoppedExecutor() throws Exception {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    Path executorStopped = directory.resolve("executorStopped");
    Command job =
        new SparkSubmitCommand(SparkRelease.V4, directory)
            .yarn(yarn, "client")
            .properties("spark-agent.conf")
            .conf("spark.executor.cores=1")
            .createJob(
                "SparkScenarios", "executors=2", "mixed", "await=" + executorStopped, "exit");

    try (Command.Running running = job.start()) {
      running.awaitOutput("done mixed");
      ProcessHandle executor =
          yarn.getProcess()
              .descendants()
              .filter(process -> process.info().command().orElse("").endsWith("/java"))
              .filter(process -> process.info().commandLine().orElse("").contains("taskprof.jar"))
              .findFirst()
              .orElseThrow();
      try {
        Command.of("sh", "-c", "kill -STOP " + executor.pid()).run().requireSuccess();
        Files.createFile(executorStopped);
        running.await(Duration.ofMinutes(5)).requireSuccess();
      } finally {
        executor.destroyForcibly();
      }
    }

    ReportJson report = ReportJson.readDriverReport(directory);
    assertThat(report.json().get("notes").toString()).contains("did not answer in time", ": 1.");
    assertThat(report.getCoverage("profiledAttempts")).isPositive();
    assertThat(report.getCoverage("profiledAttempts") + report.getCoverage("missingAttempts"))
        .isEqualTo(8);
  }

  @Test
  void agentAloneReportsOnSpark3() throws IOException {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_4);
    Command.Result client =
        new SparkSubmitCommand(SparkRelease.V3_5, directory)
            .yarn(yarn, "client")
            .properties("spark-agent.conf")
            .createJob("SparkScenarios", "executors=2", getKnownSteps(directory))
            .run()
            .requireSuccess();

    ReportJson report = ReportJson.readDriverReport(directory);
    assertCountersAreKnown(report, client.stdout());
    assertStagesAreDescribed(report);
    assertLastStageArrived(report);
  }

  @Test
  void demoRunsTheAgentAloneInDriverAndExecutors() throws IOException {
    Command.Result demo =
        Jdk.current()
            .java("-cp", System.getProperty("java.class.path"), SparkDemo.class.getName())
            .run()
            .requireSuccess();

    assertThat(demo.stderr()).contains("Submitting application", "ResultStage");
    assertThat(demo.stdout()).contains("discounts by shop", "target/demo/spark/driver/report.txt");
    ReportJson report =
        ReportJson.readDriverReport(Project.ROOT.resolve("target/demo/spark/driver"));
    assertThat(report.getCoverage("missingAttempts")).isZero();
    assertThat(report.getStage("0").get("succeeded").asInt()).isEqualTo(8);
    assertThat(report.getStage("0").at("/work/recordsIn").asLong())
        .isEqualTo(SparkDemo.ORDER_COUNT);
    // Other tests may load the machine, and then cpu-starved comes first.
    assertThat(report.getElements("findings"))
        .filteredOn(finding -> !finding.get("id").asText().equals("cpu-starved"))
        .first()
        .satisfies(finding -> {
          assertThat(finding.get("id").asText()).isEqualTo("exception-heavy");
          assertThat(finding.get("summary").asText()).contains("Discounts.parsePercent");
        });
  }

  private static Optional<Path> findReportPath(Path stderr) throws IOException {
    Matcher line =
        Pattern.compile("the job's report is (.*) \\(also").matcher(Files.readString(stderr));
    return line.find() ? Optional.of(Path.of(line.group(1))) : Optional.empty();
  }

  /**
   * Returns the flags of the README's first {@code spark-submit} command that contains {@code
   * text}.
   */
  private static List<String> readReadmeFlags(String text) throws IOException {
    String command =
        Files.readString(Project.ROOT.resolve("README.md"))
            .replace("\\\n", " ")
            .lines()
            .filter(line -> line.startsWith("spark-submit ") && line.contains(text))
            .findFirst()
            .orElseThrow();
    return Stream.of(command.split("\\s+")).skip(1).takeWhile(word -> !word.equals("...")).toList();
  }
}
