package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A thread's clock deltas between consecutive polls, and the dumps taken at them, in order. */
public final class PollWindows {
  /** The interval between two polls. */
  public static final class Window {
    final long startNanos;
    final long endNanos;
    final long cpuNanos;

    final long runQueueNanos;

    /** -1 if unavailable. */
    final long systemNanos;

    final long faultCount;

    /** The Java thread state at the end; {@link StackMetric#IO_WAIT} means RUNNABLE. */
    final StackMetric waitMetric;

    /** False if the safepoint budget forbade a dump at the end. */
    final boolean dumpPermitted;

    public Window(
        long startNanos,
        long endNanos,
        long cpuNanos,
        long runQueueNanos,
        long systemNanos,
        long faultCount,
        StackMetric waitMetric,
        boolean dumpPermitted) {
      this.startNanos = startNanos;
      this.endNanos = endNanos;
      this.cpuNanos = cpuNanos;
      this.runQueueNanos = runQueueNanos;
      this.systemNanos = systemNanos;
      this.faultCount = faultCount;
      this.waitMetric = waitMetric;
      this.dumpPermitted = dumpPermitted;
    }

    /** Returns CPU time / runnable time. The kernel counts a run-queue wait only when it ends. */
    double getRunningFraction() {
      long runnableNanos = Math.min(getLengthNanos(), cpuNanos + runQueueNanos);
      return Math.min(1, cpuNanos / (double) Math.max(1, runnableNanos));
    }

    long getLengthNanos() {
      return endNanos - startNanos;
    }
  }

  public static final long MIN_GAP_NANOS = 1_000_000_000;
  private static final int MIN_GAP_TO_MEDIAN_RATIO = 10;

  final List<Window> all = new ArrayList<>();
  final List<StackSample> dumps = new ArrayList<>();
  private long shortestGapNanos = Long.MAX_VALUE;

  public void add(Window window) {
    all.add(window);
  }

  public void add(StackSample dump) {
    dumps.add(dump);
  }

  /** Makes windows of at least {@code lengthNanos} gaps, regardless of the median length. */
  public void recordGap(long lengthNanos) {
    shortestGapNanos = Math.min(shortestGapNanos, lengthNanos);
  }

  public int size() {
    return all.size();
  }

  /** Returns the window whose coverage contains {@code nanos}, or null. */
  @Nullable Window findWindow(long nanos) {
    int low = 0;
    int high = all.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (nanos - all.get(middle).endNanos > 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    boolean isInside =
        high >= 0 && nanos - all.get(low).startNanos >= 0 && nanos - getCoverageEndNanos(low) <= 0;
    return isInside ? all.get(low) : null;
  }

  /** Returns the length above which a window is a gap in polling, as after SIGSTOP. */
  long getMinGapNanos() {
    long[] lengths = all.stream().mapToLong(Window::getLengthNanos).sorted().toArray();
    long medianNanos = lengths.length == 0 ? 0 : lengths[(lengths.length - 1) / 2];
    return Math.max(
        MIN_GAP_NANOS, Math.min(shortestGapNanos - 1, MIN_GAP_TO_MEDIAN_RATIO * medianNanos));
  }

  /**
   * Returns the end of window {@code index}. The last window is extended by twice its length, to
   * represent the one that has not ended yet.
   */
  long getCoverageEndNanos(int index) {
    Window window = all.get(index);
    return window.endNanos + (index == all.size() - 1 ? 2 * window.getLengthNanos() : 0);
  }
}
