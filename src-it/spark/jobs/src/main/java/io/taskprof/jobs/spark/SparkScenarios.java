package io.taskprof.jobs.spark;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import scala.Tuple2;

/**
 * Runs the steps that its arguments name, each with a known result. A step's stages are named
 * {@code STEP at SparkScenarios.java:0}.
 */
public final class SparkScenarios {
  /** Appears in SQL text, job descriptions, call sites, piped commands and exception messages. */
  private static final String SECRET = "canary-7f3a";

  static volatile long sink;

  private final SparkSession session = SparkSession.builder().appName("steps").getOrCreate();
  private final JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext());

  private SparkScenarios() {}

  public static void main(String[] args) throws Exception {
    SparkScenarios scenarios = new SparkScenarios();
    for (String argument : args) {
      if (argument.equals("restart")) {
        scenarios.session.stop();
        scenarios = new SparkScenarios();
      } else {
        scenarios.runStep(argument.split("=", 2));
      }
    }
    long startNanos = System.nanoTime();
    scenarios.session.stop();
    System.out.println("stopped " + (System.nanoTime() - startNanos));
  }

  private void runStep(String[] step) throws Exception {
    spark.setCallSite(step[0] + " at SparkScenarios.java:0");
    spark.setJobDescription(SECRET);
    switch (step[0]) {
      case "executors":
        awaitExecutors(Integer.parseInt(step[1]));
        break;
      case "mixed":
        createTasks(8).map(SparkScenarios::burnOrSleep).collect().forEach(System.out::println);
        break;
      case "tiny":
        createTasks(Integer.parseInt(step[1])).count();
        break;
      case "shuffle":
        spark
            .parallelize(Collections.nCopies(1000, 1), 2)
            .mapToPair(value -> new Tuple2<>(value, value))
            .groupByKey(1)
            .count();
        break;
      case "fail":
        createTasks(1).foreach(unused -> failOnce());
        break;
      case "kill":
        killTask(step[1]);
        break;
      case "pipe":
        createTasks(2)
            .map(SparkScenarios::burnUpstream)
            .pipe(Arrays.asList("env", "PASSWORD=" + SECRET, "cat"))
            .collect()
            .forEach(System.out::println);
        break;
      case "stream":
        stopStreamingQuery(step[1]);
        break;
      case "oom":
        createTasks(1).foreach(unused -> exceedHeapInFirstYarnAttempt());
        break;
      case "halt":
        createTasks(1).foreach(unused -> haltOnce());
        break;
      case "sql":
        spark.clearCallSite();
        session.sql("SELECT max(id), '" + SECRET + "' FROM range(0, 1000, 1, 2)").collectAsList();
        break;
      case "connect":
        // Spark Connect names stages after the request.
        spark.setCallSite("Spark Connect - sql { query: " + SECRET + " }");
        createTasks(1).count();
        break;
      case "await":
        awaitFile(step[1]);
        break;
      case "exit":
        // Spark's shutdown hook then stops the application.
        System.exit(0);
        break;
      case "retain-executor":
        retainExecutor(step[1]);
        break;
      case "last":
        createTasks(2).foreach(unused -> runLastStage());
        break;
      default:
        throw new IllegalArgumentException("unknown step: " + step[0]);
    }
    System.out.println("done " + step[0]);
  }

  private JavaRDD<Integer> createTasks(int count) {
    return spark.parallelize(IntStream.range(0, count).boxed().collect(Collectors.toList()), count);
  }

  private void awaitExecutors(int count) throws InterruptedException {
    // The driver is listed too.
    while (spark.sc().statusTracker().getExecutorInfos().length != count + 1) {
      Thread.sleep(50);
    }
  }

  /**
   * Computes if {@code index} is even, else sleeps. Returns the task id and its measured CPU time.
   */
  private static String burnOrSleep(int index) throws InterruptedException {
    long startNanos = getCpuNanos();
    if (index % 2 == 0) {
      burnCpu(300);
    } else {
      Thread.sleep(300);
    }
    long usedNanos = getCpuNanos() - startNanos;
    return "measured " + TaskContext.get().taskAttemptId() + " " + usedNanos;
  }

  /** Returns the task id, and the CPU time of the thread that writes to the piped command. */
  private static String burnUpstream(int index) {
    burnCpu(index == 0 ? 200 : 1_200);
    return "upstream " + TaskContext.get().taskAttemptId() + " " + getCpuNanos();
  }

  private static void exceedHeapInFirstYarnAttempt() {
    if (System.getenv("CONTAINER_ID").matches(".*_01_\\d+")) {
      sink = new byte[(int) Runtime.getRuntime().maxMemory()].length;
    }
  }

  /** Stops the query while its tasks run. They create {@code file}. */
  private void stopStreamingQuery(String file) throws InterruptedException, TimeoutException {
    session.conf().set("spark.sql.streaming.checkpointLocation", file + "-checkpoints");
    StreamingQuery query =
        session
            .readStream()
            .format("rate")
            .load()
            .select("value")
            .filter(
                (FilterFunction<Row>)
                    row -> {
                      Files.write(Paths.get(file), new byte[0]);
                      Thread.sleep(Long.MAX_VALUE);
                      return true;
                    })
            .writeStream()
            .format("noop")
            .start();
    awaitFile(file);
    query.stop();
  }

  private static void failOnce() {
    if (TaskContext.get().attemptNumber() == 0) {
      throw new ArithmeticException(SECRET);
    }
  }

  private static void haltOnce() {
    if (TaskContext.get().attemptNumber() == 0) {
      Runtime.getRuntime().halt(1);
    }
  }

  /** Cancels a task once it has created the file. */
  private void killTask(String file) throws InterruptedException {
    spark.setLocalProperty("spark.job.interruptOnCancel", "true");
    JavaFutureAction<Void> job =
        createTasks(1)
            .foreachAsync(unused -> {
              Files.createFile(Paths.get(file));
              Thread.sleep(Long.MAX_VALUE);
            });
    awaitFile(file);
    job.cancel(true);
  }

  /** Keeps dynamic allocation from releasing the executor until the file exists. */
  private void retainExecutor(String file) throws InterruptedException {
    JavaRDD<Integer> cached = createTasks(1).cache();
    cached.count();
    awaitFile(file);
    cached.unpersist(true);
  }

  private static void awaitFile(String file) throws InterruptedException {
    while (!Files.exists(Paths.get(file))) {
      Thread.sleep(20);
    }
  }

  private static void runLastStage() {
    burnCpu(700);
  }

  private static void burnCpu(long cpuMillis) {
    long endNanos = getCpuNanos() + cpuMillis * 1_000_000;
    long value = 1;
    while (getCpuNanos() < endNanos) {
      // A long counter keeps safepoint polls in the loop.
      for (long i = 0; i < 200_000; i++) {
        value = value * 6364136223846793005L + i;
      }
    }
    sink = value;
  }

  private static long getCpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }
}
