package io.taskprof.jobs.sick;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;

/** Utilities for the example jobs. */
final class Example {
  static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** Findings about shorter runs have at most the severity {@code info}. */
  private static final long MIN_WALL_NANOS = 2_200_000_000L;

  /** Receives results, so that the JIT cannot eliminate the computation. */
  static volatile long sink;

  /** A part of a job's work, which is the same with and without the remedy. */
  interface Batch {
    void run() throws Exception;
  }

  private Example() {}

  static boolean isSick(String[] arguments) {
    if (arguments.length != 1 || !Arrays.asList("sick", "healthy").contains(arguments[0])) {
      throw new IllegalArgumentException(
          "expected the argument sick or healthy, got " + Arrays.toString(arguments));
    }
    return arguments[0].equals("sick");
  }

  /**
   * Runs {@code batch} for at least {@link #MIN_WALL_NANOS} and {@code cpuSeconds} of CPU time.
   *
   * <p>Two system properties let a benchmark give both variants of a job the same work. With {@code
   * seconds}, this method runs for that wall time, and prints the batch count. With {@code
   * batches}, it runs that many batches.
   */
  static void repeat(double cpuSeconds, Batch batch) throws Exception {
    Long seconds = Long.getLong("seconds");
    Long batchCount = Long.getLong("batches");
    if (seconds != null) {
      System.out.println("batches=" + runFor(seconds * 1e9, 0, batch));
    } else if (batchCount != null) {
      for (long index = 0; index < batchCount; index++) {
        batch.run();
      }
    } else {
      while (!isSamplingStarted()) {
        runFor(0.1e9, 0, batch);
      }
      runFor(MIN_WALL_NANOS, cpuSeconds * 1e9, batch);
    }
  }

  /** Runs {@code batch} until both times have elapsed, and returns the batch count. */
  private static long runFor(double wallNanos, double cpuNanos, Batch batch) throws Exception {
    long startNanos = System.nanoTime();
    long startCpuNanos = THREADS.getCurrentThreadCpuTime();
    long batchCount = 0;
    while (System.nanoTime() - startNanos < wallNanos
        || THREADS.getCurrentThreadCpuTime() - startCpuNanos < cpuNanos) {
      batch.run();
      batchCount++;
    }
    return batchCount;
  }

  /**
   * Stack sampling starts in the background, which takes seconds on a loaded machine. With {@code
   * -Dawait=profile.jsonl}, returns false until that file names its sampler, or with {@code
   * -DawaitProperty=KEY} until it has that property.
   */
  static boolean isSamplingStarted() throws IOException {
    String profile = System.getProperty("await");
    return profile == null
        || (new File(profile).exists()
            && new String(Files.readAllBytes(Paths.get(profile)), StandardCharsets.UTF_8)
                .contains('"' + System.getProperty("awaitProperty", "sampler") + '"'));
  }

  /** Uses only user CPU time, slightly more than 1 ns per round. */
  static long compute(long seed, int rounds) {
    long value = seed | 1;
    for (int i = 0; i < rounds; i++) {
      value ^= value << 13;
      value ^= value >>> 7;
      value ^= value << 17;
    }
    return value;
  }

  /** For a job whose variants differ only in JVM flags. {@code flags} are separated by spaces. */
  static void requireJvmFlags(String flags) {
    if (!ManagementFactory.getRuntimeMXBean()
        .getInputArguments()
        .containsAll(Arrays.asList(flags.split(" ", -1)))) {
      throw new IllegalArgumentException("expected the JVM flags " + flags);
    }
  }

  static File createTempFile(int sizeBytes) throws IOException {
    File file = File.createTempFile("taskprof-example", ".bin");
    file.deleteOnExit();
    Files.write(file.toPath(), new byte[sizeBytes]);
    return file;
  }
}
