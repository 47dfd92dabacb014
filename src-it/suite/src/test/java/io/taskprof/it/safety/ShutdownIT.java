package io.taskprof.it.safety;

import static io.taskprof.it.safety.AgentProcess.AWAIT_FLUSH;
import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static io.taskprof.it.safety.AgentProcess.COMPUTE;
import static io.taskprof.it.safety.AgentProcess.PAUSE;
import static io.taskprof.it.safety.AgentProcess.awaitProfileMatch;
import static io.taskprof.it.safety.TaskResult.assertHasStacks;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.output.Profiles;
import io.taskprof.jobs.safety.FailureScenarios;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * After any kind of JVM exit the profile exists, and has the outcome if the agent can detect it.
 */
class ShutdownIT {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  @TempDir Path directory;

  @OnEachJdk
  void systemExitStatusDeterminesOutcome(int jdk) throws IOException {
    for (int status : new int[] {0, 3}) {
      TaskResult task =
          new AgentProcess(jdk, directory.resolve("exit" + status))
              .options("file=logs/,level=counters")
              .run("exit", status)
              .assertWarnings();
      assertThat(task.result().exitCode()).isEqualTo(status);
      assertThat(task.readProfile().attempts.get(0).outcome)
          .isEqualTo(status == 0 ? Outcome.SUCCEEDED : Outcome.FAILED);
    }
  }

