package io.taskprof.report.analysis.compare;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.metrics.AttemptTimes;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.JobAttempt;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * The cost and the input of a successful attempt. For an aggregate of {@link #count} attempts, all
 * values are means.
 */
public final class AttemptStats {
  /** Differences in bytes read or allocated below these come from the JVM, not from the input. */
  private static final double NOISE_READ_BYTES = 1 << 20;

  private static final double NOISE_ALLOCATED_BYTES = 32 << 20;

  public final String id;
  public final String jvmId;
  public final String host;
  public final double count;
  public final double userNanos;
  public final double systemNanos;

  /** The wall time that the tables show. */
  public final double wallNanos;

  /** Wall time without run-queue wait and shuffle wait, which have their own rules. */
  public final double netWallNanos;

  /** Whether the engine counted input records or bytes. */
  public final boolean hasInputMetrics;

  public final boolean readsShuffle;

  /** Input records; 0 if the engine did not count them. */
  public final double records;

  /** Input bytes if {@link #hasInputMetrics}, else the bytes that the attempt's threads read. */
  public final double bytes;

  private final double allocatedBytes;
  private double inputRatio = 1;
  private double workFactor = 1;

  AttemptStats(JobAttempt source) {
    TaskAttempt attempt = source.attempt;
    Counters counters = attempt.counters;
    Map<String, Long> metrics = attempt.taskMetrics;
    id = source.id;
    jvmId = source.jvm.id;
    host = source.host;
    count = (double) Math.max(1, attempt.count);
    userNanos = counters.getUserNanos() / count;
    systemNanos = counters.getSystemNanos() / count;
    wallNanos = attempt.wallNanos / count;
    double activeNanos = attempt.wallNanos - AttemptTimes.getShuffleWaitNanos(attempt);
    netWallNanos =
        Math.min(AttemptTimes.getNetWallNanos(activeNanos, counters), (double) attempt.wallNanos)
            / count;
    hasInputMetrics =
        metrics.containsKey(TaskMetricKeys.RECORDS_IN)
            || metrics.containsKey(TaskMetricKeys.BYTES_IN);
    readsShuffle = metrics.getOrDefault(TaskMetricKeys.SHUFFLE_BYTES_IN, 0L) > 0;
    records = metrics.getOrDefault(TaskMetricKeys.RECORDS_IN, 0L) / count;
    bytes =
        (hasInputMetrics
                ? metrics.getOrDefault(TaskMetricKeys.BYTES_IN, 0L)
                : counters.get(Counter.READ_BYTES))
            / count;
    allocatedBytes = counters.get(Counter.ALLOCATED_BYTES) / count;
  }

  /**
   * Creates an aggregate of {@code count} attempts of which only CPU and input totals are known.
   */
  public AttemptStats(String host, long count, Counters cpu, double records, double bytes) {
    id = "";
    jvmId = "";
    this.host = host;
    this.count = (double) Math.max(1, count);
    userNanos = cpu.getUserNanos() / this.count;
    systemNanos = cpu.getSystemNanos() / this.count;
    wallNanos = 0;
    netWallNanos = 0;
    hasInputMetrics = records > 0 || bytes > 0;
    readsShuffle = false;
    this.records = records / this.count;
    this.bytes = bytes / this.count;
    allocatedBytes = 0;
  }

  /**
   * Sets the input ratio and the work factor of each of {@code stageAttempts}. Without input
   * metrics, an attempt that read or allocated at least 25% more than the median is assumed to have
   * had more work, in proportion to its user time.
   */
  static void normalize(List<AttemptStats> stageAttempts) {
    double records = computeMedian(stageAttempts, attempt -> attempt.records);
    double bytes = computeMedian(stageAttempts, attempt -> attempt.bytes);
    double allocatedBytes = computeMedian(stageAttempts, attempt -> attempt.allocatedBytes);
    double userNanos = Math.max(1, computeMedian(stageAttempts, attempt -> attempt.userNanos));
    for (AttemptStats attempt : stageAttempts) {
      if (attempt.hasInputMetrics) {
        // Either more records or larger records can explain a higher cost.
        attempt.inputRatio =
            Math.max(attempt.records / Math.max(1, records), attempt.bytes / Math.max(1, bytes));
        attempt.workFactor = Math.max(1, attempt.inputRatio);
      } else {
        attempt.inputRatio = (attempt.bytes + NOISE_READ_BYTES) / (bytes + NOISE_READ_BYTES);
        boolean hasMoreWork =
            attempt.inputRatio >= 1.25
                || attempt.allocatedBytes >= 1.25 * allocatedBytes + NOISE_ALLOCATED_BYTES;
        attempt.workFactor = hasMoreWork ? Math.max(1, attempt.userNanos / userNanos) : 1;
      }
    }
  }

  /** Returns the input as a multiple of the stage's median input. */
  public double getInputRatio() {
    return inputRatio;
  }

  /**
   * Returns the multiple of the stage's median cost that this attempt's work can explain. It is at
   * least 1, because part of each attempt's cost is independent of its input.
   */
  public double getWorkFactor() {
    return workFactor;
  }

  public double getCpuNanos() {
    return userNanos + systemNanos;
  }

  /** Returns the lower median, in which an aggregate counts as {@link #count} attempts. */
  public static double computeMedian(
      List<AttemptStats> attempts, ToDoubleFunction<AttemptStats> toValue) {
    return Statistics.computeWeightedMedian(attempts, toValue, attempt -> attempt.count);
  }

  /**
   * Returns the median input ratio of {@code attempts}, limited to [0.001, 1]: the part of the
   * input ratio that the work factor omits. The cost of attempts with a lower value is too low as a
   * baseline.
   */
  public static double computeInputFraction(List<AttemptStats> attempts) {
    return Math.max(0.001, Math.min(1, computeMedian(attempts, AttemptStats::getInputRatio)));
  }

  public static double countAttempts(List<AttemptStats> attempts) {
    return Statistics.computeSum(attempts, attempt -> attempt.count);
  }
}
