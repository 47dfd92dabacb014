package io.taskprof.profile;

import java.util.Map;

/**
 * A JVM's counters and gauges at one instant. Counters are cumulative since the process started.
 */
public final class CounterSnapshot {
  private static final long MIN_SURGE_BYTES = 128 << 20;

  public final long timeMillis;

  /** The kernel's counters for the entire process. */
  public final Counters process;

  /** Descendant processes, live and reaped. Not part of {@link #process}. */
  public final Counters children;

  /**
   * The threads' counters, summed by kind. Exited threads count with their last observed values.
   * The excess of {@link #process} over the sum of the groups is the remainder: threads that
   * started and exited between two snapshots.
   */
  public final Map<ThreadKind, Counters> groups;

  public final Map<Gauge, Long> gauges;

  public CounterSnapshot(
      long timeMillis,
      Counters process,
      Counters children,
      Map<ThreadKind, Counters> groups,
      Map<Gauge, Long> gauges) {
    this.timeMillis = timeMillis;
    this.process = process;
    this.children = children;
    this.groups = ImmutableCopies.copyMap(groups);
    this.gauges = ImmutableCopies.copyMap(gauges);
  }

  public Counters getGroup(ThreadKind kind) {
    return groups.getOrDefault(kind, Counters.NONE);
  }

  /** Returns the value of {@code gauge}, or 0 if it was not measured. */
  public long getGauge(Gauge gauge) {
    return gauges.getOrDefault(gauge, 0L);
  }

  /**
   * Returns whether the peak RSS of the process tree or the peak live heap has grown by 20% and 128
   * MB. A kill may follow, so the stacks since {@code earlier} should be saved soon.
   */
  public boolean hasMemorySurgedSince(CounterSnapshot earlier) {
    return hasSurged(Gauge.PEAK_TREE_RESIDENT_BYTES, earlier)
        || hasSurged(Gauge.PEAK_HEAP_LIVE_BYTES, earlier);
  }

  private boolean hasSurged(Gauge gauge, CounterSnapshot earlier) {
    long earlierBytes = earlier.getGauge(gauge);
    return getGauge(gauge) - earlierBytes >= Math.max(MIN_SURGE_BYTES, earlierBytes / 5);
  }

  /**
   * Returns the resident bytes outside the heap, given that at most {@code touchedHeapBytes} of the
   * heap are resident. That bound is ignored if the resident heap was measured.
   */
  public long estimateOffHeapBytes(long touchedHeapBytes) {
    return getGauge(Gauge.RESIDENT_BYTES)
        - gauges.getOrDefault(
            Gauge.HEAP_RESIDENT_BYTES,
            Math.min(getGauge(Gauge.HEAP_COMMITTED_BYTES), touchedHeapBytes));
  }
}
