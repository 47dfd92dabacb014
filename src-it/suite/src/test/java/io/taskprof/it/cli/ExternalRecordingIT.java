package io.taskprof.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.taskprof.cli.jfr.JfrImporter;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.AsyncProfiler;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Command.Result;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.format.ProfileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recordings made without the agent. */
class ExternalRecordingIT {
  private static final String MAIN = "io.taskprof.cli.Main";

  @TempDir static Path directory;
  private static Path profile;

  @BeforeAll
  static void writeLargeProfile() throws IOException {
    ProfileBuilder builder = new ProfileBuilder("a", 0);
    for (int i = 0; i < 30_000; i++) {
      builder.putAttempt(
          TaskAttempt.builder("t" + i, "s").outcome(Outcome.SUCCEEDED).time(i, i).build());
    }
    profile =
        Files.write(
            Files.createDirectory(directory.resolve("input")).resolve("canary-7f3a"),
            ProfileFormat.toBytes(builder.build()));
  }

  @Test
  void jdkSampleCountsItsPeriodWithoutCpuLoad() throws IOException {
    Path recording = Files.createDirectory(directory.resolve("jdk")).resolve("app.jfr");
    runRecordedJvm(
        "-XX:StartFlightRecording=settings=profile,jdk.CPULoad#enabled=false,filename="
            + recording);
    Files.copy(recording, recording.resolveSibling("copy"));

    JsonNode report = readReport(recording.getParent());
    assertThat(report.get("jvms")).hasSize(1);
    assertThat(report.at("/samples/attributedSeconds").asDouble())
        .isPositive()
        .isCloseTo(0.010 * countSamples(recording), within(1e-6));
    assertThat(report.get("notes").toString()).contains("cannot show hosts", "miss native calls");
  }

  @Test
  void asyncProfilerSampleCountsItsIntervalWithoutCpuLoad() throws IOException {
    Path recording = directory.resolve("async.jfr");
    // jfropts=8 is NO_CPU_LOAD.
    runRecordedJvm(
        AsyncProfiler.createFlag("event=itimer,interval=5ms,jfropts=8,file=" + recording));

    assertThat(readReport(recording).at("/totals/userSeconds").asDouble())
        .isPositive()
        .isCloseTo(0.005 * countSamples(recording), within(1e-6));
  }

  @Test
  void truncatedRecordingIsNamedWithCause() throws IOException {
    Result result =
        Command.taskprof("report", Files.writeString(directory.resolve("cut.jfr"), "FLR\0\0\2\0\1"))
            .run();
    assertThat(result.exitCode()).isOne();
    assertThat(result.stderr())
        .contains("cut.jfr cannot be read: the recording is truncated: 8 of a header's 68 bytes");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void samplesAndGcPausesMatchJfrTool(int version) throws IOException {
    Path recording = directory.resolve("gc-" + version + ".jfr");
    TestAssumptions.requireJdk(version)
        .java("-XX:StartFlightRecording=filename=" + recording, "-cp", Project.JOBS_JAR)
        .with("io.taskprof.jobs.jfr.RecordedWorkload", "gc")
        .run()
        .requireSuccess();
    String printed =
        Command.of(Jdk.current().home().resolve("bin/jfr"), "print", "--json", "--stack-depth", 1)
            .with("--events", "jdk.ExecutionSample,jdk.GCPhasePause", recording)
            .readStdout();
    Map<String, Long> expectedCounts = new TreeMap<>();
    Duration expectedPause = Duration.ZERO;
    for (JsonNode event : new ObjectMapper().readTree(printed).at("/recording/events")) {
      JsonNode method = event.at("/values/stackTrace/frames/0/method");
      if (event.get("type").asText().equals("jdk.GCPhasePause")) {
        expectedPause = expectedPause.plus(Duration.parse(event.at("/values/duration").asText()));
      } else if (method.at("/type/name").asText().endsWith("RecordedWorkload")) {
        expectedCounts.merge(method.get("name").asText(), 1L, Long::sum);
      }
    }

    Profile actual = JfrImporter.readProfile(recording).orElseThrow();
    Map<String, Long> actualCounts = new TreeMap<>();
    for (WeightedStacks weights : actual.weightedStacks) {
      for (int row = 0; weights.metric == StackMetric.USER && row < weights.size(); row++) {
        String frame = weights.getStack(row).frame;
        if (frame.contains("RecordedWorkload.")) {
          actualCounts.merge(
              frame.substring(frame.lastIndexOf('.') + 1), weights.getCount(row), Long::sum);
        }
      }
    }
    assertThat(actualCounts).containsKey("burnCpu").isEqualTo(expectedCounts);
    assertThat(actual.attempts.getFirst().counters.get(Counter.GC_PAUSE_NANOS))
        .isCloseTo(expectedPause.toNanos(), within(10_000L));
    assertThat(Command.taskprof("report", recording).readStdout())
        .contains("explicit-gc")
        .doesNotContain("gc-pressure");
  }

  private static void runRecordedJvm(String option) {
    Jdk.current()
        .java(
            option,
            "-cp",
            Project.JAR,
            MAIN,
            "report",
            profile,
            "-o",
            directory.resolve("out.json"))
        .run()
        .requireSuccess();
  }

  private static long countSamples(Path recording) throws IOException {
    return RecordingFile.readAllEvents(recording).stream()
        .filter(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
        .count();
  }

  private static JsonNode readReport(Path path) throws IOException {
    String json = Command.taskprof("report", path, "--format", "json").readStdout();
    assertThat(json).contains("io.taskprof.").doesNotContain("canary");
    JsonNode report = new ObjectMapper().readTree(json);
    assertThat(report.at("/attempts/0/stage").asText()).isEqualTo(MAIN);
    return report;
  }
}
