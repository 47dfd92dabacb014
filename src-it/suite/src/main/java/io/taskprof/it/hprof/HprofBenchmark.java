package io.taskprof.it.hprof;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.hprof.SmallMethodWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Measures the process CPU time with and without an option string, on each workload of {@code
 * SmallMethodWorkload}. The two JVMs of a pair run concurrently, so that load on the machine
 * affects both. The fixed overhead is the CPU time that the options add to a run of 1/20 of the
 * length, minus that run's proportional overhead.
 *
 * <p>Usage: {@code HprofBenchmark JDK taskprof|hprof OPTIONS PAIRS [SECONDS]}. SECONDS defaults to
 * 30. The original hprof requires JDK 8, and SECONDS of about 0.1, or it runs for hours.
 */
public final class HprofBenchmark {
  private record Workload(String name, String thread, int roundsPerSecond) {}

  private record Pair(double baseline, double profiled) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload("count", "main", 240),
          new Workload("count", "worker", 240),
          new Workload("sort", "worker", 150),
          new Workload("getters", "worker", 6_600));
  private static final int SHORT_RUN_DIVISOR = 20;

  private final Jdk jdk;
  private final String agent;
  private final int pairCount;
  private final Path directory;

  private HprofBenchmark(String[] args) throws IOException {
    jdk = TestAssumptions.requireJdk(Integer.parseInt(args[0]));
    agent =
        (args[1].equals("hprof") ? "-agentlib:hprof=" : "-javaagent:" + Project.JAR + "=")
            + args[2];
    pairCount = Integer.parseInt(args[3]);
    directory = Files.createTempDirectory(Project.ROOT.resolve("src-it/suite/target"), "hprof");
  }

  public static void main(String[] args) throws IOException {
    HprofBenchmark benchmark = new HprofBenchmark(args);
    double seconds = args.length > 4 ? Double.parseDouble(args[4]) : 30;
    System.out.println("workload  thread baseline  profiled   total    fixed  steady");
    for (Workload workload : WORKLOADS) {
      Pair longRun = benchmark.measureMedianPair(workload, seconds);
      Pair shortRun = benchmark.measureMedianPair(workload, seconds / SHORT_RUN_DIVISOR);
      double steady =
          (longRun.profiled - shortRun.profiled) / (longRun.baseline - shortRun.baseline);
      System.out.printf(
          Locale.ROOT,
          "%-9s %-6s %6.2f s  %6.2f s  %5.2fx  %5.2f s  %5.2fx%n",
          workload.name,
          workload.thread,
          longRun.baseline,
          longRun.profiled,
          longRun.profiled / longRun.baseline,
          shortRun.profiled - steady * shortRun.baseline,
          steady);
    }
  }

  private Pair measureMedianPair(Workload workload, double seconds) {
    List<Object> program =
        List.of(
            "-Xmx256m",
            "-cp",
            Project.JOBS_JAR,
            SmallMethodWorkload.class.getName(),
            workload.name,
            Math.round(seconds * workload.roundsPerSecond),
            workload.thread);
    Pair[] pairs = new Pair[pairCount];
    for (int i = 0; i < pairCount; i++) {
      try (Command.Running baseline = startTimed(program);
          Command.Running profiled = startTimed(agent, program)) {
        pairs[i] = new Pair(awaitCpuSeconds(baseline), awaitCpuSeconds(profiled));
      }
    }
    Arrays.sort(pairs, Comparator.comparingDouble(pair -> pair.profiled / pair.baseline));
    return pairs[pairCount / 2];
  }

  private Command.Running startTimed(Object... arguments) {
    return Command.of("bash", "-c", "TIMEFORMAT='%U %S'; time \"$@\" 2>&1", "bash", jdk.java())
        .with(arguments)
        .env("LC_ALL", "C")
        .in(directory)
        .start();
  }

  private static double awaitCpuSeconds(Command.Running jvm) {
    String times = jvm.await(Duration.ofHours(1)).requireSuccess().stderr().trim();
    return Arrays.stream(times.split(" ", -1)).mapToDouble(Double::parseDouble).sum();
  }
}
