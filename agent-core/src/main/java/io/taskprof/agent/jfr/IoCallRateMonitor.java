package io.taskprof.agent.jfr;

import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;

/**
 * Tracks the process's rate of read and write system calls. To find slow calls, JFR reads the clock
 * twice in every call, which makes the shortest calls 14% slower, and more with a slow clock
 * source.
 */
final class IoCallRateMonitor {
  private static final long HIGH_CALLS_PER_MILLI = 50;

  /** Flushes cause snapshots at short intervals, over which the rate would be noisy. */
  private static final long MIN_INTERVAL_MILLIS = 500;

  private long lastMillis;
  private long lastCallCount;
  private volatile boolean high;

  /** Call on the recorder thread. */
  void update(CounterSnapshot snapshot) {
    long intervalMillis = snapshot.timeMillis - lastMillis;
    if (Math.abs(intervalMillis) >= MIN_INTERVAL_MILLIS) {
      long callCount =
          snapshot.process.get(Counter.READ_CALLS) + snapshot.process.get(Counter.WRITE_CALLS);
      high =
          callCount - lastCallCount
              > (high ? HIGH_CALLS_PER_MILLI / 2 : HIGH_CALLS_PER_MILLI) * Math.abs(intervalMillis);
      lastMillis = snapshot.timeMillis;
      lastCallCount = callCount;
    }
  }

  boolean isHigh() {
    return high;
  }
}
