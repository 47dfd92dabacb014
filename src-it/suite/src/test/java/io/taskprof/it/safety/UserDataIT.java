package io.taskprof.it.safety;

import static io.taskprof.it.output.SecretAssertions.assertNoOutputFileContains;
import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static io.taskprof.it.safety.AgentProcess.COMPUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.safety.UserData;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.TaskAttempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * No output file contains a job's secrets: options, arguments, paths, names or JFR event fields.
 */
class UserDataIT {
  private static final String CANARY = "canarytext";
  private static final String LONG_CANARY = CANARY + "-in-a-longer-name";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {8, 11, 17, 21, 25})
  void filesContainNoThreadNameHostNameOrEventField(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .withMainClass(Project.JOBS_JAR, UserData.class.getName())
            .run(CANARY, AgentProcess.AWAIT_JFR, "sleep", "3000")
            .assertExitedNormally()
            .assertWarnings();

    assertThat(task.listFiles())
        .containsOnly("logs/profile.out", "logs/profile.jsonl", "logs/profile.jfr");
    assertNoOutputFileContains(directory.resolve("logs"), CANARY);
    assertThat(task.readProfile().threads)
        .extracting(thread -> thread.name)
        .contains("query [redacted]", "stdin writer [redacted]");

    List<RecordedEvent> events = RecordingFile.readAllEvents(directory.resolve("logs/profile.jfr"));
    assertThat(selectEvents(events, "jdk.JavaMonitorEnter"))
        .map(RecordedEvent::getThread)
        .anyMatch(thread -> thread != null && thread.getJavaName().matches("query \\*+"));
    assertThat(selectEvents(events, "jdk.SocketRead"))
        .isNotEmpty()
        .allMatch(event -> event.getString("host").matches("\\**"));
    assertThat(selectEvents(events, UserData.EVENT_NAME))
        .isNotEmpty()
        .allMatch(event -> event.getLong("cardNumber") == 0);
  }

  @OnEachJdk
  void filesContainNoSecretAndAreNotWorldReadable(int jdk) throws IOException {
    Command.Result result =
        new AgentProcess(jdk, directory)
            .wrapInShell("umask 0; exec \"$@\"")
            .options("file=logs/profile.out,token=" + CANARY + ",depth=" + CANARY + "," + CANARY)
            .flags("-Dpassword=" + CANARY, "-XX:ErrorFile=" + CANARY)
            // JFR stores short strings inline and long strings in the constant pool.
            .createCommand(AWAIT_JFR, COMPUTE, "read", CANARY, "read", LONG_CANARY)
            .with("throw", CANARY)
            .env("SECRET", CANARY)
            .env(CANARY, "name")
            .run();
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.stderr())
        .containsOnlyOnce(CANARY)
        .contains("Exception in thread \"main\" java.lang.IllegalStateException: " + CANARY);
    TaskResult task = new TaskResult(result, directory);
    assertThat(task.listFiles())
        .containsOnly("logs/profile.out", "logs/profile.jsonl", "logs/profile.jfr");
    assertNoOutputFileContains(directory.resolve("logs"), CANARY);
    for (String file : task.listFiles()) {
      assertThat(
              PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve(file))))
          .isEqualTo("rw-r-----");
    }
    List<String> paths =
        selectEvents(
                RecordingFile.readAllEvents(directory.resolve("logs/profile.jfr")), "jdk.FileRead")
            .stream()
            .map(event -> event.getString("path"))
            .toList();
    if (jdk == 8) {
      // JDK 8 reports wrong durations in file events, so the agent disables them.
      assertThat(paths).isEmpty();
    } else {
      assertThat(paths).contains("*".repeat(CANARY.length()), "*".repeat(LONG_CANARY.length()));
    }
    TaskAttempt attempt = task.readProfile().attempts.get(0);
    assertThat(attempt.outcome).isEqualTo(Outcome.FAILED);
    assertThat(attempt.failure).isEqualTo("java.lang.IllegalStateException");
    assertThat(attempt.lastStack.frame).endsWith("Script.runStep");
  }

  /** JDK 17 can write a path's constant-pool entry to a different chunk than its event. */
  @Test
  void recordingContainsNoPathOfReadThatEndsDuringDump() throws IOException {
    new AgentProcess(17, directory)
        .run(AWAIT_JFR, "read-continuously", LONG_CANARY, "sleep", "8000")
        .assertExitedNormally()
        .assertWarnings();
    Path recording = directory.resolve("logs/profile.jfr");
    assertNoOutputFileContains(directory.resolve("logs"), CANARY);
    assertThat(selectEvents(RecordingFile.readAllEvents(recording), "jdk.FileRead"))
        .hasSizeGreaterThan(100);
  }

  @OnEachJdk
  void filesContainNoSecretFromApplicationRecording(int jdk) throws IOException {
    Command.Result result =
        new AgentProcess(jdk, directory)
            .createCommand(
                AWAIT_JFR,
                "record",
                "application.jfr",
                AgentProcess.AWAIT_FALLBACK,
                "compute",
                3_000)
            .env("SECRET", CANARY)
            .run();
    TaskResult task =
        new TaskResult(result, directory)
            .assertExitedNormally()
            .assertWarnings("a JFR recording of its own");
    TaskResult.assertHasStacks(task.readProfile(), "thread-dumps");
    assertNoOutputFileContains(directory.resolve("logs"), CANARY);
    assertThat(RecordingFile.readAllEvents(directory.resolve("application.jfr")))
        .anyMatch(event -> event.hasField("value") && CANARY.equals(event.getValue("value")));
  }

  private static List<RecordedEvent> selectEvents(List<RecordedEvent> events, String type) {
    return events.stream().filter(event -> event.getEventType().getName().equals(type)).toList();
  }
}
