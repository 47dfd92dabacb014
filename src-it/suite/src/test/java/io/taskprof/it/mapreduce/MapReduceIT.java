package io.taskprof.it.mapreduce;

import static io.taskprof.it.output.SecretAssertions.assertNoOutputFileContains;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.ReportAgreement;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Successful jobs, and every input from which their report can be generated. */
class MapReduceIT {
  /** Enough to spill a 16 MB sort buffer while the mapper runs. */
  private static final int LINE_COUNT = 50_000;

  @Test
  void readmeFlagsProfileFirstTasksOnHadoop35() throws IOException {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    JobDirectory job = JobDirectory.create(yarn, "readme", 4, LINE_COUNT);

    String id =
        YarnCluster.parseApplicationId(
            job.createWordCount(
                    readReadmeFlags(), "-Dmapreduce.map.memory.mb=900", "-Dsome.password=canary")
                .run()
                .requireSuccess());

    Path logs = yarn.awaitLogs(id);
    ReportJson report = ReportJson.fromProfiles(logs);
    assertThat(report.getAttempts("map")).as("Hadoop's default range, 0-2").hasSize(3);
    assertAttemptsAreMeasured(report, 4);
    JsonNode properties = report.getJvmProperties(report.getAttempt("m_000000_0"));
    assertThat(properties.get("application.id").asText()).isEqualTo(id);
    assertThat(properties.get("application.name").asText()).isEqualTo("word count");
    assertThat(properties.get("application.user").asText())
        .isEqualTo(System.getProperty("user.name"));
    assertThat(properties.get("application.queue").asText()).isEqualTo("default");
    assertThat(properties.get("setting.mapreduce.map.memory.mb").asInt()).isEqualTo(900);
    assertThat(properties.get("reserved.memoryMb").asInt()).isEqualTo(1024);
    assertThat(logs.resolve(properties.get("container").asText()).toFile().list())
        .contains("stdout", "profile.out", "profile.jfr", "profile.jsonl");
    assertThat(YarnCluster.findFiles(logs, "profile.out"))
        .hasSize(4)
        .allSatisfy(file ->
            assertThat(file)
                .content()
                .endsWith(
                    "yarn logs -applicationId " + id + " | java -jar taskprof.jar report -\n"));
    assertNoOutputFileContains(logs, "canary");
    assertSameReportFromEveryInput(job, id, report);
  }

