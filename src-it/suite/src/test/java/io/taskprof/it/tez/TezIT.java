package io.taskprof.it.tez;

import static io.taskprof.it.output.SecretAssertions.assertNoOutputFileContains;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Project;
import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TezIT {
  private static final int LINE_COUNT = 20_000;
  private static final String FAST_START_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  @Test
  void dagsOfSessionHaveSeparateStagesInReusedContainers() throws IOException {
    assertSessionIsProfiled(
        YarnCluster.getShared(HadoopRelease.V3_5),
        getTezJars("tez", "hadoop-3.4"),
        FAST_START_OPTIONS + " --add-opens=java.base/java.lang=ALL-UNNAMED");
  }

  @Test
  void oldestSupportedReleaseIsProfiledOnJdk8() throws IOException {
    try (YarnCluster yarn =
        YarnCluster.start(
            HadoopRelease.V2_7, Project.ROOT.resolve("src-it/suite/target/tez-0.8"))) {
      assertSessionIsProfiled(yarn, getTezJars("tez-0.8", "hadoop-2.7"), FAST_START_OPTIONS);
    }
  }

  /** Returns the jars of {@code tezModule} without those of the Hadoop release it depends on. */
  private static List<Path> getTezJars(String tezModule, String hadoopModule) {
    List<Path> jars = new ArrayList<>(HadoopRelease.readJars(tezModule));
    jars.removeAll(HadoopRelease.readJars(hadoopModule));
    return jars;
  }

  private static void assertSessionIsProfiled(
      YarnCluster yarn, List<Path> tezJars, String jvmOptions) throws IOException {
    JobDirectory job = JobDirectory.create(yarn, "tez", 1, LINE_COUNT);
    List<Path> jars = new ArrayList<>(tezJars);
    jars.add(HadoopRelease.PROGRAMS_JAR);
    String classPath = String.join(":", jars.stream().map(Path::toString).toList());

    String id =
        YarnCluster.parseApplicationId(
            yarn.createJavaCommand(jars)
                .with(
                    "io.taskprof.jobs.tez.TezSessionJob",
                    JobDirectory.getConfOption("tez-profile.xml"))
                .with("-Dtaskprof.uri=" + Project.JAR.toUri())
                .with("-Dtez.ignore.lib.uris=true", "-Dtez.use.cluster.hadoop-libs=true")
                .with(
                    "-Dtez.cluster.additional.classpath.prefix="
                        + yarn.getDirectory()
                        + "/lib/*:"
                        + classPath)
                .with("-Dtez.staging-dir=" + job.directory().resolve("staging"))
                .with(
                    "-Dtez.am.launch.cmd-opts=" + jvmOptions,
                    "-Dtez.task.launch.cmd-opts=" + jvmOptions)
                .with("-Dtez.am.tez-ui.webservice.enable=false")
                .with("-Dtez.am.am-rm.heartbeat.interval-ms.max=100")
                .with("-Dtez.shuffle-vertex-manager.min-src-fraction=1")
                .with("-Dtez.shuffle-vertex-manager.max-src-fraction=1")
                .with(job.directory().resolve("input"))
                .run()
                .requireSuccess());

    Path logs = yarn.awaitLogs(id);
    ReportJson report = ReportJson.fromProfiles(logs);
    for (String dag : List.of("dag 1/", "dag 2/")) {
      JsonNode tokenizer = report.getStage(dag + "Tokenizer");
      assertThat(tokenizer.get("succeeded").asInt()).isEqualTo(1);
      assertThat(tokenizer.at("/work/recordsIn").asInt()).isEqualTo(LINE_COUNT);
      assertThat(ReportJson.getMemberValues(tokenizer.get("phases"), "name"))
          .containsExactly("initialize", "run", "close");
      assertThat(report.getStage(dag + "Summation").at("/work/recordsIn").asInt())
          .isEqualTo(LINE_COUNT * JobDirectory.WORDS_PER_LINE);
      assertThat(report.getStage(dag + "Sorter").get("succeeded").asInt()).isEqualTo(1);
    }
    assertThat(report.getStage("dag 3/Map 1").at("/details/hive.query.id").asText())
        .isEqualTo("query_42");
    assertThat(report.getAttempts("dag 3/Map 1"))
        .extracting(
            attempt -> attempt.get("id").asText().replaceAll(".*_", ""),
            attempt -> attempt.get("outcome").asText())
        .containsExactlyInAnyOrder(tuple("0", "failed"), tuple("1", "succeeded"));
    assertThat(report.getStage("dag 4/vertex #0").get("succeeded").asInt()).isEqualTo(1);
    assertThat(report.json().get("jvms").size()).as("containers for 9 attempts").isLessThan(6);
    assertThat(report.json().at("/threadGroups/helper/userSeconds").asDouble()).isPositive();
    assertThat(report.json().findValuesAsText("application.id")).containsOnly(id);
    assertThat(report.json().findValuesAsText("reserved.memoryMb")).containsOnly("1024");
    assertNoOutputFileContains(logs, "canary");
  }
}
