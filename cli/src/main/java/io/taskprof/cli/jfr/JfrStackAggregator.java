package io.taskprof.cli.jfr;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sums the amounts of one {@link EventSource} in one chunk by time, metric and stack. */
final class JfrStackAggregator {
  private static final long BUCKET_NANOS = 10_000_000_000L;

  /** The resolution at which samples are matched with the intervals of {@code jdk.CPULoad}. */
  private static final long SLOT_NANOS = 100_000_000;

  private static final int MIN_CALIBRATION_SAMPLES = 10;

  /** The events of one metric and thread kind within {@link #BUCKET_NANOS}. */
  static final class Bucket {
    final StackMetric metric;
    final ThreadKind threadKind;
    private final Map<CallStack, double[]> amountAndCountByStack = new LinkedHashMap<>();
    private long firstNanos = Long.MAX_VALUE;
    private long lastNanos;

    private Bucket(StackMetric metric, ThreadKind threadKind) {
      this.metric = metric;
      this.threadKind = threadKind;
    }

    long getMidpointNanos() {
      return firstNanos + (lastNanos - firstNanos) / 2;
    }

    WeightedStacks toWeights(SampleLabels labels, double scale) {
      double unit = metric == StackMetric.ALLOCATED ? scale : scale / 1000;
      WeightedStacks.Builder rows = new WeightedStacks.Builder();
      amountAndCountByStack.forEach((stack, row) -> rows.add(stack, row[0] * unit, row[1]));
      return rows.build(firstNanos / 1_000_000, lastNanos / 1_000_000, labels, metric);
    }
  }

  final EventSource source;

  /** Whether the sampler covers all threads and code, so that no CPU time is unsampled. */
  boolean coversWholeProcess;

  /** Scales the amounts where {@link #getCalibrationFactor} has no result. */
  double defaultFactor = 1;

  private final long startNanos;
  private final long endNanos;
  private final Map<List<Object>, Bucket> buckets = new LinkedHashMap<>();
  private final Map<Long, double[]> amountAndCountBySlot = new LinkedHashMap<>();

  JfrStackAggregator(EventSource source, long startNanos, long endNanos) {
    this.source = source;
    this.startNanos = startNanos;
    this.endNanos = endNanos;
  }

  /**
   * @param amount nanoseconds, or bytes for {@link StackMetric#ALLOCATED}
   */
  void addWeight(
      long timeNanos,
      StackMetric metric,
      ThreadKind threadKind,
      CallStack stack,
      double amount,
      double count) {
    Bucket bucket =
        buckets.computeIfAbsent(
            Arrays.asList(timeNanos / BUCKET_NANOS, metric, threadKind),
            unused -> new Bucket(metric, threadKind));
    bucket.firstNanos = Math.min(bucket.firstNanos, timeNanos);
    bucket.lastNanos = Math.max(bucket.lastNanos, timeNanos);
    addRow(bucket.amountAndCountByStack, stack, amount, count);
    if (source.isCpu()) {
      addRow(amountAndCountBySlot, timeNanos / SLOT_NANOS, amount, count);
    }
  }

  Collection<Bucket> getBuckets() {
    return buckets.values();
  }

  /**
   * The ratio of measured CPU time to sampled time, where {@code load} covers the samples. The
   * stated interval alone is not enough: a timer fires at most once in a kernel tick, and some
   * samplers count threads in the run queue.
   *
   * @return NaN if fewer than {@link #MIN_CALIBRATION_SAMPLES} are covered
   */
  double getCalibrationFactor(CpuLoadIntegrator load) {
    double sampledNanos = 0;
    double sampleCount = 0;
    for (Map.Entry<Long, double[]> slot : amountAndCountBySlot.entrySet()) {
      long slotStart = Math.max(startNanos, slot.getKey() * SLOT_NANOS);
      long slotEnd = Math.min(endNanos, (slot.getKey() + 1) * SLOT_NANOS);
      if (slotStart < slotEnd) {
        double coverage =
            load.integrateRange(slotStart, slotEnd).coveredNanos / (slotEnd - slotStart);
        sampledNanos += coverage * slot.getValue()[0];
        sampleCount += coverage * slot.getValue()[1];
      }
    }
    if (sampleCount < MIN_CALIBRATION_SAMPLES || sampledNanos <= 0) {
      return Double.NaN;
    }
    double factor = load.integrateRange(startNanos, endNanos).getCpuNanos() / sampledNanos;
    return factor <= 0 ? Double.NaN : coversWholeProcess ? factor : Math.min(1, factor);
  }

  private static <K> void addRow(Map<K, double[]> rows, K key, double amount, double count) {
    double[] row = rows.computeIfAbsent(key, unused -> new double[2]);
    row[0] += amount;
    row[1] += count;
  }
}
