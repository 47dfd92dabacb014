package io.taskprof.it.overhead;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** One JVM under one {@link ProfilerConfig}. */
final class BenchmarkRun implements AutoCloseable {
  /**
   * @param result the number that the program printed
   * @param taskSeconds the CPU time of the workload's threads
   * @param cpuSeconds the CPU time of the process, from bash's {@code times}
   */
  record Cost(long result, double taskSeconds, double cpuSeconds) {}

  private static final Pattern RESULT = Pattern.compile("RESULT (\\d+) (\\d+)");
  private static final Pattern TIMES = Pattern.compile("(\\d+)m([\\d.]+)s (\\d+)m([\\d.]+)s\\s*$");

  final long startNanos;
  private final Command.Running running;

  /**
   * @param prefix the arguments that precede {@code java}
   */
  BenchmarkRun(
      List<Object> prefix, Jdk jdk, ProfilerConfig config, Class<?> mainClass, Object... arguments)
      throws IOException {
    Path directory =
        Files.createTempDirectory(
            Files.createDirectories(Project.ROOT.resolve("target/overhead")), config + "-");
    Command command =
        Command.of(
                "bash",
                "-c",
                "\"$@\" && times",
                "bash",
                prefix,
                jdk.java(),
                config.getFlags(directory))
            .with("-cp", Project.JOBS_JAR, mainClass.getName())
            .with(arguments)
            .env("LC_ALL", "C");
    startNanos = System.nanoTime();
    running = command.start();
  }

  Cost await() {
    String stdout = running.await(Duration.ofHours(1)).requireSuccess().stdout();
    var result = RESULT.matcher(stdout).results().findFirst().orElseThrow();
    var times = TIMES.matcher(stdout).results().findFirst().orElseThrow();
    double seconds = 0;
    for (int group : new int[] {1, 3}) {
      seconds +=
          60 * Double.parseDouble(times.group(group)) + Double.parseDouble(times.group(group + 1));
    }
    return new Cost(
        Long.parseLong(result.group(1)), Long.parseLong(result.group(2)) / 1e9, seconds);
  }

  /** Returns the cumulative CPU time of the live threads of taskprof and JFR. */
  double readProfilerCpuSeconds() throws IOException {
    long pid = running.process().children().findFirst().orElseThrow().pid();
    double seconds = 0;
    for (File thread : new File("/proc/" + pid + "/task").listFiles()) {
      if (Files.readString(thread.toPath().resolve("comm")).matches("(?s)(taskprof-|JFR ).*")) {
        seconds +=
            Long.parseLong(Files.readString(thread.toPath().resolve("schedstat")).split(" ", -1)[0])
                / 1e9;
      }
    }
    return seconds;
  }

  @Override
  public void close() {
    running.close();
  }
}
