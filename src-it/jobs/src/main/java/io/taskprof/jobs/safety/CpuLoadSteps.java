package io.taskprof.jobs.safety;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The steps of a {@link Script} whose CPU time is hard to measure. Some print that time. */
final class CpuLoadSteps {
  private CpuLoadSteps() {}

  /**
   * Runs one long-lived thread whose name resembles the fields of /proc's stat file, and 200
   * threads that each start and exit between two counter snapshots.
   */
  static void runShortLivedThreads() throws InterruptedException {
    AtomicLong longLivedNanos = new AtomicLong();
    Thread longLived =
        new Thread(
            () -> {
              longLivedNanos.set(computeUntilCpuMillis(1_000));
              while (true) {
                LockSupport.park();
              }
            },
            "a) R 1 (b c");
    longLived.setDaemon(true);
    longLived.start();
    AtomicLong shortLivedNanos = new AtomicLong();
    for (int i = 0; i < 200; i++) {
      Thread shortLived =
          new Thread(
              () -> shortLivedNanos.addAndGet(computeUntilCpuMillis(10)), "short-lived-" + i);
      shortLived.start();
      shortLived.join();
    }
    while (longLivedNanos.get() == 0) {
      Thread.sleep(10);
    }
    System.out.println("longLived " + longLivedNanos + "\nshortLived " + shortLivedNanos);
  }

  /**
   * Runs two concurrent attempts on new threads, one in user mode and one in system calls, and then
   * one attempt on the current thread.
   */
  static void runAttempts() throws Exception {
    FakeEngineAdapter adapter = Objects.requireNonNull(FakeEngineAdapter.find());
    ExecutorService pool = Executors.newFixedThreadPool(2);
    Future<?> userAttempt =
        pool.submit(adapter.wrapInAttempt("user", "stage", () -> computeUntilCpuMillis(2_000)));
    Future<?> systemAttempt =
        pool.submit(adapter.wrapInAttempt("system", "stage", CpuLoadSteps::readZeros));
    userAttempt.get();
    systemAttempt.get();
    adapter.wrapInAttempt("system-later", "stage", CpuLoadSteps::readZeros).call();
    adapter.flush();
    pool.shutdown();
  }

  /** Starts more threads than the limit above which the agent disables JFR's park events. */
  static void startIdleThreads() {
    for (int i = 0; i < 600; i++) {
      Thread idle = new Thread(LockSupport::park, "idle-" + i);
      idle.setDaemon(true);
      idle.start();
    }
  }

  /** Starts threads that each use too little CPU for a CPU timer to fire during a burst. */
  static void startLowCpuThreads() {
    for (int i = 0; i < 100; i++) {
      Thread thread =
          new Thread(
              () -> {
                while (true) {
                  Script.compute(1);
                  LockSupport.parkNanos(200_000_000);
                }
              },
              "low-cpu-" + i);
      thread.setDaemon(true);
      thread.start();
    }
  }

  static void runVirtualThreads() throws ReflectiveOperationException, InterruptedException {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    for (int i = 0; i < 5_000; i++) {
      threads.execute(() -> LockSupport.parkNanos(200_000_000));
    }
    for (int i = 0; i < 50; i++) {
      threads.execute(() -> Script.compute(20));
    }
    threads.shutdown();
    threads.awaitTermination(3, TimeUnit.MINUTES);
  }

  /** Runs a shell with busy child processes, which then prints its own and their CPU times. */
  static void runChildProcess() throws IOException, InterruptedException {
    String script = "for n in 1 2 3 4; do (for ((i=0; i<200000; i++)); do :; done); done; times";
    new ProcessBuilder("bash", "-c", script).inheritIO().start().waitFor();
  }

  private static void readZeros() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(16 << 20);
    try (FileChannel zeros = FileChannel.open(Paths.get("/dev/zero"))) {
      long endCpuNanos =
          ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + 2_000_000_000;
      while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < endCpuNanos) {
        zeros.read(buffer.duplicate());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Computes until the thread's CPU time is at least {@code millis}, and returns it in nanoseconds.
   */
  private static long computeUntilCpuMillis(long millis) {
    long nanos;
    do {
      Script.compute(1);
      nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    } while (nanos < millis * 1_000_000);
    return nanos;
  }
}
