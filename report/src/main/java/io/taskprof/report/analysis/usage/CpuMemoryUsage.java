package io.taskprof.report.analysis.usage;

/** The reserved and used CPU and memory of a set of containers, including child processes. */
public final class CpuMemoryUsage {
  public static final CpuMemoryUsage NONE =
      new CpuMemoryUsage(ResourceUsage.NONE, ResourceUsage.NONE);

  public final ResourceUsage coreSeconds;

  /** The used amount is the resident memory of the process tree. */
  public final ResourceUsage mbSeconds;

  public CpuMemoryUsage(ResourceUsage coreSeconds, ResourceUsage mbSeconds) {
    this.coreSeconds = coreSeconds;
    this.mbSeconds = mbSeconds;
  }

  public CpuMemoryUsage plus(CpuMemoryUsage other) {
    return new CpuMemoryUsage(coreSeconds.plus(other.coreSeconds), mbSeconds.plus(other.mbSeconds));
  }

  public CpuMemoryUsage times(double factor) {
    return new CpuMemoryUsage(coreSeconds.times(factor), mbSeconds.times(factor));
  }
}
