package io.taskprof.agent.jvm;

import java.lang.management.ManagementFactory;

/**
 * The source of every timestamp in a profile. It reads the wall clock once and then advances with
 * {@link System#nanoTime}, so a step of the wall clock changes no difference of two timestamps.
 */
public final class MonotonicClock {
  private static final long ORIGIN_MILLIS = System.currentTimeMillis();
  private static final long ORIGIN_NANOS = System.nanoTime();

  private MonotonicClock() {}

  /** Returns the current time in milliseconds since the epoch. */
  public static long getEpochMillis() {
    return ORIGIN_MILLIS + (System.nanoTime() - ORIGIN_NANOS) / 1_000_000;
  }

  /** Returns when the JVM started, or the current time if it lacks {@code java.management}. */
  public static long getJvmStartMillis() {
    // The uptime is monotonic, unlike getStartTime. Some containers virtualise /proc/uptime.
    long uptimeMillis =
        ThreadClocks.AVAILABLE ? ManagementFactory.getRuntimeMXBean().getUptime() : 0;
    return getEpochMillis() - uptimeMillis;
  }
}
