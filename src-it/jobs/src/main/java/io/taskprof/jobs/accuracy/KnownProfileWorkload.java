package io.taskprof.jobs.accuracy;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntFunction;

/**
 * Busy threads call the given {@link WorkloadMethods} in random order, while idle threads block in
 * a selector as in every Hadoop or Spark JVM. Each call is timed on the thread's CPU clock. The
 * program prints {@code MEASURED method cpuMicros} for each method, and {@code LATE_MEASURED} for
 * the calls that {@link #callAfterFirstMinute} makes.
 *
 * <p>Arguments: seconds, busy thread count, idle thread count, method names. With 0 busy threads it
 * runs each method alone for that duration, and prints {@code SYSTEM method fraction}.
 */
public final class KnownProfileWorkload {
  /** A {@link Runnable} that may throw a checked exception. */
  interface Action {
    void run() throws Exception;
  }

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private static final long MINUTE_NANOS = 60_000_000_000L;

  private KnownProfileWorkload() {}

  public static void main(String[] args) throws Exception {
    long durationNanos = (long) (Double.parseDouble(args[0]) * 1e9);
    int busyThreadCount = Integer.parseInt(args[1]);
    List<String> names = Arrays.asList(args).subList(3, args.length);
    for (int i = Integer.parseInt(args[2]); i > 0; i--) {
      startDaemon("idle-" + i, () -> Selector.open().select());
    }
    if (busyThreadCount == 0) {
      printSystemFractions(names, durationNanos);
      return;
    }
    AtomicLongArray earlyNanos = new AtomicLongArray(names.size());
    AtomicLongArray lateNanos = new AtomicLongArray(names.size());
    long startNanos = System.nanoTime();
    IntFunction<Action> worker =
        seed ->
            () -> {
              WorkloadMethods methods = new WorkloadMethods();
              Random random = new Random(seed);
              callInRandomOrder(
                  methods,
                  names,
                  random,
                  startNanos + Math.min(durationNanos, MINUTE_NANOS),
                  earlyNanos);
              callAfterFirstMinute(methods, names, random, startNanos + durationNanos, lateNanos);
            };
    List<Thread> otherThreads = new ArrayList<>();
    for (int i = 1; i < busyThreadCount; i++) {
      otherThreads.add(startDaemon("busy-" + i, worker.apply(i)));
    }
    worker.apply(0).run();
    for (Thread thread : otherThreads) {
      thread.join();
    }
    for (int index = 0; index < names.size(); index++) {
      long totalNanos = earlyNanos.get(index) + lateNanos.get(index);
      System.out.println("MEASURED " + names.get(index) + " " + totalNanos / 1000);
      System.out.println("LATE_MEASURED " + names.get(index) + " " + lateNanos.get(index) / 1000);
    }
  }

  static Thread startDaemon(String name, Action body) {
    Thread thread =
        new Thread(
            () -> {
              try {
                body.run();
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private static void callAfterFirstMinute(
      WorkloadMethods methods,
      List<String> names,
      Random random,
      long deadlineNanos,
      AtomicLongArray cpuNanos)
      throws Exception {
    callInRandomOrder(methods, names, random, deadlineNanos, cpuNanos);
  }

  private static void callInRandomOrder(
      WorkloadMethods methods,
      List<String> names,
      Random random,
      long deadlineNanos,
      AtomicLongArray cpuNanos)
      throws Exception {
    while (System.nanoTime() < deadlineNanos) {
      int index = random.nextInt(names.size());
      long startCpuNanos = THREADS.getCurrentThreadCpuTime();
      callMethod(methods, names.get(index));
      cpuNanos.addAndGet(index, THREADS.getCurrentThreadCpuTime() - startCpuNanos);
    }
  }

  private static void printSystemFractions(List<String> names, long durationNanos)
      throws Exception {
    WorkloadMethods methods = new WorkloadMethods();
    for (String name : names) {
      repeatMethod(methods, name, durationNanos / 4);
      long startCpuNanos = THREADS.getCurrentThreadCpuTime();
      long startUserNanos = THREADS.getCurrentThreadUserTime();
      repeatMethod(methods, name, durationNanos);
      double userFraction =
          (THREADS.getCurrentThreadUserTime() - startUserNanos)
              / (double) (THREADS.getCurrentThreadCpuTime() - startCpuNanos);
      System.out.println("SYSTEM " + name + " " + Math.max(0, 1 - userFraction));
    }
  }

  static void repeatMethod(WorkloadMethods methods, String name, long durationNanos)
      throws Exception {
    for (long deadlineNanos = System.nanoTime() + durationNanos;
        System.nanoTime() < deadlineNanos; ) {
      callMethod(methods, name);
    }
  }

  /** The counted loops are called directly, so that the JIT may inline them as in real code. */
  private static void callMethod(WorkloadMethods methods, String name) throws Exception {
    switch (name) {
      case "checksumInCountedLoop":
        methods.checksumInCountedLoop();
        break;
      case "copyInCountedLoop":
        methods.copyInCountedLoop();
        break;
      case "computePowersInCountedLoop":
        methods.computePowersInCountedLoop();
        break;
      default:
        WorkloadMethods.class.getDeclaredMethod(name).invoke(methods);
    }
  }
}
