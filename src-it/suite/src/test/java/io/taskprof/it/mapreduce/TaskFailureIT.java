package io.taskprof.it.mapreduce;

import static io.taskprof.it.output.SecretAssertions.assertNoOutputFileContains;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Attempts that fail, attempts that YARN kills, and a job that fails. */
class TaskFailureIT {
  private static final String MAPPER_PREFIX = "io.taskprof.jobs.mapreduce.FaultInjectionMapper.";

  @Test
  void alwaysOnSettingsRecordEveryKindOfKill() throws Exception {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    JobDirectory job = JobDirectory.create(yarn, "kills", 4, 100);
    Command.Result client;
    try (Command.Running running =
        job.createWordCount(
                JobDirectory.getConfOption("mapreduce-always-on.xml"),
                getFaultOptions(job, "throw,hang,exceed-memory,straggle"),
                "-Dmapreduce.job.reduces=0",
                "-Dmapreduce.task.profile.maps=1",
                "-Dmapreduce.task.timeout=25000",
                "-Dmapreduce.task.timeout.check-interval-ms=500",
                "-Dmapreduce.map.memory.mb=768",
                "-Dmapreduce.map.java.opts=-Xmx1500m -XX:+UseSerialGC -XX:TieredStopAtLevel=1",
                "-Dmapreduce.map.speculative=true",
                "-Dmapreduce.job.speculative.retry-after-speculate=1000")
            .start()) {
      Polling.waitUntil(
          "the job is submitted", () -> Files.readString(running.stderr()).contains("Running job"));
      String id = YarnCluster.parseApplicationId(Files.readString(running.stderr()));
      Command.Result early = yarn.createHadoopJarCommand(Project.JAR, "report", id).run();
      assertThat(early.exitCode()).isNotZero();
      assertThat(early.stderr()).contains(id + ": its logs are not yet aggregated");
      client = running.await(Duration.ofMinutes(6)).requireSuccess();
    }

    assertThat(client.stderr())
        .contains("taskTimedOut: true", "beyond the 'PHYSICAL' memory limit");
    Path logs = yarn.awaitLogs(YarnCluster.parseApplicationId(client));
    ReportJson report = ReportJson.fromProfiles(logs);
    assertFailedInSetup(report.getAttempt("m_000000_0"));
    assertKilledIn(report.getAttempt("m_000001_0"), "hang");
    assertKilledIn(report.getAttempt("m_000002_0"), "exceedMemory");
    assertThat(report.getElements("findings").getFirst().get("summary").asText())
        .contains("killed at its memory limit", "the resident heap", "FaultInjectionMapper.");
    assertKilledIn(report.getAttempt("m_000003_0"), "straggle");
    assertThat(report.getStage("map").get("succeeded").asInt()).isEqualTo(4);
    assertThat(report.getJvmProperties(report.getAttempt("m_000001_0")).has("sampler")).isTrue();
    assertThat(report.getJvmProperties(report.getAttempt("m_000000_0")).has("sampler")).isFalse();
    assertNoOutputFileContains(logs, "canary");

    ReportJson delivered = ReportJson.readAppMasterReport(logs);
    assertFailedInSetup(delivered.getAttempt("m_000000_0"));
    assertKilledIn(delivered.getAttempt("m_000001_0"), "hang");
    assertThat(countStartedAttempts(delivered))
        .isEqualTo(countStartedAttempts(report))
        .isGreaterThanOrEqualTo(8);
  }

  /** Hadoop then exits the application master without the normal job shutdown. */
  @Test
  void failedUberJobWritesReport() throws IOException {
    YarnCluster yarn = YarnCluster.getShared(HadoopRelease.V3_5);
    JobDirectory job = JobDirectory.create(yarn, "uber", 2, 100);

    Command.Result client =
        job.createWordCount(
                JobDirectory.getConfOption("mapreduce-profile.xml"),
                getFaultOptions(job, "none,throw"),
                "-Dmapreduce.job.ubertask.enable=true")
            .run();

    assertThat(client.exitCode()).isEqualTo(1);
    ReportJson report =
        ReportJson.readAppMasterReport(yarn.awaitLogs(YarnCluster.parseApplicationId(client)));
    assertThat(report.json().get("jvms")).hasSize(1);
    assertThat(report.getAttempt("m_000000_0").at("/work/recordsIn").asInt()).isEqualTo(100);
    assertFailedInSetup(report.getAttempt("m_000001_0"));
  }

  private static List<String> getFaultOptions(JobDirectory job, String faults) {
    return List.of(
        JobDirectory.getMapperOption("FaultInjectionMapper"),
        "-Dfaults=" + faults,
        "-Dfaults.lockDirectory=" + job.directory());
  }

  private static long countStartedAttempts(ReportJson report) {
    return report.getCoverage("profiledAttempts") + report.getCoverage("missingAttempts");
  }

  private static void assertFailedInSetup(JsonNode attempt) {
    assertThat(attempt.get("outcome").asText()).isEqualTo("failed");
    assertThat(attempt.get("failure").asText()).isEqualTo("java.lang.IllegalStateException");
    assertThat(attempt.get("lastStack").toString()).contains(MAPPER_PREFIX + "setup");
  }

  /**
   * The outcome is unknown if the JVM was not scheduled in the 250 ms between SIGTERM and SIGKILL.
   */
  private static void assertKilledIn(JsonNode attempt, String method) {
    assertThat(attempt.get("outcome").asText()).isIn("killed", "unknown");
    assertThat(attempt.path("lastStack").toString()).contains(MAPPER_PREFIX + method);
  }
}
