package io.taskprof.jobs.spark;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * Runs {@code args[0]} empty tasks, with one newly generated query class per 500 tasks and 2,000
 * idle threads. Prints {@code memory taskCount liveHeapBytes residentBytes} five times.
 */
public final class SparkSoakJob {
  private static final int TASKS_PER_ROUND = 500;

  private SparkSoakJob() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int roundCount = Integer.parseInt(args[0]) / TASKS_PER_ROUND;

    SparkSession session = SparkSession.builder().appName("soak").getOrCreate();
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    for (int round = 1; round <= roundCount; round++) {
      session.range(0, 4_000_000, 1, 2).where("hash(id) = " + round).collectAsList();
      spark.parallelize(Collections.singletonList(1), TASKS_PER_ROUND - 2).count();
      if (round == 1) {
        startThreads();
      }
      if (round % (roundCount / 5) == 0) {
        System.out.println(
            "memory "
                + round * TASKS_PER_ROUND
                + " "
                + measureLiveBytes()
                + " "
                + readResidentBytes());
      }
    }
    session.stop();
  }

  /** Simulates the thread pools that a job's first tasks create. */
  private static void startThreads() {
    for (int i = 0; i < 2_000; i++) {
      Thread idle = new Thread(SparkSoakJob::parkForever, "idle-" + i);
      idle.setDaemon(true);
      idle.start();
    }
  }

  private static void parkForever() {
    while (true) {
      LockSupport.parkNanos(20_000_000_000L);
    }
  }

  /** The first collection lets Spark's cleaner drop old broadcasts. */
  private static long measureLiveBytes() throws InterruptedException {
    System.gc();
    Thread.sleep(1500);
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static long readResidentBytes() throws IOException {
    return Files.readAllLines(Paths.get("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
