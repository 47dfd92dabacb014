package io.taskprof.jobs.accuracy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The main thread sleeps for {@code args[0]} ms, blocks for 1 s in each of four ways, allocates,
 * and computes at a stack depth of 600.
 */
public final class BlockingWorkload {
  private static final Object MONITOR = new Object();
  private static final ReentrantLock LOCK = new ReentrantLock();
  static volatile Object sink = "";

  private BlockingWorkload() {}

  public static void main(String[] args) throws Exception {
    Thread.sleep(Long.parseLong(args[0]));
    waitForMonitor();
    waitForLock();
    waitInSleep();
    waitForPipe();
    allocate();
    recurse(600);
  }

  private static void waitForMonitor() throws InterruptedException {
    CountDownLatch lockHeld = new CountDownLatch(1);
    KnownProfileWorkload.startDaemon(
        "holder",
        () -> {
          synchronized (MONITOR) {
            lockHeld.countDown();
            Thread.sleep(1000);
          }
        });
    lockHeld.await();
    synchronized (MONITOR) {
      sink = lockHeld;
    }
  }

  private static void waitForLock() throws InterruptedException {
    CountDownLatch lockHeld = new CountDownLatch(1);
    KnownProfileWorkload.startDaemon(
        "holder",
        () -> {
          LOCK.lock();
          try {
            lockHeld.countDown();
            Thread.sleep(1000);
          } finally {
            LOCK.unlock();
          }
        });
    lockHeld.await();
    LOCK.lock();
    try {
      sink = lockHeld;
    } finally {
      LOCK.unlock();
    }
  }

  private static void waitInSleep() throws InterruptedException {
    Thread.sleep(1000);
  }

  private static void waitForPipe() throws IOException {
    Pipe pipe = Pipe.open();
    KnownProfileWorkload.startDaemon(
        "writer",
        () -> {
          Thread.sleep(1000);
          pipe.sink().write(ByteBuffer.allocate(1));
        });
    pipe.source().read(ByteBuffer.allocate(1));
  }

  /** Allocates 16 GB, so that it spans many of the 100 ms windows of JFR's event throttle. */
  private static void allocate() {
    for (int i = 0; i < 2_000_000; i++) {
      sink = new long[998];
    }
  }

  private static void recurse(int depth) {
    if (depth > 0) {
      recurse(depth - 1);
      return;
    }
    for (int i = 0; i < 30; i++) {
      int[] numbers = new Random(i).ints(200_000).toArray();
      Arrays.sort(numbers);
      sink = numbers;
    }
  }
}
