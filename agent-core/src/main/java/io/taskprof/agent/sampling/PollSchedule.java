package io.taskprof.agent.sampling;

/**
 * The mean interval between polls: the shortest that keeps their CPU time and their safepoint
 * pauses within the limits. Confined to the sampler thread, except for {@link #setLimits} and
 * {@link #hasSlowPauses}.
 */
final class PollSchedule {
  /** Flushes share the safepoint budget, so polls get half as much while it is in debt. */
  private static final double MAX_PAUSE_FRACTION = 0.008;

  private static final long MAX_INTERVAL_NANOS = 1_500_000_000;
  private static final long OUTLIER_NANOS = 3_000_000;
  private static final double SMOOTHING_FACTOR = 0.1;

  /** With longer pauses, fewer than 8 dumps a second fit into the budget. */
  private static final long SLOW_PAUSE_NANOS = 1_000_000;

  private volatile boolean hasSlowPauses;
  private volatile long minIntervalNanos;
  private volatile double maxCpuFraction;
  private double meanCpuNanos;
  private double meanPauseNanos;

  /**
   * @param maxCpuFraction of one core
   */
  void setLimits(long minIntervalNanos, double maxCpuFraction) {
    this.minIntervalNanos = minIntervalNanos;
    this.maxCpuFraction = maxCpuFraction;
  }

  void recordPoll(long cpuNanos, long pauseNanos) {
    meanCpuNanos += SMOOTHING_FACTOR * (cpuNanos - meanCpuNanos);
    // An outlier is usually a coincident safepoint of the JVM. The budget is still charged with it.
    double cappedNanos = Math.min((double) pauseNanos, 4 * meanPauseNanos + OUTLIER_NANOS);
    meanPauseNanos += SMOOTHING_FACTOR * (cappedNanos - meanPauseNanos);
    hasSlowPauses = meanPauseNanos > (hasSlowPauses ? SLOW_PAUSE_NANOS / 2 : SLOW_PAUSE_NANOS);
  }

  /** Whether long pauses leave too few dumps, as on a host without a free core. Thread-safe. */
  boolean hasSlowPauses() {
    return hasSlowPauses;
  }

  long getIntervalNanos(boolean isInDebt) {
    double maxPauseFraction = isInDebt ? MAX_PAUSE_FRACTION / 2 : MAX_PAUSE_FRACTION;
    double nanos = Math.max(meanCpuNanos / maxCpuFraction, meanPauseNanos / maxPauseFraction);
    return Math.max(minIntervalNanos, Math.min(MAX_INTERVAL_NANOS, (long) nanos));
  }
}
