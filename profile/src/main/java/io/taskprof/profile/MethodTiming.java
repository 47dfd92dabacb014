package io.taskprof.profile;

/** The calls of one instrumented method since the JVM started. */
public final class MethodTiming {
  /** {@code pkg.Class.method}. */
  public final String method;

  public final long calls;

  /** Excludes the time in instrumented callees. */
  public final long selfNanos;

  /** Includes callees. In a recursion, only the outermost call counts. */
  public final long totalNanos;

  /** The durations of the timed calls. Unlike other histograms, in nanoseconds. */
  public final EncodedHistogram durations;

  public MethodTiming(
      String method, long calls, long selfNanos, long totalNanos, EncodedHistogram durations) {
    this.method = method;
    this.calls = calls;
    this.selfNanos = selfNanos;
    this.totalNanos = totalNanos;
    this.durations = durations;
  }
}
