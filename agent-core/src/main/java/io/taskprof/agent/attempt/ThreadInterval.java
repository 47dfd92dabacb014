package io.taskprof.agent.attempt;

import io.taskprof.profile.Counters;
import org.jspecify.annotations.Nullable;

/** An interval during which one thread worked for one attempt and phase, or for none. */
final class ThreadInterval {
  final @Nullable RunningAttempt attempt;
  final String phase;
  final long startNanos;
  final long endNanos;

  /** From the thread's CPU clock; -1 if the JVM has none. */
  final long cpuNanos;

  final long allocatedBytes;
  final long gcPauseNanos;

  /** The cumulative /proc counters at {@link #endNanos}, or null if they were not read. */
  final @Nullable Counters osCounters;

  ThreadInterval(
      @Nullable RunningAttempt attempt,
      String phase,
      long startNanos,
      long endNanos,
      long cpuNanos,
      long allocatedBytes,
      long gcPauseNanos,
      @Nullable Counters osCounters) {
    this.attempt = attempt;
    this.phase = phase;
    this.startNanos = startNanos;
    this.endNanos = endNanos;
    this.cpuNanos = cpuNanos;
    this.allocatedBytes = allocatedBytes;
    this.gcPauseNanos = gcPauseNanos;
    this.osCounters = osCounters;
  }
}
