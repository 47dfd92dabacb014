package io.taskprof.report.analysis.compare;

import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.analysis.metrics.WorkUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** One host's cost in one {@link PeerGroup}, against the baseline hosts' cost for the same work. */
public final class HostDeviation {
  public final String stage;
  public final HostAttemptStats stats;
  public final boolean isSystemOutlier;
  public final CpuComparison cpu;

  /** 0 unless the host is an outlier in net wall time. */
  public final double excessNetWallNanos;

  private final List<HostAttemptStats> baseline;

  /** The multiple of a baseline host's cost per work that is expected of this host. */
  private final double work;

  HostDeviation(
      String stage,
      HostAttemptStats stats,
      List<HostAttemptStats> baseline,
      boolean isSystemOutlier,
      boolean isWallOutlier) {
    this.stage = stage;
    this.stats = stats;
    this.baseline = baseline;
    this.isSystemOutlier = isSystemOutlier;
    // Work that is only inferred from user time must not explain away excess system time.
    work =
        isSystemOutlier && !stats.hasInputMetrics
            ? stats.attemptCount
            : stats.work * stats.getInputScale(HostAttemptStats.computeInputFraction(baseline));
    cpu = compareCpu(WorkUnit.ATTEMPT);
    excessNetWallNanos =
        isWallOutlier ? stats.netWallNanos - getBaselineNetWallNanos(WorkUnit.ATTEMPT) : 0;
  }

  /** Returns the first unit that the engine counted on the outliers and on their baseline hosts. */
  public static WorkUnit selectCommonUnit(List<HostDeviation> deviations) {
    for (WorkUnit unit : WorkUnit.values()) {
      if (deviations.stream().allMatch(deviation -> deviation.isComparableBy(unit))
          && deviations.stream().anyMatch(deviation -> deviation.stats.getWork(unit) > 0)) {
        return unit;
      }
    }
    return WorkUnit.ATTEMPT;
  }

  private boolean isComparableBy(WorkUnit unit) {
    return stats.hasInputMetrics && Statistics.computeSum(baseline, host -> host.getWork(unit)) > 0;
  }

  public static CpuComparison sumCpu(List<HostDeviation> deviations, WorkUnit unit) {
    return deviations.stream()
        .map(deviation -> deviation.compareCpu(unit))
        .reduce(CpuComparison.NONE, CpuComparison::plus);
  }

  /**
   * Compares CPU time per {@code unit}. For records and bytes the baseline is proportional to the
   * input. For attempts it is not reduced for less input, so only that is used to detect outliers.
   */
  private CpuComparison compareCpu(WorkUnit unit) {
    return new CpuComparison(
        stats.cpuNanos,
        stats.systemNanos,
        scaleBaseline(host -> host.cpuNanos, unit),
        scaleBaseline(host -> host.systemNanos, unit));
  }

  public double getBaselineNetWallNanos(WorkUnit unit) {
    return scaleBaseline(host -> host.netWallNanos, unit);
  }

  public double getLostNanos() {
    return Math.max(cpu.getExcessNanos(), excessNetWallNanos);
  }

  /** Returns the time of which {@link #getLostNanos} is a part. */
  public double getTotalNanos() {
    return Math.max(cpu.cpuNanos, getLostNanos() + cpu.baselineCpuNanos);
  }

  public static int countJvms(List<HostDeviation> deviations) {
    Set<String> jvmIds = new HashSet<>();
    for (HostDeviation deviation : deviations) {
      deviation.stats.attempts.forEach(attempt -> jvmIds.add(attempt.jvmId));
    }
    return jvmIds.size();
  }

  private double scaleBaseline(ToDoubleFunction<HostAttemptStats> toCost, WorkUnit unit) {
    if (unit == WorkUnit.ATTEMPT) {
      return work
          * Statistics.computeMedian(baseline, host -> toCost.applyAsDouble(host) / host.work);
    }
    return stats.getWork(unit)
        * Statistics.computeSum(baseline, toCost)
        / Statistics.computeSum(baseline, host -> host.getWork(unit));
  }
}
