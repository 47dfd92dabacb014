package io.taskprof.it.safety;

import static io.taskprof.it.safety.AgentProcess.AWAIT_FLUSH;
import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static io.taskprof.it.safety.AgentProcess.AWAIT_THREAD_DUMPS;
import static io.taskprof.it.safety.AgentProcess.COMPUTE;
import static io.taskprof.it.safety.AgentProcess.COMPUTE_LONG;
import static io.taskprof.it.safety.AgentProcess.awaitProfileMatch;
import static io.taskprof.it.safety.TaskResult.assertHasStacks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.it.launch.Command;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Without JFR, a JDK module, /proc or permissions, the task exits as it would without the agent.
 */
class RestrictedJvmIT {

  @TempDir Path directory;

  @OnEachJdk
  void missingJfrFallsBackToThreadDumps(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .flags(
                jdk == 8
                    ? "-XX:-FlightRecorder"
                    : "--limit-modules=java.instrument,java.management,java.logging")
            .run(AWAIT_THREAD_DUMPS, COMPUTE_LONG)
            .assertExitedNormally()
            .assertWarnings("this JVM has no JFR");
    assertHasStacks(task.readProfile(), "thread-dumps");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void recordsCountersWithoutManagementModule() throws IOException {
    TaskResult task =
        new AgentProcess(directory)
            .flags("--limit-modules=java.instrument,java.logging")
            .run(awaitProfileMatch("lacks"), COMPUTE)
            .assertExitedNormally()
            .assertWarnings("lacks the module java.management");
    assertThat(task.readProfile().attempts.get(0).counters.getCpuNanos()).isPositive();
  }

  @OnEachJdk
  void recordsCpuAndStacksWithoutProcfs(int jdk) throws IOException {
    // The JVM logs its own warnings on stdout.
    TaskResult task =
        new AgentProcess(jdk, directory)
            .withoutProc()
            .flags(jdk == 8 ? "-XX:-PrintWarnings" : "-Xlog:disable")
            .run(AWAIT_JFR, COMPUTE)
            .assertExitedNormally()
            .assertWarnings("/proc cannot be read");
    assertHasStacks(task.readProfile(), "jfr");
    assertThat(task.readProfile().attempts.get(0).counters.getCpuNanos()).isPositive();
  }

  @OnEachJdk
  void splitsUserAndSystemTimeWithoutThreadSelf(int jdk) throws IOException {
    Profile profile =
        new AgentProcess(jdk, directory)
            .withoutThreadSelf()
            .run(AWAIT_JFR, "attempts")
            .assertExitedNormally()
            .assertWarnings()
            .readProfile();
    assertThat(profile.attempts).hasSize(3);
    for (TaskAttempt attempt : profile.attempts) {
      double systemFraction =
          attempt.counters.getSystemNanos() / (double) attempt.counters.getCpuNanos();
      assertThat(attempt.counters.getCpuNanos()).isBetween(1_900_000_000L, 2_100_000_000L);
      assertThat(systemFraction)
          .as(attempt.id)
          .isCloseTo(attempt.id.startsWith("system") ? 1 : 0, within(0.15));
    }
  }

  @OnEachJdk
  void smallMetaspacePreventsJfrFromStarting(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .flags("-XX:MaxMetaspaceSize=10m", "-XX:+ExitOnOutOfMemoryError", "-verbose:gc")
            .run(AWAIT_THREAD_DUMPS, "wait-until", "logs/profile.out", "")
            .assertWarnings("the metaspace limit");
    assertThat(task.result().requireSuccess().stdout())
        .contains("done\n")
        .doesNotContain("Metadata GC");
    assertThat(task.readProfile().getProperty(PropertyKeys.SAMPLER)).isEqualTo("thread-dumps");
  }

  /** JDK 24 removed the security manager. */
  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void securityManagerLogsOneWarning() throws IOException {
    new AgentProcess(8, directory)
        .flags("-Djava.security.manager")
        .run(COMPUTE)
        .assertExitedNormally()
        .assertWarnings("a security manager forbids");
    Command.Result later =
        new AgentProcess(17, directory)
            .run(AWAIT_FLUSH, "install-security-manager", "sleep", 1_500)
            .assertExitedNormally()
            .result();
    assertThat(later.stderr())
        .containsOnlyOnce("taskprof: ")
        .contains("a security manager forbids");
  }
}