  @OnEachJdk
  void mainThatThrowsWithCustomHandlerFails(int jdk) throws IOException {
    TaskResult task =
        createTask(jdk, FailureScenarios.class).run("custom-handler").assertWarnings();

    assertThat(task.result().exitCode()).isOne();
    // As without the agent: no handler is set, and no frame is added.
    assertThat(task.result().stdout().lines())
        .containsExactly("done", "java.lang.ThreadGroup", "1 frame");
    assertFailedWith(task, "java.lang.IllegalStateException");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void mainClassWithFailingInitializerFails() throws IOException {
    TaskResult task = createTask(25, FailureScenarios.FailingInitializer.class).run();

    assertThat(task.result().exitCode()).isOne();
    assertFailedWith(task, "java.lang.NumberFormatException");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void inheritedMainThatReturnsSucceeds() throws IOException {
    TaskResult task = createTask(25, FailureScenarios.Subclass.class).run().assertWarnings();

    assertThat(task.readProfile().attempts.get(0).outcome).isEqualTo(Outcome.SUCCEEDED);
  }

  /** Stdout is a pipe, so the error that {@code main} throws is the only evidence. */
  @OnEachJdk
  void killAfterOutOfMemoryErrorInMainHasThatCause(int jdk) throws IOException {
    TaskResult task =
        createTask(jdk, FailureScenarios.class)
            .wrapInShell("set -o pipefail; \"$@\" | cat")
            .flags("-Xmx64m", "-XX:OnOutOfMemoryError=kill %p")
            .run("oom-in-main", awaitProfileMatch("\"tick\""));

    assertThat(task.result().exitCode()).isEqualTo(143);
    assertFailedWith(task, "java.lang.OutOfMemoryError");
    assertThat(task.readProfile().attempts.get(0).lastStack.frame)
        .endsWith("FailureScenarios.exceedHeap");
  }

  /** Stdout is a file, as under YARN. */
  @OnEachJdk
  void killAfterOutOfMemoryErrorInAnotherThreadHasThatCause(int jdk) throws IOException {
    TaskResult task =
        createTask(jdk, FailureScenarios.class)
            .flags("-Xmx64m", "-XX:OnOutOfMemoryError=kill %p")
            .run("oom-in-worker", awaitProfileMatch("\"tick\""));

    assertThat(task.result().exitCode()).isEqualTo(143);
    assertFailedWith(task, "java.lang.OutOfMemoryError");
  }

  private AgentProcess createTask(int jdk, Class<?> mainClass) throws IOException {
    return new AgentProcess(jdk, directory)
        .options("file=logs/,level=counters")
        .withMainClass(directory, mainClass.getName());
  }

  private static void assertFailedWith(TaskResult task, String failure) throws IOException {
    TaskAttempt attempt = task.readProfile().attempts.get(0);
    assertThat(attempt.outcome).isEqualTo(Outcome.FAILED);
    assertThat(attempt.failure).isEqualTo(failure);
  }

  @OnEachJdk
  void sigtermIsRecordedDespiteSlowShutdownHook(int jdk) throws Exception {
    try (Command.Running running =
        new AgentProcess(jdk, directory)
            .createCommand("slow-hook", AWAIT_JFR, COMPUTE, PAUSE)
            .start()) {
      running.awaitOutput("paused");
      running.process().destroy();
      TaskResult task = new TaskResult(running.await(TIMEOUT), directory).assertWarnings();
      assertThat(task.result().exitCode()).isEqualTo(143);
      assertThat(task.result().stdout()).isEqualTo("paused\n");
      assertThat(task.readProfile().getProperty(PropertyKeys.END)).isEqualTo("signal");
      assertThat(task.readProfile().attempts.get(0).outcome).isEqualTo(Outcome.KILLED);
      assertHasStacks(task.readProfile(), "jfr");
      assertThat(task.listFiles())
          .containsOnly("logs/profile.out", "logs/profile.jsonl", "logs/profile.jfr");
    }
  }

  /** A halted JVM runs no shutdown hook, so this covers SIGKILL too. */
  @ParameterizedTest(name = "JDK {0}")
  @ValueSource(ints = {8, 11, 17, 25})
  @Execution(ExecutionMode.CONCURRENT)
  void haltKeepsLastStackAndLeavesNoTemporaryFile(int jdk) throws IOException {
    TaskResult task = new AgentProcess(jdk, directory).run(AWAIT_FLUSH, "halt", 7).assertWarnings();
    assertThat(task.result().exitCode()).isEqualTo(7);
    assertThat(task.result().stdout()).isEmpty();
    assertThat(task.listFiles()).allMatch(name -> name.startsWith("logs/"));
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
    TaskAttempt attempt = task.readProfile().attempts.get(0);
    assertThat(attempt.outcome).isEqualTo(Outcome.UNKNOWN);
    assertThat(attempt.lastStack.toString()).contains("Script.main");
    assertThat(Command.taskprof("report", directory.resolve("logs")).readStdout())
        .contains("last recorded frame: ");
  }

  @OnEachJdk
  void outOfMemoryErrorWithFullHeapKeepsCountersAndStacks(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory).flags("-Xmx64m").run(AWAIT_FLUSH, "retain-mb", 100);
    assertThat(task.result().exitCode()).isEqualTo(1);
    assertThat(task.result().stderr()).contains("OutOfMemoryError");
    assertThat(task.result().stdout()).isEmpty();
    Profile profile = Profiles.read(directory.resolve("logs/profile.jsonl"));
    assertThat(profile.attempts.get(0).outcome).isIn(Outcome.FAILED, Outcome.UNKNOWN);
    assertThat(profile.attempts.get(0).counters.getCpuNanos()).isPositive();
    assertThat(profile.weightedStacks).isNotEmpty();
  }

  static Stream<Arguments> generateKillSchedule() {
    Random random = new Random(4);
    // The first three kills occur after 80 s, when the flush interval has reached its maximum.
    return IntStream.range(0, 53)
        .mapToObj(i ->
            Arguments.of(
                new int[] {8, 17, 25}[i % 3],
                random.nextInt(9_000) + (i < 3 ? 80_000 : 0),
                random.nextBoolean()));
  }

  @ParameterizedTest(name = "JDK {0} after {1} ms, SIGTERM first: {2}")
  @MethodSource("generateKillSchedule")
  @Execution(ExecutionMode.CONCURRENT)
  void killLosesAtMostOneFlushInterval(int jdk, int afterMillis, boolean termFirst)
      throws Exception {
    long killMillis;
    RunQueueMonitor runQueue;
    try (Command.Running running =
        new AgentProcess(jdk, directory)
            .createCommand(awaitProfileMatch("\"tick\""), PAUSE)
            .start()) {
      running.awaitOutput("paused");
      runQueue = new RunQueueMonitor(running.process());
      runQueue.sampleFor(afterMillis);
      killMillis = System.currentTimeMillis();
      if (termFirst) {
        running.process().destroy();
        running.process().waitFor(250, TimeUnit.MILLISECONDS);
      }
      running.process().destroyForcibly();
      Command.Result result = running.await(TIMEOUT);
      assertThat(result.stdout() + result.stderr()).isEqualTo("paused\n");
    }
    Profile profile =
        Profiles.read(
            directory.resolve("logs/profile.jsonl"),
            warning -> assertThat(warning).contains("(line "));
    Profiles.requireNoErrors(profile);
    assertThat(profile.attempts)
        .singleElement()
        .matches(attempt ->
            attempt.outcome == Outcome.UNKNOWN || (termFirst && attempt.outcome == Outcome.KILLED));
    boolean isLate = afterMillis >= 60_000;
    long lastStackMillis =
        profile.weightedStacks.stream()
            .mapToLong(weights -> weights.endMillis)
            .max()
            .orElse(profile.startMillis);
    assertLossAtMost("counters", 2_000, profile.getLastSnapshot().timeMillis, killMillis, runQueue);
    assertLossAtMost("stacks", isLate ? 30_000 : 5_000, lastStackMillis, killMillis, runQueue);
    // profile.out is complete, or absent if the kill precedes the first flush.
    assertThat(directory.resolve("logs/profile.out"))
        .satisfiesAnyOf(
            file -> assertThat(file).content().startsWith("JAVA PROFILE").endsWith("logs'\n"),
            file -> {
              assertThat(file).doesNotExist();
              assertThat(isLate).isFalse();
            });
  }

  /**
   * Asserts that at most {@code limitMillis} passed between {@code lastRecordMillis} and {@code
   * killMillis}. The run-queue wait of one thread within that interval does not count, because the
   * agent cannot write while it is not scheduled.
   */
  private static void assertLossAtMost(
      String recordType,
      long limitMillis,
      long lastRecordMillis,
      long killMillis,
      RunQueueMonitor runQueue) {
    long lostMillis = killMillis - lastRecordMillis;
    long waitMillis = runQueue.getMaxWaitMillisSince(lastRecordMillis);
    String description =
        "lost %d ms of %s, with %d ms of run-queue wait"
            .formatted(lostMillis, recordType, waitMillis);
    System.out.println(description);
    assertThat(lostMillis - waitMillis).as(description).isLessThanOrEqualTo(limitMillis);
  }
}