  @ParameterizedTest
  @CsvSource({"V3_4, 8, 1.8", "V3_5, 25, 25"})
  void appMasterWritesReportOnOldestAndNewestJdk(
      HadoopRelease release, int java, String javaVersion) throws IOException {
    Jdk jdk = TestAssumptions.requireJdk(java);
    YarnCluster yarn = YarnCluster.getShared(release);
    JobDirectory job = JobDirectory.create(yarn, "master", 2, LINE_COUNT);

    Command.Result client =
        job.createWordCount(
                JobDirectory.getConfOption("mapreduce-profile.xml"),
                JobDirectory.getJdkOptions(jdk),
                "-Dmapreduce.jvm.add-opens-as-default=" + (java > 8))
            .run()
            .requireSuccess();

    String id = YarnCluster.parseApplicationId(client);
    Path logs = yarn.awaitLogs(id);
    ReportJson delivered = ReportJson.readAppMasterReport(logs);
    assertAttemptsAreMeasured(delivered, 2);
    assertThat(delivered.getCoverage("profiledAttempts")).isEqualTo(3);
    assertThat(delivered.getCoverage("missingAttempts")).isZero();
    assertThat(delivered.json().get("jvms").findValuesAsText("jvm.version"))
        .hasSize(4)
        .allMatch(version -> version.startsWith(javaVersion));
    ReportJson fromFiles = ReportJson.fromProfiles(logs);
    assertThat(fromFiles.json().get("attempts")).isEqualTo(delivered.json().get("attempts"));
    ReportAgreement.assertSameMethodsAndFindings(delivered.json(), fromFiles.json());
    assertSameReportFromEveryInput(job, id, fromFiles);
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_7", "V2_10", "V3_0"})
  void oldReleaseOnJdk8HasAttemptsMasterReportAndReportFromLogs(HadoopRelease release)
      throws IOException {
    try (YarnCluster yarn =
        YarnCluster.start(release, Project.ROOT.resolve("src-it/suite/target/" + release))) {
      JobDirectory job = JobDirectory.create(yarn, "job", 1, LINE_COUNT);

      String id =
          YarnCluster.parseApplicationId(
              job.createWordCount(
                      JobDirectory.getConfOption("mapreduce-profile.xml"),
                      "-Dmapreduce.map.memory.mb=900",
                      "-Dmapreduce.job.name=select 'canary' from t",
                      "-Dyarn.nodemanager.vmem-pmem-ratio=password=canary")
                  .run()
                  .requireSuccess());

      Path logs = yarn.awaitLogs(id);
      ReportJson delivered = ReportJson.readAppMasterReport(logs);
      assertAttemptsAreMeasured(delivered, 1);
      assertThat(delivered.getCoverage("profiledAttempts")).isEqualTo(2);
      assertThat(delivered.getCoverage("missingAttempts")).isZero();
      assertThat(delivered.json().get("jvms").findValuesAsText("jvm.version"))
          .hasSize(3)
          .allMatch(version -> version.startsWith("1.8"));
      JsonNode mapProperties = delivered.getJvmProperties(delivered.getAttempt("m_000000_0"));
      assertThat(mapProperties.get("setting.mapreduce.map.memory.mb").asInt()).isEqualTo(900);
      assertThat(mapProperties.get("reserved.memoryMb").asInt()).isEqualTo(1024);
      JsonNode reduceProperties = delivered.getJvmProperties(delivered.getAttempt("r_000000_0"));
      assertThat(reduceProperties.get("setting.mapreduce.reduce.memory.mb").asInt())
          .isEqualTo(1024);
      assertNoOutputFileContains(logs, "canary");

      ReportJson expected = ReportJson.fromProfiles(logs);
      assertThat(expected.json().get("attempts")).isEqualTo(delivered.json().get("attempts"));
      waitForAggregatedFiles(yarn, expected.json().get("hosts").size());
      assertThat(ReportJson.fromCommand(yarn.createHadoopJarCommand(Project.JAR, "report", id)))
          .isEqualTo(expected);
      assertSameReportFromStdin(yarn, id, expected);
    }
  }

  @Test
  void localJobIsProfiledInClientJvm() throws IOException {
    JobDirectory job =
        JobDirectory.create(YarnCluster.getShared(HadoopRelease.V3_5), "local", 2, LINE_COUNT);
    Path out = Files.createDirectory(job.directory().resolve("profile"));

    job.createWordCount(
            "-Dmapreduce.framework.name=local",
            "-Dmapreduce.local.map.tasks.maximum=2",
            // The default directory is shared by all users, but writable only by its creator.
            "-Dmapreduce.jobtracker.staging.root.dir=" + job.directory().resolve("staging"))
        .env(
            "JDK_JAVA_OPTIONS", "-javaagent:" + Project.JAR + "=file=" + out.resolve("profile.out"))
        .run()
        .requireSuccess();

    ReportJson report = ReportJson.fromProfiles(out);
    assertThat(report.json().get("attempts")).hasSize(3);
    assertAttemptsAreMeasured(report, 2);
  }

  /** Counts files, because Hadoop 2.7 has no aggregation status. */
  private static void waitForAggregatedFiles(YarnCluster yarn, int nodeCount) {
    Polling.waitUntil(
        "the logs of " + nodeCount + " nodes are aggregated",
        () -> {
          try (Stream<Path> files = Files.walk(yarn.getDirectory().resolve("aggregated"))) {
            return files.filter(file -> file.toString().matches(".*/node\\d_\\d+")).count()
                >= nodeCount;
          } catch (UncheckedIOException renamedDuringWalk) {
            return false;
          }
        });
  }

  /** Returns the options of the README's {@code hadoop jar job.jar -files ...} command. */
  private static List<String> readReadmeFlags() throws IOException {
    String readme = Files.readString(Project.ROOT.resolve("README.md")).replace("\\\n", "");
    Matcher command = Pattern.compile("hadoop jar \\S+ +(-files \\S+( +-D\\S+)+)").matcher(readme);
    assertThat(command.find()).as("the README's command for MapReduce").isTrue();
    return List.of(command.group(1).split(" +"));
  }

  private static void assertAttemptsAreMeasured(ReportJson report, int mapCount) {
    long wordCount = LINE_COUNT * JobDirectory.WORDS_PER_LINE;
    assertThat(ReportJson.getMemberValues(report.json().get("attempts"), "outcome"))
        .containsOnly("succeeded");
    assertThat(report.getAttempts("map"))
        .isNotEmpty()
        .allSatisfy(map -> {
          assertThat(ReportJson.getMemberValues(map.get("phases"), "name"))
              .containsExactly("map", "sort");
          assertThat(map.at("/work/recordsIn").asLong()).isEqualTo(LINE_COUNT);
          assertThat(map.at("/work/recordsOut").asLong()).isEqualTo(wordCount);
          assertThat(map.at("/work/spilledRecords").asLong()).isEqualTo(2 * wordCount);
          assertThat(map.at("/work/bytesIn").asLong()).isBetween(9 * wordCount, 12 * wordCount);
          assertThat(map.get("userSeconds").asDouble()).isGreaterThan(0.1);
        });
    JsonNode reduce = report.getAttempt("r_000000_0");
    assertThat(ReportJson.getMemberValues(reduce.get("phases"), "name"))
        .containsExactly("shuffle", "sort", "reduce");
    assertThat(reduce.at("/work/recordsIn").asLong()).isEqualTo(mapCount * wordCount);
    assertThat(report.json().get("threads"))
        .filteredOn(thread -> thread.get("group").asText().equals("helper"))
        .extracting(thread -> thread.get("name").asText())
        .contains("SpillThread")
        .anyMatch(name -> name.contains("fetcher#"));
  }

  private static void assertSameReportFromEveryInput(
      JobDirectory job, String id, ReportJson expected) throws IOException {
    YarnCluster yarn = job.yarn();
    Polling.waitUntil(
        "the logs of " + id + " are aggregated",
        () ->
            yarn.createYarnApplicationCommand("-status", id)
                .run()
                .stdout()
                .contains("Log Aggregation Status : SUCCEEDED"));
    Path out = job.directory().resolve("yarn logs");
    yarn.createYarnLogsCommand("-applicationId", id, "-out", out).run().requireSuccess();
    assertSameReportFromStdin(yarn, id, expected);
    for (Command command :
        List.of(
            Command.taskprof("report", out),
            yarn.createHadoopJarCommand("taskprof.jar", "report", id).in(job.directory()),
            yarn.createHadoopJarCommand(
                Project.JAR,
                "report",
                "file://" + yarn.getDirectory() + "/aggregated/*/*/*/" + id))) {
      assertThat(ReportJson.fromCommand(command)).isEqualTo(expected);
    }
  }

  private static void assertSameReportFromStdin(YarnCluster yarn, String id, ReportJson expected)
      throws IOException {
    try (Command.Running yarnLogs = yarn.createYarnLogsCommand("-applicationId", id).start()) {
      yarnLogs.await(Duration.ofMinutes(3)).requireSuccess();
      assertThat(ReportJson.fromCommand(Command.taskprof("report", "-").stdin(yarnLogs.stdout())))
          .isEqualTo(expected);
    }
  }
}
