package io.taskprof.jobs.hprof;

import java.io.IOException;
import java.util.concurrent.Semaphore;

/**
 * Blocks on a monitor {@link #WAIT_COUNT} times, and prints {@code MEASURED blocked nanos}. With an
 * argument, it then prints {@code READY} and runs until stdin is closed.
 */
public final class MonitorContentionWorkload {
  public static final int WAIT_COUNT = 100;

  private static final ContendedMonitor MONITOR = new ContendedMonitor();
  private static final Semaphore MONITOR_HELD = new Semaphore(0);
  private static final Semaphore MONITOR_RELEASED = new Semaphore(0);

  private MonitorContentionWorkload() {}

  public static void main(String[] args) throws InterruptedException, IOException {
    Thread main = Thread.currentThread();
    new Thread(() -> holdMonitor(main), "holder").start();
    long blockedNanos = 0;
    for (int i = 0; i < WAIT_COUNT; i++) {
      MONITOR_HELD.acquire();
      blockedNanos += enterMonitor();
      MONITOR_RELEASED.release();
    }
    System.out.println("MEASURED blocked " + blockedNanos);
    if (args.length > 0) {
      System.out.println("READY");
      System.out.println(System.in.read());
    }
  }

  private static long enterMonitor() {
    long startNanos = System.nanoTime();
    synchronized (MONITOR) {
      return System.nanoTime() - startNanos;
    }
  }

  private static void holdMonitor(Thread waiter) {
    for (int i = 0; i < WAIT_COUNT; i++) {
      synchronized (MONITOR) {
        MONITOR_HELD.release();
        while (waiter.getState() != Thread.State.BLOCKED) {
          spin(10_000);
        }
        spin(3_000_000);
      }
      MONITOR_RELEASED.acquireUninterruptibly();
    }
  }

  private static void spin(long nanos) {
    long startNanos = System.nanoTime();
    while (System.nanoTime() - startNanos < nanos) {}
  }

  private static final class ContendedMonitor {}
}
