package io.taskprof.it.overhead;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Jdk;
import io.taskprof.jobs.overhead.BusyWorkload;
import io.taskprof.jobs.overhead.IdleWorkload;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * Compares each configuration with an unprofiled JVM, and prints the median and range of the pairs.
 */
@CommandLine.Command(name = "overhead", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class OverheadBenchmark implements Callable<Integer> {
  private static final int WARM_UP_SECONDS = 62;

  @Option(names = "--jdk", defaultValue = "17")
  int version;

  @Option(names = "--setups", split = ",", defaultValue = "full,counters,delayed,jfr,async,hprof")
  List<ProfilerConfig> configs;

  @Option(
      names = "--workloads",
      split = ",",
      defaultValue = "idle,cpu,allocation,io,threads,maps,mapreduce,spark")
  List<String> workloads;

  @Option(names = "--idle-pairs", defaultValue = "15")
  int idlePairs;

  @Option(names = "--busy-pairs", defaultValue = "4")
  int busyPairs;

  @Option(names = "--seconds", defaultValue = "120", description = "of each busy run")
  int seconds;

  @Option(names = "--scale", defaultValue = "1", description = "of the jobs' input")
  double scale;

  private BenchmarkResults results = new BenchmarkResults();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new OverheadBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Jdk jdk = TestAssumptions.requireJdk(version);
    List<ProfilerConfig> supportedConfigs =
        configs.stream().filter(config -> config != ProfilerConfig.HPROF || version == 8).toList();
    System.out.println(BenchmarkResults.HEADER);
    for (String workload : workloads) {
      results = new BenchmarkResults();
      switch (workload) {
        case "idle" -> {
          for (int pair = 0; pair < idlePairs; pair++) {
            compareIdleJvms(jdk, supportedConfigs);
          }
        }
        case "maps", "mapreduce", "spark" -> {
          try (YarnJobOverhead jobs = new YarnJobOverhead(scale)) {
            for (int pair = 0; pair < busyPairs; pair++) {
              if (workload.equals("maps")) {
                jobs.compareMaps(pair, results);
              } else {
                jobs.compareJobs(workload, pair, results);
              }
            }
          }
        }
        case "cpu", "allocation", "io", "threads" -> {
          for (int pair = 0; pair < busyPairs; pair++) {
            for (ProfilerConfig config : supportedConfigs) {
              compareBusyJvms(jdk, config, workload, pair % 2);
            }
          }
        }
        default -> throw new IllegalArgumentException("unknown workload: " + workload);
      }
      results.print(workload);
    }
    return 0;
  }

  /** Measures the fixed overhead, in a JVM that only sleeps until JFR has started. */
  private void compareIdleJvms(Jdk jdk, List<ProfilerConfig> supportedConfigs) throws IOException {
    double[] baseline = measureIdleJvm(jdk, ProfilerConfig.NONE, 0);
    for (ProfilerConfig config : supportedConfigs) {
      double[] profiled = measureIdleJvm(jdk, config, 1500);
      results.add(config, "added before main, ms", profiled[0] - baseline[0]);
      results.add(config, "added CPU, ms", profiled[1] - baseline[1]);
    }
  }

  private static double[] measureIdleJvm(Jdk jdk, ProfilerConfig config, int millis)
      throws IOException {
    try (BenchmarkRun run = new BenchmarkRun(List.of(), jdk, config, IdleWorkload.class, millis)) {
      BenchmarkRun.Cost cost = run.await();
      return new double[] {(cost.result() - run.startNanos) / 1e6, 1000 * cost.cpuSeconds()};
    }
  }

  /**
   * Runs the two JVMs concurrently, each pinned to one core. Load on the machine then affects both,
   * and the profiler's threads compete with the task, as on a saturated cluster.
   */
  private void compareBusyJvms(Jdk jdk, ProfilerConfig config, String workload, int core)
      throws Exception {
    try (BenchmarkRun baseline =
            new BenchmarkRun(
                List.of("taskset", "-c", core),
                jdk,
                ProfilerConfig.NONE,
                BusyWorkload.class,
                workload,
                seconds);
        BenchmarkRun profiled =
            new BenchmarkRun(
                List.of("taskset", "-c", 1 - core),
                jdk,
                config,
                BusyWorkload.class,
                workload,
                seconds)) {
      int steadySeconds = seconds - WARM_UP_SECONDS - 2;
      if (steadySeconds >= 30 && config != ProfilerConfig.ASYNC && config != ProfilerConfig.HPROF) {
        Thread.sleep(1000L * WARM_UP_SECONDS);
        double before = profiled.readProfilerCpuSeconds();
        Thread.sleep(1000L * steadySeconds);
        results.add(
            config,
            "profiler threads after the first minute, % of a core",
            100 * (profiled.readProfilerCpuSeconds() - before) / steadySeconds);
      }
      BenchmarkRun.Cost baselineCost = baseline.await();
      BenchmarkRun.Cost profiledCost = profiled.await();
      results.addPercentIncrease(
          config,
          "added to the task threads' CPU per unit of work",
          baselineCost.taskSeconds() / baselineCost.result(),
          profiledCost.taskSeconds() / profiledCost.result());
      results.addPercentIncrease(
          config,
          "added by all other threads",
          baselineCost.cpuSeconds() / baselineCost.taskSeconds(),
          profiledCost.cpuSeconds() / profiledCost.taskSeconds());
    }
  }
}
