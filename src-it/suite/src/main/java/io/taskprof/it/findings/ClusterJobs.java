package io.taskprof.it.findings;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.CpuQuota;
import io.taskprof.it.launch.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Jobs whose problem is in their hosts or in the distribution of their work. Each attempt is a JVM
 * without an engine, and each method is a {@link RemedyExperiment.Job}.
 */
final class ClusterJobs {
  private static final String CHECKSUM = "Job14Checksum";

  private ClusterJobs() {}

  /** Without the remedy, another process uses the job's core. */
  static Path runOnSharedCore(boolean sick, Path logs) throws IOException {
    List<String> taskset = List.of("taskset", "-c", getFirstAllowedCore());
    Command otherProcess = Command.of(taskset, "sh", "-c", sick ? "while :; do :; done" : ":");
    try (Command.Running _ = otherProcess.start()) {
      Command.of(taskset, createCommandLine(logs, "node", CHECKSUM, 60)).readStdout();
    }
    return logs;
  }

  static String getFirstAllowedCore() throws IOException {
    return Files.readString(Path.of("/proc/self/status"))
        .replaceAll("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1");
  }

  static Path runWithCpuQuota(boolean sick, Path logs) throws IOException {
    TestAssumptions.require(CpuQuota.isSupported(), "root and cgroup v1");
    CpuQuota.runWithQuota(sick ? 0.5 : 2, createCommandLine(logs, "node", CHECKSUM, 60));
    return logs;
  }

  /** The remedy splits the one large input into four of the normal size. */
  static Path runSkewedInputs(boolean sick, Path logs) {
    return runOnePerHost(
        logs, CHECKSUM, sick ? List.of(20, 20, 20, 80) : Collections.nCopies(7, 20));
  }

  static Path runWithHangingRequest(boolean sick, Path logs) {
    return runOnePerHost(logs, "Job15Retries", createArgumentsWithOneSick(sick));
  }

  static Path runWithSlowHost(boolean sick, Path logs) {
    return runOnePerHost(logs, "Job07Timestamps", createArgumentsWithOneSick(sick));
  }

  /** Without the remedy, the first attempt fails and is retried. */
  static Path runWithBadRecord(boolean sick, Path logs) {
    if (sick) {
      Command.of(createCommandLine(logs, "node-1", "Job13BadRecord", "sick")).run();
    }
    return runOnePerHost(logs, "Job13BadRecord", List.of("healthy"));
  }

  /** The remedy processes all files in one JVM. */
  static Path runSmallFiles(boolean sick, Path logs) {
    int fileCount = 6;
    return runOnePerHost(
        logs,
        "Job16OneSmallFile",
        sick ? Collections.nCopies(fileCount, "sick") : List.of("healthy"),
        "-Dfiles=" + fileCount);
  }

  /** Two hosts work concurrently. They have 7 and 1 attempts, or with the remedy 4 each. */
  static Path runUnevenHosts(boolean sick, Path logs) {
    CompletableFuture<Void> secondHost =
        CompletableFuture.runAsync(
            () -> runInSequence(logs, "node-1", sick ? 1 : 4), Thread::startVirtualThread);
    runInSequence(logs, "node-0", sick ? 7 : 4);
    secondHost.join();
    return logs;
  }

  private static void runInSequence(Path logs, String host, int attemptCount) {
    for (int index = 0; index < attemptCount; index++) {
      Command.of(createCommandLine(logs.resolve("attempt-" + index), host, CHECKSUM, 20))
          .readStdout();
    }
  }

  private static List<String> createArgumentsWithOneSick(boolean sick) {
    return List.of("healthy", "healthy", "healthy", sick ? "sick" : "healthy");
  }

  /** Runs one JVM for each of {@code arguments}, one at a time. */
  private static Path runOnePerHost(
      Path logs, String example, List<?> arguments, String... jvmFlags) {
    for (int index = 0; index < arguments.size(); index++) {
      Command.of(createCommandLine(logs, "node-" + index, example, arguments.get(index), jvmFlags))
          .readStdout();
    }
    return logs;
  }

  private static List<Object> createCommandLine(
      Path logs, String host, String example, Object argument, String... jvmFlags) {
    return new ExampleJvm(Jdk.current(), logs, host, "level=counters")
        .createCommandLine(List.of(jvmFlags), example, argument);
  }
}
