package io.taskprof.jobs.sick;

/**
 * {@code slow-clocksource} and {@code host-outlier}: adds a timestamp to each of a fixed number of
 * records. With the argument {@code sick}, each clock read is a system call, as it is with the
 * clocksource hpet.
 */
public final class Job07Timestamps {
  private Job07Timestamps() {}

  public static void main(String[] arguments) {
    boolean sick = Example.isSick(arguments);
    for (int batch = 0; batch < 5_000; batch++) {
      addTimestamps(sick);
    }
  }

  private static void addTimestamps(boolean sick) {
    for (int record = 0; record < 1_000; record++) {
      long time = sick ? Example.THREADS.getCurrentThreadCpuTime() : System.nanoTime();
      Example.sink = Example.compute(time, 110);
    }
  }
}
