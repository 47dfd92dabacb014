package io.taskprof.report.analysis.usage;

import java.util.Map;

/** The part of a job's reservation and usage that belongs to one stage or host. */
public final class UsageBreakdown {
  public final String name;
  public final CpuMemoryUsage usage;

  /** The maximum of each component over its containers. */
  public final MemoryUsage peak;

  public UsageBreakdown(String name, CpuMemoryUsage usage, MemoryUsage peak) {
    this.name = name;
    this.usage = usage;
    this.peak = peak;
  }

  static void add(
      Map<String, UsageBreakdown> breakdowns, String name, CpuMemoryUsage usage, MemoryUsage peak) {
    UsageBreakdown previous = breakdowns.get(name);
    breakdowns.put(
        name,
        previous == null
            ? new UsageBreakdown(name, usage, peak)
            : new UsageBreakdown(name, previous.usage.plus(usage), previous.peak.max(peak)));
  }
}
