package io.taskprof.jobs.accuracy;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The main thread runs counted loops of about a second each, which C2 compiles without a safepoint
 * poll on JDK 8 and for the serial and parallel collectors. A second thread wakes every 10 ms, and
 * the program prints {@code STALLED millis}: the sum of its delays of over 100 ms.
 *
 * <p>Argument: seconds.
 */
public final class CountedLoop {
  private static final long MIN_STALL_NANOS = 100_000_000;
  static volatile long sink;

  private CountedLoop() {}

  public static void main(String[] args) throws InterruptedException {
    // JFR's start discards compiled code, so the loop is compiled before and after it.
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < 30_000; i++) {
        sink = scramble(100);
      }
      Thread.sleep(2000);
    }
    AtomicLong stalledNanos = new AtomicLong();
    KnownProfileWorkload.startDaemon("heartbeat", () -> measureStalls(stalledNanos));
    Thread.sleep(1000);
    System.out.println("LOOPING");
    long deadline = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000L;
    while (System.nanoTime() < deadline) {
      sink = scramble(500_000_000);
    }
    System.out.println("STALLED millis " + stalledNanos.get() / 1_000_000);
  }

  private static long scramble(int iterationCount) {
    long value = sink;
    for (int i = 0; i < iterationCount; i++) {
      value = (value ^ (value >>> 11)) * 0x9E3779B97F4A7C15L + 1;
    }
    return value;
  }

  private static void measureStalls(AtomicLong stalledNanos) {
    while (true) {
      long startNanos = System.nanoTime();
      LockSupport.parkNanos(10_000_000);
      long delayNanos = System.nanoTime() - startNanos;
      stalledNanos.addAndGet(delayNanos > MIN_STALL_NANOS ? delayNanos : 0);
    }
  }
}
