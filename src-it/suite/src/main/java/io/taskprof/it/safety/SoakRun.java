package io.taskprof.it.safety;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.safety.AgentSoakJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** {@link AgentSoakJob}, running concurrently with and without the agent. */
record SoakRun(Command.Running baseline, Command.Running profiled) implements AutoCloseable {
  /**
   * The memory that the agent adds, in MB. The heap is pre-touched, so {@code residentBeyondHeap}
   * excludes it.
   */
  record MemoryOverhead(double liveHeap, double residentBeyondHeap) {}

  static SoakRun start(Jdk jdk, Path directory, int seconds) {
    List<Object> program =
        List.of(
            "-Xms96m",
            "-Xmx96m",
            "-XX:+AlwaysPreTouch",
            "-XX:+UseParallelGC",
            "-cp",
            Project.JOBS_JAR,
            AgentSoakJob.class.getName(),
            seconds);
    return new SoakRun(
        jdk.java(program).start(),
        jdk.java("-javaagent:" + Project.JAR, program).in(directory).start());
  }

  /** Waits for both JVMs to exit, and returns the overhead after each tenth of the run. */
  List<MemoryOverhead> awaitOverhead() {
    List<long[]> baselineSnapshots = awaitMemorySnapshots(baseline);
    List<long[]> profiledSnapshots = awaitMemorySnapshots(profiled);
    return IntStream.range(0, profiledSnapshots.size())
        .mapToObj(i ->
            new MemoryOverhead(
                (profiledSnapshots.get(i)[0] - baselineSnapshots.get(i)[0]) / 1048576.0,
                (profiledSnapshots.get(i)[1] - baselineSnapshots.get(i)[1]) / 1048576.0))
        .toList();
  }

  private static List<long[]> awaitMemorySnapshots(Command.Running program) {
    return program
        .await(Duration.ofMinutes(10))
        .requireSuccess()
        .stdout()
        .lines()
        .map(line -> Arrays.stream(line.split(" ", -1)).mapToLong(Long::parseLong).toArray())
        .toList();
  }

  @Override
  public void close() {
    baseline.close();
    profiled.close();
  }
}
