package io.taskprof.agent.instrument;

import io.taskprof.profile.EncodedHistogram;
import java.util.concurrent.ThreadLocalRandom;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The calls and times of one method name over all threads. Overloads share an instance. */
final class MethodStats {
  static final int ALWAYS_TIMED_CALLS = 1000;

  /** On average, one call is timed per this many clock read costs of the method's run time. */
  private static final int CLOCK_COST_RATIO = 500;

  /**
   * The duration of {@code System.nanoTime} on this host. {@link ShadowStackSampler} updates it.
   */
  static volatile long clockCostNanos = 30;

  final String name;

  /** The index of the call counter, if the method is trivial. See {@link ClassAnalyzer}. */
  volatile int counterIndex = MethodRegistry.NONE;

  /** The last shadow stack sample that contained this method. Only the sampler thread uses it. */
  long lastSampleId;

  /** The calls made, plus the unused budgets of untimed calls. */
  private long grantedCalls;

  private long selfNanos;
  private long totalNanos;
  private long averageNanos;
  private long timedCalls;
  private @Nullable SparseHistogram durations;
  private @Nullable EncodedHistogram encoded;

  MethodStats(String name) {
    this.name = name;
  }

  /**
   * Counts a timed call, and returns a budget: the number of following calls that are not timed.
   */
  synchronized int beginTimedCall(boolean grantsBudget) {
    int budget = 0;
    if (grantsBudget && timedCalls >= ALWAYS_TIMED_CALLS) {
      long costNanos = clockCostNanos;
      int period =
          (int) (CLOCK_COST_RATIO * costNanos / Math.max(costNanos / 8, averageNanos - costNanos));
      // Randomised to avoid aliasing with a loop.
      budget =
          period < 2 ? 0 : ThreadLocalRandom.current().nextInt(period / 2, period + period / 2);
    }
    grantedCalls += 1 + budget;
    return budget;
  }

  /** Ends a timed call, which counts as {@code weight} calls in the histogram. */
  synchronized void endTimedCall(long nanos, long calleeNanos, boolean outermost, int weight) {
    addTime(nanos - calleeNanos, outermost ? nanos : 0);
    averageNanos += (nanos - averageNanos) / 4;
    timedCalls++;
    encoded = null;
    if (durations == null) {
      durations = new SparseHistogram();
    }
    durations.add(nanos, weight);
  }

  synchronized void addTime(long selfDeltaNanos, long totalDeltaNanos) {
    selfNanos += selfDeltaNanos;
    totalNanos += totalDeltaNanos;
  }

  synchronized void returnBudget(int budget) {
    grantedCalls -= budget;
  }

  synchronized Snapshot createSnapshot() {
    return new Snapshot(this, grantedCalls, selfNanos, totalNanos);
  }

  /** Overwrites {@code buffer}. */
  synchronized EncodedHistogram encodeDurations(Histogram buffer) {
    if (encoded == null) {
      buffer.reset();
      if (durations != null) {
        durations.addTo(buffer);
      }
      encoded = EncodedHistogram.of(buffer);
    }
    return encoded;
  }

  /** A mutable copy, which {@link ShadowStack#adjustSnapshots} completes. */
  static final class Snapshot {
    final MethodStats stats;

    /** Whether no call of the method or its overloads was timed, as for a trivial method. */
    final boolean isOnlyCounted;

    long calls;
    long selfNanos;
    long totalNanos;

    private Snapshot(MethodStats stats, long calls, long selfNanos, long totalNanos) {
      this.stats = stats;
      this.isOnlyCounted = calls == 0;
      this.calls = calls;
      this.selfNanos = selfNanos;
      this.totalNanos = totalNanos;
    }
  }
}
