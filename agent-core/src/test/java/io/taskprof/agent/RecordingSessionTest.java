package io.taskprof.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.spi.RecorderListener.FlushReason;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.format.ProfileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a session on the test thread, at {@code level=counters} and with explicit ages. */
class RecordingSessionTest {
  @TempDir Path directory;
  private final Recorder recorder = new Recorder("com.example.Main", null);
  private RecordingSession session;

  @BeforeEach
  void createSession() throws IOException {
    recorder.addOptions("level=counters,host=node-1,file=" + directory);
    session = new RecordingSession(recorder);
  }

  @Test
  void snapshotWritesImplicitAttemptAndProperties() throws IOException {
    recorder.addOptions("depth=7");
    recorder.setProperty(PropertyKeys.HOST, "name-from-engine");
    recorder.setProperty(PropertyKeys.QUEUE, "");
    session.takeSnapshot(0, null);

    Profile profile = readProfile();
    assertThat(profile.jvmId).startsWith("node-1-").isEqualTo(recorder.getJvmId());
    assertThat(profile.snapshots).hasSize(1);
    assertThat(formatAttempts(profile)).containsExactly("com.example.Main UNKNOWN");
    assertThat(profile.properties)
        .containsEntry(PropertyKeys.HOST, "node-1")
        .containsEntry(PropertyKeys.OPTION_PREFIX + "depth", "7")
        .doesNotContainKeys(
            PropertyKeys.OPTION_PREFIX + "file", PropertyKeys.QUEUE, PropertyKeys.END);
    assertThat(recorder.getFiles().getDirectory()).isEqualTo(directory);
    assertThat(directory.resolve("profile.out")).doesNotExist();
  }

  @Test
  void engineAttemptReplacesImplicitAttempt() throws IOException {
    session.takeSnapshot(0, null);
    recorder.getAttempts().begin("a", "map").end(Outcome.SUCCEEDED, null);
    session.takeSnapshot(1, null);

    Profile profile = readProfile();
    assertThat(formatAttempts(profile)).containsExactly("map SUCCEEDED");
    assertThat(profile.snapshots.getFirst().groups).doesNotContainKey(ThreadKind.TASK);
  }

  @Test
  void signalKillsRunningAttemptAndRecordsItsStack() throws IOException {
    recorder.getAttempts().begin("a", "map");
    session.flush(
        0, FlushReason.EXIT, new ShutdownCause(true, Outcome.KILLED, "", CallStack.EMPTY));

    Profile profile = readProfile();
    assertThat(formatAttempts(profile)).containsExactly("map KILLED");
    assertThat(profile.getProperty(PropertyKeys.END)).isEqualTo("signal");
    assertThat(profile.attempts.getFirst().lastStack.getFrames())
        .contains(getClass().getName() + ".signalKillsRunningAttemptAndRecordsItsStack");
  }

  @Test
  void exceptionInMainFailsImplicitAttempt() throws IOException {
    session.flush(
        0, FlushReason.EXIT, ShutdownCause.ofFailure(false, new IllegalStateException("canary")));

    Profile profile = readProfile();
    assertThat(formatAttempts(profile)).containsExactly("com.example.Main FAILED");
    assertThat(profile.attempts.getFirst().failure).isEqualTo("java.lang.IllegalStateException");
    assertThat(profile.getProperty(PropertyKeys.END)).isEqualTo("exit");
    assertThat(directory.resolve("profile.jsonl")).content().doesNotContain("canary");
  }

  @Test
  void flushCallsListenersInOrderDespiteFailingListener() throws IOException {
    List<String> calls = new ArrayList<>();
    recorder.addListener(
        new RecorderListener() {
          @Override
          public void onFlush(FlushContext recording, FlushReason reason) {
            throw new IllegalStateException("injected");
          }
        });
    recorder.addListener(
        new RecorderListener() {
          @Override
          public void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
            calls.add("snapshot");
          }

          @Override
          public void onFlush(FlushContext recording, FlushReason reason) {
            calls.add("flush " + reason);
            recording.getSink().putProperties(Map.of(PropertyKeys.QUEUE, "etl"));
          }

          @Override
          public boolean writeText(String text, ProfileFiles files) {
            calls.add("text");
            return true;
          }

          @Override
          public void afterFlush(Profile profile, FlushReason reason) {
            calls.add("after " + profile.getProperty(PropertyKeys.QUEUE));
          }
        });
    int previousErrorCount = AgentLog.getErrorCount();
    session.flush(0, FlushReason.REQUESTED, null);

    assertThat(calls).containsExactly("snapshot", "flush REQUESTED", "text", "after etl");
    assertThat(readProfile().getProperty(PropertyKeys.ERRORS))
        .isEqualTo(Integer.toString(previousErrorCount + 1));
    assertThat(directory.resolve("profile.out")).doesNotExist();
  }

  @Test
  void periodicFlushWritesTextWhenAgeHasQuadrupledOrAfterFiveMinutes() throws IOException {
    List<Integer> writtenAtSeconds = new ArrayList<>();
    for (int ageSeconds : new int[] {4, 15, 16, 63, 200, 499, 500}) {
      session.flush(TimeUnit.SECONDS.toNanos(ageSeconds), FlushReason.PERIODIC, null);
      if (Files.deleteIfExists(directory.resolve("profile.out"))) {
        writtenAtSeconds.add(ageSeconds);
      }
    }
    assertThat(writtenAtSeconds).containsExactly(4, 16, 200, 500);
  }

  @Test
  void footerSaysHowToGetTheReport() {
    assertThat(flushAndGetText()).content().contains("taskprof.jar report '" + directory + "'");
    recorder.setProperty(PropertyKeys.APPLICATION_ID, "application_1_0002");
    assertThat(flushAndGetText()).content().contains("yarn logs -applicationId application_1_0002");
    recorder.markIncludedInJobReport();
    assertThat(flushAndGetText())
        .content()
        .endsWith("report.txt, in the logs of the application master or driver.\n");
  }

  private Path flushAndGetText() {
    session.flush(0, FlushReason.REQUESTED, null);
    return directory.resolve("profile.out");
  }

  private Profile readProfile() throws IOException {
    try (InputStream in = Files.newInputStream(directory.resolve("profile.jsonl"))) {
      return ProfileFormat.read(in, Assertions::fail);
    }
  }

  private static List<String> formatAttempts(Profile profile) {
    return profile.attempts.stream()
        .map(attempt -> attempt.stage + " " + attempt.outcome.name())
        .toList();
  }
}
