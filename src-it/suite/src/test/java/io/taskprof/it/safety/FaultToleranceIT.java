package io.taskprof.it.safety;

import static io.taskprof.it.safety.AgentProcess.AWAIT_FLUSH;
import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static io.taskprof.it.safety.AgentProcess.COMPUTE;
import static io.taskprof.it.safety.AgentProcess.awaitProfileMatch;
import static io.taskprof.it.safety.TaskResult.assertHasStacks;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Project;
import io.taskprof.it.output.Profiles;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Under invalid options and faults inside the JVM, the task exits as it would without the agent.
 */
class FaultToleranceIT {

  @TempDir Path directory;

  @OnEachJdk
  void invalidOptionsAreLoggedAndValidOnesApply(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .options(
                ",,levle=full,depth=99999999999999999999,delay=1d,file=logs/profile.out,"
                    + "x".repeat(900))
            .run(AWAIT_JFR, COMPUTE)
            .assertExitedNormally()
            .assertWarnings(
                "unknown option \"levle\" is ignored; did you mean level?",
                "option depth expects an integer from 0 to 1024",
                "option delay expects a number",
                "text without = is ignored");
    assertHasStacks(task.readProfile(), "jfr");
  }

  @OnEachJdk
  void exitDuringJfrStartupLogsNothingAndLeavesOnlyProfile(int jdk) throws IOException {
    for (int millis : new int[] {0, 300, 900}) {
      TaskResult task =
          new AgentProcess(jdk, directory.resolve("after" + millis))
              .options("")
              .run("sleep", millis)
              .assertExitedNormally()
              .assertWarnings();
      assertThat(task.readProfile("profile.jsonl").attempts.get(0).outcome)
          .isEqualTo(Outcome.SUCCEEDED);
      assertThat(task.listFiles())
          .contains("profile.out")
          .isSubsetOf("profile.out", "profile.jsonl", "profile.jfr");
    }
  }

  @Test
  void jfrStartupDoesNotDeoptimizeAllCode() throws IOException {
    new AgentProcess(17, directory)
        .flags("-Xlog:redefine+class+nmethod=debug:file=jvm.log")
        .run(AWAIT_JFR)
        .assertExitedNormally()
        .assertWarnings();
    assertThat(directory.resolve("jvm.log"))
        .content()
        .contains("dependent nmethods")
        .doesNotContain("all nmethods");
  }

  @OnEachJdk
  void manyThreadsDisableParkEventsButKeepParkStacks(int jdk) throws IOException {
    // The last step consists of short sleeps, which the thread's final stack cannot show.
    TaskResult task =
        new AgentProcess(jdk, directory)
            .run("idle-threads", AWAIT_JFR, "sleep", 1_000, "sleep-repeatedly", 100)
            .assertExitedNormally()
            .assertWarnings();
    assertThat(RecordingFile.readAllEvents(directory.resolve("logs/profile.jfr")))
        .filteredOn(event -> event.getEventType().getName().equals("jdk.ThreadSleep"))
        .hasSizeLessThan(50);
    assertThat(TaskResult.getStacks(task.readProfile(), StackMetric.PARK))
        .anyMatch(stack -> stack.contains("Script.sleepRepeatedly"));
    assertThat(task.readProfile().getProperty(PropertyKeys.SAMPLER)).isEqualTo("jfr");
  }

  @OnEachJdk
  void missingHookTargetFallsBackToImplicitAttempt(int jdk) throws IOException {
    Path source = directory.resolve("YarnChild.java");
    Files.writeString(
        source,
        """
        package org.apache.hadoop.mapred;
        class MapTask {
          void execute(String[] steps) throws Exception { io.taskprof.jobs.safety.Script.main(steps); }
        }
        public class YarnChild {
          public static void main(String[] steps) throws Exception { new MapTask().execute(steps); }
        }
        """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "--release=8",
                    "-Xlint:-options",
                    "-cp",
                    Project.JOBS_JAR.toString(),
                    "-d",
                    directory.toString(),
                    source.toString()))
        .isZero();
    Profile profile =
        new AgentProcess(jdk, directory)
            .withMainClass(directory, "org.apache.hadoop.mapred.YarnChild")
            .run(AWAIT_JFR, COMPUTE)
            .assertExitedNormally()
            .assertWarnings("this engine version has no org.apache.hadoop.mapred.MapTask.run")
            .readProfile();
    assertThat(profile.attempts)
        .singleElement()
        .matches(attempt -> attempt.outcome == Outcome.SUCCEEDED);
    assertHasStacks(profile, "jfr");
  }

  @OnEachJdk
  void nearlyFullHeapCausesNoOutOfMemoryError(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .flags("-Xmx128m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError")
            .run(AWAIT_JFR, "retain-mb", 112, awaitProfileMatch("nearly full"))
            .assertExitedNormally()
            .assertWarnings("the heap is nearly full");
    assertThat(task.readProfile().attempts.get(0).outcome).isEqualTo(Outcome.SUCCEEDED);
  }

  @OnEachJdk
  void recordingContinuesAfterHeapExhaustion(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .flags("-Xmx64m", "-XX:+UseSerialGC")
            .run(AWAIT_FLUSH, "exhaust-heap", 2_000, COMPUTE);
    assertThat(task.result().requireSuccess().stdout()).endsWith("done\n");
    Profile profile = Profiles.read(directory.resolve("logs/profile.jsonl"));
    assertThat(profile.attempts.get(0).outcome).isEqualTo(Outcome.SUCCEEDED);
    assertThat(profile.diagnostics).noneMatch(message -> message.startsWith("error while"));
  }

  @OnEachJdk
  void samplingContinuesWhenAllThreadsAreInterrupted(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .run(AWAIT_JFR, "interrupt-all", COMPUTE)
            .assertExitedNormally();
    assertHasStacks(task.readProfile(), "jfr");
    assertThat(task.result().stderr()).isEmpty();
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void virtualThreadsAreSampled() throws IOException {
    Profile profile =
        new AgentProcess(25, directory)
            .run(AWAIT_JFR, "virtual-threads", COMPUTE)
            .assertExitedNormally()
            .assertWarnings()
            .readProfile();

    assertHasStacks(profile, "jfr");
    assertThat(TaskResult.getStacks(profile, StackMetric.USER))
        .anyMatch(stack -> stack.contains("runVirtualThreads") && stack.endsWith("Script.compute"));
  }

  @Test
  void manyVirtualThreadsFitASmallHeap() throws IOException {
    Profile profile =
        new AgentProcess(25, directory)
            .flags("-Xmx48m", "-XX:+ExitOnOutOfMemoryError")
            .withMainClass(
                Project.ROOT.resolve("src-it/suite/target/test-classes"),
                ManyVirtualThreads.class.getName())
            .run(AWAIT_JFR)
            .assertExitedNormally()
            .assertWarnings()
            .readProfile();

    assertThat(TaskResult.getStacks(profile, StackMetric.USER))
        .anyMatch(stack -> stack.contains("ManyVirtualThreads.compute"));
  }
}
