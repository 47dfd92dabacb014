package io.taskprof.jobs.jfr;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.StampedLock;

/**
 * Uses 0.4 s of CPU time in each of three methods, while four threads wait, each in another way.
 * Prints the duration of the waits in seconds. With the argument {@code gc}, it instead calls
 * {@code System.gc()} for 2 s.
 */
public final class RecordedWorkload {
  private static final long PHASE_CPU_NANOS = 400_000_000;

  /** Longer than the period of {@code jdk.CPULoad}, so that its events cover all three methods. */
  private static final long IDLE_MILLIS = 1100;

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final StampedLock STAMPED_LOCK = new StampedLock();
  private static final Object MONITOR = new Object();
  private static volatile Object sink = "";

  private RecordedWorkload() {}

  public static void main(String[] args) throws Exception {
    if (args.length > 0 && args[0].equals("gc")) {
      collectGarbage();
      return;
    }
    Pipe pipe = Pipe.open();
    long stamp = STAMPED_LOCK.writeLock();
    Thread[] waiters;
    synchronized (MONITOR) {
      waiters =
          new Thread[] {
            startThread(() -> waitForStampedLock()),
            startThread(() -> waitForMonitor()),
            startThread(() -> waitForPipe(pipe)),
            startThread(() -> waitInSleep())
          };
      long startNanos = System.nanoTime();
      runFirstPhase();
      runSecondPhase();
      runThirdPhase();
      Thread.sleep(IDLE_MILLIS);
      System.out.println("waitSeconds=" + (System.nanoTime() - startNanos) / 1e9);
    }
    STAMPED_LOCK.unlockWrite(stamp);
    pipe.sink().close();
    waiters[3].interrupt();
    for (Thread waiter : waiters) {
      waiter.join();
    }
  }

  private static Thread startThread(Callable<Object> body) {
    Thread thread = new Thread(new FutureTask<>(body));
    thread.start();
    return thread;
  }

  private static long waitForStampedLock() {
    return STAMPED_LOCK.writeLock();
  }

  private static Object waitForMonitor() {
    synchronized (MONITOR) {
      return sink;
    }
  }

  private static int waitForPipe(Pipe pipe) throws Exception {
    return pipe.source().read(ByteBuffer.allocate(1));
  }

  private static Object waitInSleep() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
    return sink;
  }

  private static void runFirstPhase() {
    burnCpu();
  }

  private static void runSecondPhase() {
    burnCpu();
  }

  private static void runThirdPhase() {
    burnCpu();
  }

  private static void burnCpu() {
    long endNanos = THREADS.getCurrentThreadCpuTime() + PHASE_CPU_NANOS;
    long state = 1;
    while (THREADS.getCurrentThreadCpuTime() < endNanos) {
      for (int i = 0; i < 500_000; i++) {
        state = state * 31 + (state >>> 11) + i;
      }
      sink = new long[4096 + (int) (state & 1)];
    }
  }

  private static void collectGarbage() {
    Object[] liveObjects = new Object[200_000];
    for (int i = 0; i < liveObjects.length; i++) {
      liveObjects[i] = new int[2];
    }
    sink = liveObjects;
    runFirstPhase();
    long endNanos = System.nanoTime() + 2_000_000_000L;
    while (System.nanoTime() < endNanos) {
      System.gc();
    }
  }
}
