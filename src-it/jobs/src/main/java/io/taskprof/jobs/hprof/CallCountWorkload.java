package io.taskprof.jobs.hprof;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a known number of calls in the cases that are hard to instrument: recursion, exceptions,
 * stack overflow, many threads, an isolated class loader and an overridden thread id. Prints {@code
 * MEASURED method nanos} for the times that it measures itself, and calls {@code System.exit} from
 * {@code main}.
 */
public final class CallCountWorkload {
  public static final int THREAD_COUNT = 200;
  public static final int CALLS_PER_THREAD = 20_000;
  public static final int WRITE_COUNT = 2_000_000;
  public static final int SLEEP_COUNT = 20;

  private static final StringBuilder BUFFER = new StringBuilder();
  private static long sleepNanos;
  private static long spillNanos;

  private CallCountWorkload() {}

  public static void main(String[] args) throws Exception {
    long startNanos = System.nanoTime();
    int result = computeFibonacci(27);
    System.out.println("MEASURED fibonacci " + (System.nanoTime() - startNanos));
    result += countFailures() + overflowStack();
    runThreads();
    sleepRepeatedly();
    for (int i = 1; i <= WRITE_COUNT; i++) {
      writeRecord(i);
    }
    URL[] jar = {CallCountWorkload.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader isolated = new URLClassLoader(jar, null)) {
      ((Runnable) isolated.loadClass(IsolatedTask.class.getName()).getConstructor().newInstance())
          .run();
    }
    Thread customIdThread = new CustomIdThread();
    customIdThread.start();
    customIdThread.join();
    System.out.println("MEASURED sleep " + sleepNanos);
    System.out.println("MEASURED write " + spillNanos);
    System.out.println("MEASURED main " + (System.nanoTime() - startNanos));
    System.out.println("result " + result);
    System.exit(0);
  }

  /** Makes 635,621 calls for {@code n = 27}. */
  private static int computeFibonacci(int n) {
    return n < 2 ? n : computeFibonacci(n - 1) + computeFibonacci(n - 2);
  }

  private static int countFailures() {
    int failures = 0;
    for (int i = 0; i < 3_000; i++) {
      try {
        failures -= new ValidatedValue(i).value;
      } catch (IllegalArgumentException expected) {
        failures++;
      }
    }
    return failures;
  }

  private static void validate(int value) {
    synchronized (BUFFER) {
      if (value % 3 == 0) {
        throw new IllegalArgumentException();
      }
    }
  }

  private static int overflowStack() {
    try {
      return recurse(0);
    } catch (StackOverflowError expected) {
      return 1;
    }
  }

  private static int recurse(int depth) {
    return depth < 0 ? 0 : 1 + recurse(depth + 1);
  }

  private static void runThreads() throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < THREAD_COUNT; i++) {
      threads.add(new Thread(CallCountWorkload::countAllDigits));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void countAllDigits() {
    for (int i = 0; i < CALLS_PER_THREAD; i++) {
      countDigits(i);
    }
  }

  private static int countDigits(int value) {
    int digits = 1;
    for (int rest = divideByTen(value); rest > 0; rest /= 10) {
      digits++;
    }
    return digits;
  }

  private static int divideByTen(int value) {
    return value / 10;
  }

  private static void sleepRepeatedly() throws InterruptedException {
    for (int i = 0; i < SLEEP_COUNT; i++) {
      sleepOnce(i == 0 ? 100 : 10);
    }
  }

  private static void sleepOnce(long millis) throws InterruptedException {
    long startNanos = System.nanoTime();
    Thread.sleep(millis);
    sleepNanos += System.nanoTime() - startNanos;
  }

  /**
   * Returns within nanoseconds, except for two calls that sleep, like a mapper's write during a
   * spill.
   */
  private static void writeRecord(int record) throws InterruptedException {
    BUFFER.setLength(record & 7);
    if (record % (WRITE_COUNT / 2) == 0) {
      long startNanos = System.nanoTime();
      Thread.sleep(250);
      spillNanos += System.nanoTime() - startNanos;
    }
  }

  private static final class ValidatedValue {
    final int value;

    ValidatedValue(int value) {
      this.value = value;
      validate(value);
    }
  }

  /** Runs in a class loader that cannot see the class path. */
  public static final class IsolatedTask implements Runnable {
    @Override
    public void run() {
      for (int i = 0; i < 5_000; i++) {
        formatLabel(i);
      }
    }

    private static String formatLabel(int number) {
      return "#" + number;
    }
  }

  private static final class CustomIdThread extends Thread {
    @Override
    public long getId() {
      return super.getId() + 1_000;
    }

    @Override
    public void run() {
      divideByTen(1);
    }
  }
}
