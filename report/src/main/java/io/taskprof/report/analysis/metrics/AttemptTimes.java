package io.taskprof.report.analysis.metrics;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Phase;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.job.AttemptTotals;
import org.jspecify.annotations.Nullable;

/** The components of attempts' wall time that follow from counters and task metrics. */
public final class AttemptTimes {
  private AttemptTimes() {}

  /**
   * Returns {@code wallNanos} minus the run-queue wait, which estimates the duration on an idle
   * host. The result is at least the CPU time.
   */
  public static double getNetWallNanos(double wallNanos, Counters counters) {
    return Math.max(
        wallNanos - counters.get(Counter.RUN_QUEUE_NANOS), (double) counters.getCpuNanos());
  }

  /** Returns the wall time that is not CPU time, run-queue wait or a GC pause; at least 0. */
  public static double getIdleNanos(AttemptTotals totals, double childCpuNanos) {
    Counters counters = totals.counters;
    long activeNanos =
        counters.getCpuNanos()
            + counters.get(Counter.RUN_QUEUE_NANOS)
            + counters.get(Counter.GC_PAUSE_NANOS);
    return Math.max(0, totals.wallNanos - activeNanos - childCpuNanos);
  }

  /** Returns the duration of the shuffle phase if there is one, else the engine's fetch wait. */
  public static double getShuffleWaitNanos(TaskAttempt attempt) {
    Phase shuffle = findShufflePhase(attempt);
    return shuffle != null
        ? shuffle.wallNanos
        : 1e6 * attempt.taskMetrics.getOrDefault(TaskMetricKeys.SHUFFLE_WAIT_MILLIS, 0L);
  }

  /** Returns the start of the shuffle phase if there is one, else of {@code attempt}. */
  public static long getShuffleStartMillis(TaskAttempt attempt) {
    Phase shuffle = findShufflePhase(attempt);
    return shuffle != null ? shuffle.startMillis : attempt.startMillis;
  }

  private static @Nullable Phase findShufflePhase(TaskAttempt attempt) {
    Phase shuffle = null;
    for (Phase phase : attempt.phases) {
      shuffle = phase.name.equals("shuffle") ? phase : shuffle;
    }
    return shuffle;
  }
}
