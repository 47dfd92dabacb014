package io.taskprof.it.tpch;

import io.taskprof.it.launch.AsyncProfiler;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A finished Spark application that ran queries in one executor of two cores, and its files. */
public record TpchRun(Path driverDirectory, Path executorDirectory) {
  static final Duration TIMEOUT = Duration.ofHours(2);

  /** SIGVTALRM. async-profiler's default, SIGPROF, is the signal of JDK 25's CPU-time sampler. */
  private static final int ASYNC_PROFILER_SIGNAL = 26;

  private static final String ASYNC_RECORDING = "async.jfr";

  /**
   * Runs the queries with taskprof's plugin under default options: on Spark 4 if {@code jdk} is 17
   * or later, else on Spark 3.5. Returns after the executor has exited.
   *
   * @param customizer adds settings to the submission
   */
  static TpchRun execute(
      Jdk jdk,
      double scaleFactor,
      List<TpchQuery> queries,
      int iterationCount,
      UnaryOperator<SparkSubmitCommand> customizer)
      throws IOException {
    Path tables = TpchData.getOrGenerate(scaleFactor);
    Path directory = Files.createTempDirectory(TpchData.DIRECTORY, "jdk" + jdk.version() + "-");
    for (TpchQuery query : queries) {
      Files.writeString(directory.resolve(query.getName() + ".sql"), query.readSparkSql());
    }
    SparkSubmitCommand submit =
        new SparkSubmitCommand(jdk.version() >= 17 ? SparkRelease.V4 : SparkRelease.V3_5, directory)
            .onJdk(jdk.version())
            .withLargeExecutor()
            .with("--jars", "taskprof.jar")
            .conf(
                "spark.plugins=io.taskprof.jobs.spark.tpch.TaskLogPlugin,"
                    + "io.taskprof.spark.TaskprofPlugin");
    customizer
        .apply(submit)
        .createJob(
            "tpch.RunQueries",
            tables,
            iterationCount,
            queries.stream().map(TpchQuery::getName).toList())
        .run(TIMEOUT)
        .requireSuccess();
    // Both profilers write their last records as the executor exits, possibly after the driver.
    submit.awaitExecutorExit();
    return new TpchRun(
        directory,
        YarnCluster.findOnlyFile(directory.resolve("spark-home/work"), "profile.jsonl")
            .getParent());
  }

  /** Runs all 22 queries once on the build's JDK. */
  public static TpchRun executeAllQueries(
      double scaleFactor, UnaryOperator<SparkSubmitCommand> customizer) throws IOException {
    List<TpchQuery> queries = IntStream.rangeClosed(1, 22).mapToObj(TpchQuery::new).toList();
    return execute(Jdk.current(), scaleFactor, queries, 1, customizer);
  }

  /** Loads async-profiler into the executor, with one sample for each 10 ms of a thread's CPU. */
  static SparkSubmitCommand addAsyncProfiler(SparkSubmitCommand submit) {
    return submit.conf(
        // async-profiler resolves method names at exit, so generated classes must stay loaded.
        "spark.sql.codegen.cache.maxEntries=100000",
        "spark.executor.extraJavaOptions="
            + AsyncProfiler.createFlag(
                "event=ctimer,interval=10ms,clock=monotonic,signal=%d,jfr,file=%s"
                    .formatted(ASYNC_PROFILER_SIGNAL, ASYNC_RECORDING)));
  }

  Path getAsyncRecording() {
    return executorDirectory.resolve(ASYNC_RECORDING);
  }

  Path getExecutorProfile() {
    return executorDirectory.resolve("profile.jsonl");
  }

  Path getDriverProfile() {
    return driverDirectory.resolve("profile.jsonl");
  }

  List<String> readResultRows(TpchQuery query) throws IOException {
    return Files.readAllLines(driverDirectory.resolve(query.getName() + ".result"));
  }
}
