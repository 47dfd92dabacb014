package io.taskprof.report.analysis.compare;

/** The CPU time that a host used, and the time that the baseline hosts need for the same work. */
public final class CpuComparison {
  static final double MIN_COST_RATIO = 1.3;
  static final double MIN_SYSTEM_FRACTION_GAP = 0.12;

  /** Excludes a system fraction that is high only because the user time is low. */
  static final double MIN_SYSTEM_TIME_RATIO = 1.5;

  public static final CpuComparison NONE = new CpuComparison(0, 0, 0, 0);

  public final double cpuNanos;
  public final double systemNanos;
  public final double baselineCpuNanos;
  public final double baselineSystemNanos;

  CpuComparison(
      double cpuNanos, double systemNanos, double baselineCpuNanos, double baselineSystemNanos) {
    this.cpuNanos = cpuNanos;
    this.systemNanos = systemNanos;
    this.baselineCpuNanos = baselineCpuNanos;
    this.baselineSystemNanos = baselineSystemNanos;
  }

  public CpuComparison plus(CpuComparison other) {
    return new CpuComparison(
        cpuNanos + other.cpuNanos,
        systemNanos + other.systemNanos,
        baselineCpuNanos + other.baselineCpuNanos,
        baselineSystemNanos + other.baselineSystemNanos);
  }

  public double getCostRatio() {
    return cpuNanos / baselineCpuNanos;
  }

  public double getSystemFraction() {
    return systemNanos / cpuNanos;
  }

  public double getBaselineSystemFraction() {
    return baselineSystemNanos / baselineCpuNanos;
  }

  public double getExcessSystemNanos() {
    return systemNanos - baselineSystemNanos;
  }

  /**
   * Returns the larger of the excess CPU time and the excess system time. If tasks run for a fixed
   * duration, system time displaces user time and the CPU time is unchanged.
   */
  public double getExcessNanos() {
    return Math.max(0, Math.max(cpuNanos - baselineCpuNanos, getExcessSystemNanos()));
  }

  /** Tests only the effect size. The caller must also test statistical significance. */
  public boolean exceedsThresholds() {
    return getCostRatio() >= MIN_COST_RATIO
        || (getSystemFraction() - getBaselineSystemFraction() >= MIN_SYSTEM_FRACTION_GAP
            && systemNanos >= MIN_SYSTEM_TIME_RATIO * baselineSystemNanos);
  }
}
