package io.taskprof.it.safety;

import static io.taskprof.it.safety.AgentProcess.AWAIT_FALLBACK;
import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static io.taskprof.it.safety.AgentProcess.AWAIT_THREAD_DUMPS;
import static io.taskprof.it.safety.AgentProcess.COMPUTE;
import static io.taskprof.it.safety.AgentProcess.COMPUTE_LONG;
import static io.taskprof.it.safety.TaskResult.assertHasStacks;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.AsyncProfiler;
import io.taskprof.it.launch.Project;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent coexists with the application's JFR recordings, async-profiler and a second agent. */
class CoexistenceIT {

  @TempDir Path directory;

  @OnEachJdk
  void recordingStartedByFlagIsNotModified(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .flags("-XX:StartFlightRecording=filename=application.jfr")
            .run(AWAIT_THREAD_DUMPS, COMPUTE_LONG)
            .assertWarnings("a JFR recording of its own");
    assertThat(task.result().requireSuccess().stdout()).endsWith("done\n");
    assertHasStacks(task.readProfile(), "thread-dumps");
    assertThat(RecordingFile.readAllEvents(directory.resolve("application.jfr")))
        .isNotEmpty()
        .noneMatch(event -> event.getEventType().getName().startsWith("taskprof"));
  }

  /** The agent defers parts of JFR's initialisation, which the task's recording then needs. */
  @ParameterizedTest(name = "JDK {0}")
  @ValueSource(ints = {8, 11, 17, 21, 25})
  @Execution(ExecutionMode.CONCURRENT)
  void laterRecordingOfTheTaskIsComplete(int jdk) throws IOException {
    new AgentProcess(jdk, directory)
        .run(AWAIT_JFR, "record-briefly", "application.jfr")
        .assertExitedNormally()
        .assertWarnings("a JFR recording of its own");
    List<RecordedEvent> events = RecordingFile.readAllEvents(directory.resolve("application.jfr"));
    assertThat(events)
        .anyMatch(
            event -> event.hasField("path") && "channel-output".equals(event.getString("path")));
    assertThat(events)
        .filteredOn(event -> event.getEventType().getName().equals("jdk.DirectBufferStatistics"))
        .hasSize(jdk < 17 ? 0 : 1);
  }

  @OnEachJdk
  void stoppedRecordingFallsBackToThreadDumps(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .run(AWAIT_JFR, "stop-recordings", AWAIT_FALLBACK, COMPUTE_LONG)
            .assertExitedNormally()
            .assertWarnings("the JFR recording named taskprof was stopped");

    assertHasStacks(task.readProfile(), "thread-dumps");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void asyncProfilerKeepsSigprof() throws IOException {
    Profile profile =
        new AgentProcess(25, directory)
            .flags(AsyncProfiler.createFlag("event=itimer,loglevel=warn,collapsed,file=async.txt"))
            .run(AWAIT_JFR, COMPUTE)
            .assertExitedNormally()
            .assertWarnings()
            .readProfile();
    assertHasStacks(profile, "jfr");
    assertThat(profile.getProperty(PropertyKeys.SAMPLER)).isEqualTo("jfr");
    assertThat(profile.diagnostics)
        .anyMatch(message -> message.contains("another profiler uses SIGPROF"));
    assertThat(directory.resolve("async.txt")).content().contains("Script.compute");
  }

  @OnEachJdk
  void secondAgentSharesRecorderAndOverridesOptions(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .options("level=counters,file=logs/first.out,host=first,depth=7")
            .flags("-javaagent:" + Project.JAR + "=level=full,file=logs/profile.out,host=second")
            .run(AWAIT_JFR, COMPUTE)
            .assertExitedNormally()
            .assertWarnings();
    assertThat(task.listFiles())
        .containsOnly("logs/profile.out", "logs/profile.jsonl", "logs/profile.jfr");
    assertThat(task.readProfile().properties)
        .containsEntry(PropertyKeys.HOST, "second")
        .containsEntry(PropertyKeys.OPTION_PREFIX + "depth", "7");
    assertHasStacks(task.readProfile(), "jfr");
  }
}
