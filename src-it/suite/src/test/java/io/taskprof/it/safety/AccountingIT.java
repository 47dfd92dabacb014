package io.taskprof.it.safety;

import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import io.taskprof.it.output.Profiles;
import io.taskprof.jobs.safety.AccountingScenarios;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Compares an engineless JVM's profile with the program's own clocks and with bash's {@code times}.
 */
class AccountingIT {
  private static final Pattern TIME = Pattern.compile("(\\d+)m(\\d+)[.,](\\d{3})s");

  @TempDir Path directory;

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void lowCpuThreadsAreSampled() throws IOException {
    Profile profile =
        new AgentProcess(25, directory)
            .run(AWAIT_JFR, "low-cpu-threads", "sleep", 4_000)
            .assertExitedNormally()
            .assertWarnings()
            .readProfile();

    assertThat(TaskResult.getStacks(profile, StackMetric.USER))
        .anyMatch(stack -> stack.contains("startLowCpuThreads"));
  }

  @OnEachJdk
  void threadCpuTimesSumToProcessCpuTime(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .wrapInShell("\"$@\" && times")
            .run(AWAIT_JFR, "short-lived-threads", "child-process")
            .assertWarnings();
    List<String> lines = task.result().requireSuccess().stdout().lines().toList();
    long longLivedNanos = Long.parseLong(lines.get(0).substring("longLived ".length()));
    long shortLivedNanos = Long.parseLong(lines.get(1).substring("shortLived ".length()));
    long childNanos = parseTotalNanos(lines.get(2) + lines.get(3));
    long processNanos = parseTotalNanos(lines.get(6)) - childNanos;

    Profile profile = task.readProfile();
    CounterSnapshot lastSnapshot = profile.getLastSnapshot();
    System.out.printf(
        "JDK %d: the profile has %d ns, the OS %d%n",
        jdk, lastSnapshot.process.getCpuNanos(), processNanos);
    assertThat(lastSnapshot.process.getCpuNanos()).isCloseTo(processNanos, withinPercentage(3));
    assertThat(lastSnapshot.children.getCpuNanos()).isCloseTo(childNanos, within(40_000_000L));
    assertThat(lastSnapshot.groups.values().stream().mapToLong(Counters::getCpuNanos).sum())
        .isEqualTo(lastSnapshot.process.getCpuNanos());
    assertThat(profile.threads.stream().mapToLong(thread -> thread.counters.getCpuNanos()).sum())
        .isCloseTo(lastSnapshot.process.getCpuNanos(), withinPercentage(1));
    assertThat(lastSnapshot.groups)
        .containsKeys(ThreadKind.GC, ThreadKind.JIT, ThreadKind.PROFILER);
    assertThat(profile.threads)
        .filteredOn(thread -> thread.name.equals("a [redacted]"))
        .singleElement()
        .satisfies(thread ->
            assertThat(thread.counters.getCpuNanos())
                .isCloseTo(longLivedNanos, withinPercentage(3)));

    long mainNanos =
        profile.threads.stream()
            .filter(thread -> thread.name.equals("main"))
            .mapToLong(thread -> thread.counters.getCpuNanos())
            .sum();
    assertThat(profile.attempts.get(0).outcome).isEqualTo(Outcome.SUCCEEDED);
    assertThat(profile.attempts.get(0).counters.getCpuNanos())
        .isCloseTo(mainNanos + longLivedNanos + shortLivedNanos, withinPercentage(5));

    assertThat(
            RecordingFile.readAllEvents(directory.resolve("logs/profile.jfr")).stream()
                .map(event -> event.getEventType().getName())
                .distinct())
        .contains(
            "taskprof.Attempt",
            "taskprof.ThreadCpu",
            jdk == 25 ? "jdk.CPUTimeSample" : "jdk.ExecutionSample");
  }

  @OnEachJdk
  void cpuIsCountedOnceAfterDescriptorExhaustion(int jdk) throws IOException {
    Command.Result result =
        createTask(jdk)
            .wrapInShell("ulimit -n 256; \"$@\" && times")
            .run("exhaust-descriptors", AgentProcess.AWAIT_FLUSH, "compute", 1_000)
            .result()
            .requireSuccess();

    CounterSnapshot lastSnapshot =
        Profiles.read(directory.resolve("logs/profile.jsonl")).getLastSnapshot();
    assertThat(lastSnapshot.process.getCpuNanos())
        .isCloseTo(
            parseTotalNanos(result.stdout().lines().toList().getLast()), withinPercentage(3));
  }

  /** Short threads, 3 s of SIGSTOP, and 2 s in which an idle thread keeps the JVM alive. */
  @OnEachJdk
  void waitingWithoutEvidenceIsNotIo(int jdk) throws Exception {
    try (Command.Running running =
        createTask(jdk).createCommand("wait-without-io", AWAIT_JFR).start()) {
      running.awaitOutput("computing");
      String script =
          "kill -STOP %1$d; sleep 3; kill -CONT %1$d".formatted(running.process().pid());
      Command.of("sh", "-c", script).run().requireSuccess();
      Files.createFile(directory.resolve("resume"));
      running.await(Duration.ofMinutes(3)).requireSuccess();
    }

    Path logs = directory.resolve("logs");
    JsonNode report = Command.taskprof("report", "--format", "json", logs).readJson();
    assertThat(report.at("/waiting/ioWaitSeconds").doubleValue()).isLessThan(0.5);
    assertThat(report.at("/waiting/unknownWaitSeconds").doubleValue()).isGreaterThan(4);
    assertThat(report.get("findings").findValuesAsText("id")).doesNotContain("io-wait");
    assertThat(logs.resolve("profile.out")).content().containsPattern("unknown\\s+cause");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void durationsIgnoreBackwardStepOfWallClock() throws IOException {
    WallClockRedirector.writeRedirectedClasses(directory.resolve("classes"));
    long startNanos = System.nanoTime();
    Profile profile =
        createTask(25)
            .run("step-clock", AWAIT_JFR)
            .assertExitedNormally()
            .assertWarnings()
            .readProfile();
    long elapsedNanos = System.nanoTime() - startNanos;

    assertThat(profile.attempts.get(0).wallNanos).isBetween(2_000_000_000L, elapsedNanos);
    assertThat(profile.snapshots).map(snapshot -> snapshot.timeMillis).isSorted();
    assertThat(profile.hostSnapshots)
        .map(snapshot -> snapshot.timeMillis)
        .hasSizeGreaterThan(1)
        .isSorted();
    assertThat(profile.weightedStacks)
        .isNotEmpty()
        .allMatch(weights -> weights.startMillis <= weights.endMillis);
  }

  private AgentProcess createTask(int jdk) throws IOException {
    return new AgentProcess(jdk, directory)
        .withMainClass(directory.resolve("classes"), AccountingScenarios.class.getName());
  }

  /** Returns the sum of the durations in the output of bash's {@code times}. */
  private static long parseTotalNanos(String text) {
    return TIME.matcher(text)
            .results()
            .mapToLong(time ->
                60_000 * Long.parseLong(time.group(1))
                    + Long.parseLong(time.group(2) + time.group(3)))
            .sum()
        * 1_000_000;
  }
}
