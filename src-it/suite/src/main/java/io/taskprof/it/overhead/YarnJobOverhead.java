package io.taskprof.it.overhead;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares YARN jobs without the profiler and with the configuration that profiles every JVM. */
final class YarnJobOverhead implements AutoCloseable {
  /** Enables the C2 compiler, which the test cluster's configuration disables. */
  private static final String PRODUCTION_JVM_FLAGS = "-XX:TieredStopAtLevel=4 -XX:+UseParallelGC";

  private static final Pattern COMMIT =
      Pattern.compile(
          "(?s) ([\\d:]+),(\\d+) [^\\n]*process of committing.*? ([\\d:]+),(\\d+) [^\\n]*Task '\\w+' done");

  private static final Pattern MAP_CPU =
      Pattern.compile("(?s)Final Counters for \\w+_m_0+(\\d)_.*CPU time spent \\(ms\\)=(\\d+)");

  private record Cost(double seconds, double cpuSeconds, Path logs) {}

  private final YarnCluster yarn =
      YarnCluster.start(HadoopRelease.V3_4, Project.ROOT.resolve("target/overhead-yarn"));
  private final double scale;
  private int runCount;

  /**
   * @param scale the input's scale factor; 1 gives maps of about 30 s
   */
  YarnJobOverhead(double scale) {
    this.scale = scale;
  }

  /** Runs one pair of jobs, in an order that alternates with {@code pairIndex}. */
  void compareJobs(String workload, int pairIndex, BenchmarkResults results) throws IOException {
    Cost first = run(workload, pairIndex % 2 == 1);
    Cost second = run(workload, pairIndex % 2 == 0);
    Cost baseline = pairIndex % 2 == 0 ? first : second;
    Cost profiled = pairIndex % 2 == 0 ? second : first;
    results.add(ProfilerConfig.NONE, "job, s", baseline.seconds);
    results.addPercentIncrease(
        ProfilerConfig.FULL, "added to the job's time", baseline.seconds, profiled.seconds);
    results.addPercentIncrease(
        ProfilerConfig.FULL,
        "added to the machine's CPU",
        baseline.cpuSeconds,
        profiled.cpuSeconds);
    if (workload.equals("mapreduce")) {
      results.add(ProfilerConfig.NONE, "maximum commit latency, ms", readMaxCommitMillis(baseline));
      results.add(ProfilerConfig.FULL, "maximum commit latency, ms", readMaxCommitMillis(profiled));
    }
  }

  /** Runs one job with one of its two maps profiled, so that both run under the same load. */
  void compareMaps(int pairIndex, BenchmarkResults results) throws IOException {
    Command job =
        createWordCount("run" + runCount++, true, "-Dmapreduce.task.profile.maps=" + pairIndex % 2);
    double[] millis = new double[2];
    for (Path log :
        YarnCluster.findFiles(
            yarn.awaitLogs(YarnCluster.parseApplicationId(job.run().requireSuccess())), "syslog")) {
      Matcher map = MAP_CPU.matcher(Files.readString(log));
      if (map.find()) {
        millis[Integer.parseInt(map.group(1))] = Double.parseDouble(map.group(2));
      }
    }
    results.add(ProfilerConfig.NONE, "a map's CPU, s", millis[1 - pairIndex % 2] / 1000);
    results.addPercentIncrease(
        ProfilerConfig.FULL,
        "added to a map's CPU",
        millis[1 - pairIndex % 2],
        millis[pairIndex % 2]);
  }

  private Cost run(String workload, boolean profiled) throws IOException {
    String name = "run" + runCount++;
    Command job =
        workload.equals("mapreduce")
            ? createWordCount(name, profiled)
            : createOrdersJob(name, profiled);
    double cpuBefore = readHostCpuSeconds();
    long startNanos = System.nanoTime();
    Command.Result client = job.run().requireSuccess();
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    Path logs = yarn.awaitLogs(YarnCluster.parseApplicationId(client));
    return new Cost(seconds, readHostCpuSeconds() - cpuBefore, logs);
  }

  private Command createWordCount(String name, boolean profiled, String... options)
      throws IOException {
    return JobDirectory.create(yarn, name, 2, (int) (scale * 3_500_000))
        .createWordCount(
            profiled ? JobDirectory.getConfOption("mapreduce-profile.xml") : List.of(),
            List.of(options),
            "-Dmapreduce.input.fileinputformat.split.minsize=" + Long.MAX_VALUE,
            "-Dmapreduce.job.combine.class=org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer",
            "-Dmapreduce.task.io.sort.mb=100",
            "-Dmapreduce.client.completion.pollinterval=100",
            "-Dmapreduce.client.progressmonitor.pollinterval=100",
            "-Dmapreduce.admin.map.child.java.opts=" + PRODUCTION_JVM_FLAGS,
            "-Dmapreduce.admin.reduce.child.java.opts=" + PRODUCTION_JVM_FLAGS);
  }

  private Command createOrdersJob(String name, boolean profiled) throws IOException {
    SparkSubmitCommand submit =
        new SparkSubmitCommand(SparkRelease.V3_5, yarn.getDirectory().resolve(name))
            .yarn(yarn, "cluster")
            .conf(
                "spark.executor.cores=1",
                "spark.executor.defaultJavaOptions=" + PRODUCTION_JVM_FLAGS);
    return (profiled ? submit.properties("spark-agent.conf") : submit)
        .createJob("Orders", (long) (scale * 200_000_000));
  }

  /** Returns the host's total, because a killed container does not report its CPU time. */
  private static double readHostCpuSeconds() throws IOException {
    String[] ticks = Files.readAllLines(Path.of("/proc/stat")).get(0).split(" +", -1);
    return Arrays.stream(ticks, 1, 4).mapToLong(Long::parseLong).sum() / 100.0;
  }

  private static double readMaxCommitMillis(Cost job) throws IOException {
    long maxMillis = 0;
    for (Path log : YarnCluster.findFiles(job.logs, "syslog")) {
      Matcher times = COMMIT.matcher(Files.readString(log));
      if (times.find()) {
        Duration between =
            Duration.between(
                LocalTime.parse(times.group(1) + "." + times.group(2)),
                LocalTime.parse(times.group(3) + "." + times.group(4)));
        maxMillis = Math.max(maxMillis, between.toMillis());
      }
    }
    return (double) maxMillis;
  }

  @Override
  public void close() {
    yarn.close();
  }
}
