package io.taskprof.it.safety;

import static io.taskprof.it.safety.AgentProcess.AWAIT_JFR;
import static io.taskprof.it.safety.AgentProcess.COMPUTE;
import static io.taskprof.it.safety.AgentProcess.PAUSE;
import static io.taskprof.it.safety.AgentProcess.awaitProfileMatch;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Polling;
import io.taskprof.it.output.Profiles;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent's files belong to one JVM and have a bounded size, as does its heap usage. */
class FilesIT {

  @TempDir Path directory;

  @OnEachJdk
  void filesOfRunningJvmAreNotOverwritten(int jdk) throws IOException {
    AgentProcess task =
        new AgentProcess(jdk, directory).options("file=logs/profile.out,level=counters,force=y");
    Path first = directory.resolve("logs/profile.jsonl");
    try (Command.Running running = task.createCommand(PAUSE).start()) {
      Polling.waitUntil(
          "profile.jsonl is not empty",
          () -> first.toFile().length() > 0 || !running.process().isAlive());
      assertThat(task.run().assertExitedNormally().assertWarnings().listFiles())
          .filteredOn(name -> name.matches("logs/profile-\\d+\\.(out|jsonl)"))
          .hasSize(2);
      Files.createFile(directory.resolve("resume"));
      TaskResult firstResult =
          new TaskResult(running.await(Duration.ofMinutes(3)), directory)
              .assertExitedNormally("paused")
              .assertWarnings();
      assertThat(firstResult.readProfile().getProperty(PropertyKeys.PID))
          .isEqualTo(Long.toString(running.process().pid()));
    }
    String firstJvmId = Profiles.read(first).jvmId;
    assertThat(task.run().assertExitedNormally().readProfile().jvmId).isNotEqualTo(firstJvmId);
  }

  /** Too slow to run on every JDK. {@link SoakBenchmark} covers the others. */
  @Test
  void filesAndHeapStayBoundedDuringSoak() throws IOException {
    try (SoakRun soak = SoakRun.start(Jdk.current(), directory, 0)) {
      List<SoakRun.MemoryOverhead> overhead = soak.awaitOverhead();
      assertThat(overhead).hasSize(10).allMatch(row -> row.liveHeap() <= 16);
      Profile profile =
          new TaskResult(soak.profiled().await(Duration.ZERO), directory)
              .assertWarnings()
              .readProfile("profile.jsonl");
      assertThat(profile.attempts.stream().mapToLong(attempt -> attempt.count).sum())
          .isEqualTo(100_000);
      assertThat(profile.diagnostics)
          .anyMatch(message -> message.contains("profile.jsonl reached its size cap"));
      assertThat(Files.size(directory.resolve("profile.jsonl"))).isLessThanOrEqualTo(32 << 20);
    }
  }

  @OnEachJdk
  void filesStayWithinSmallMaxsize(int jdk) throws IOException {
    TaskResult task =
        new AgentProcess(jdk, directory)
            .options("file=logs/profile.out,maxsize=0.1")
            .run(AWAIT_JFR, COMPUTE, awaitProfileMatch("profile.jfr reached its size cap"))
            .assertExitedNormally()
            .assertWarnings();
    TaskResult.assertHasStacks(task.readProfile(), "jfr");
    assertThat(directory.resolve("logs").toFile().listFiles())
        .allMatch(file -> file.length() <= 0.1 * (1 << 20));
  }
}
