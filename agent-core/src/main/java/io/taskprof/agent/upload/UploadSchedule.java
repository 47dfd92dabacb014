package io.taskprof.agent.upload;

import java.util.concurrent.TimeUnit;

/**
 * Spaces uploads by an interval that grows with the JVM's age: a short task reports promptly, and
 * thousands of long ones do not overload the receiver. Times are {@link System#nanoTime} values.
 */
public final class UploadSchedule {
  private final long startNanos;
  private final int ageDivisor;
  private final long minIntervalNanos;
  private final long maxIntervalNanos;
  private volatile long lastUploadNanos;

  /** The interval is the age divided by {@code ageDivisor}. The maximum overrides the minimum. */
  public UploadSchedule(
      long startNanos, int ageDivisor, long minIntervalMillis, long maxIntervalMillis) {
    this.startNanos = startNanos;
    this.ageDivisor = ageDivisor;
    minIntervalNanos = TimeUnit.MILLISECONDS.toNanos(minIntervalMillis);
    maxIntervalNanos = TimeUnit.MILLISECONDS.toNanos(maxIntervalMillis);
    lastUploadNanos = startNanos;
  }

  public long getIntervalNanos(long nowNanos) {
    long intervalNanos = Math.max(minIntervalNanos, (nowNanos - startNanos) / ageDivisor);
    return Math.min(maxIntervalNanos, intervalNanos);
  }

  /** Returns the time since the last upload, in intervals. An upload is due above 1. */
  public double getElapsedIntervals(long nowNanos) {
    return (nowNanos - lastUploadNanos) / (double) getIntervalNanos(nowNanos);
  }

  /** Returns {@code startNanos} before the first upload. */
  public long getLastUploadNanos() {
    return lastUploadNanos;
  }

  public void recordUpload(long nowNanos) {
    lastUploadNanos = nowNanos;
  }
}
