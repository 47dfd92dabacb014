package io.taskprof.it.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * Staging, {@code copy} and aggregated logs on HDFS, where containers have only delegation tokens.
 */
class KerberosIT {
  @Test
  void profilesAreWrittenToAndReadFromSecureHdfs() throws IOException {
    try (YarnCluster yarn =
        YarnCluster.startSecure(
            HadoopRelease.V3_5, Project.ROOT.resolve("src-it/suite/target/kerberos"))) {
      JobDirectory job = JobDirectory.create(yarn, "job", 2, 100);

      Command submit =
          job.createWordCount(
              JobDirectory.getConfOption("mapreduce-profile.xml"),
              "-Dmapreduce.task.profile.params=-javaagent:./taskprof.jar=level=counters,copy=hdfs:///history");
      String id =
          YarnCluster.parseApplicationId(withTicket("owner", yarn, submit).run().requireSuccess());

      Path logs = yarn.awaitLogs(id);
      ReportJson delivered = ReportJson.readAppMasterReport(logs);
      assertThat(delivered.getAttempts("map")).hasSize(2);
      assertThat(delivered.getAttempts("reduce")).hasSize(1);
      assertThat(delivered.json().get("notes")).isEmpty();
      assertThat(delivered.json().findValuesAsText("application.user")).containsOnly("owner");

      String copies = "hdfs:///history/" + id;
      ReportJson copied = ReportJson.fromCommand(createReportCommand("owner", yarn, copies));
      assertThat(copied.json().get("jvms")).hasSize(4);
      assertThat(copied.json().get("attempts")).isEqualTo(delivered.json().get("attempts"));
      ReportJson summary =
          ReportJson.fromCommand(createReportCommand("owner", yarn, "hdfs:///history/summaries"));
      assertThat(summary.json().get("totals")).isEqualTo(delivered.json().get("totals"));

      Polling.waitUntil(
          "the logs are aggregated",
          () -> {
            Command.Result result = createReportCommand("owner", yarn, id).run();
            return result.exitCode() == 0 && !result.stderr().contains("may be missing");
          });
      assertThat(
              ReportJson.fromCommand(createReportCommand("owner", yarn, id)).json().get("attempts"))
          .isEqualTo(ReportJson.fromProfiles(logs).json().get("attempts"));

      assertFails(createReportCommand("other", yarn, id), "permission denied: run this as");
      assertFails(createReportCommand("other", yarn, copies), "permission denied: run this as");
      assertFails(
          createReportCommand("expired", yarn, copies),
          "ticket is missing or has expired: run kinit");
      assertFails(
          createReportCommand("expired", yarn, id), "ticket is missing or has expired: run kinit");
      assertFails(
          createReportCommand("owner", yarn, id + "9").env("LOG_AGGREGATION", false),
          "log aggregation is off");
      assertFails(Command.taskprof("report", id), "'hadoop jar taskprof.jar'");
    }
  }

  private static Command createReportCommand(String ticket, YarnCluster yarn, String path) {
    return withTicket(ticket, yarn, yarn.createHadoopJarCommand(Project.JAR, "report", path));
  }

  private static Command withTicket(String ticket, YarnCluster yarn, Command command) {
    return command.env("KRB5CCNAME", yarn.getDirectory().resolve("kerberos").resolve(ticket));
  }

  private static void assertFails(Command command, String message) {
    Command.Result result = command.run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.stdout()).isEmpty();
    assertThat(result.stderr().lines().toList()).last().asString().contains(message);
  }
}
