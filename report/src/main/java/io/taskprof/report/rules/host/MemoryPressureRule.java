package io.taskprof.report.rules.host;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.EngineConfig;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;

/** Detects a host on which threads stall for reclaim, compaction or swap-in. */
public final class MemoryPressureRule extends HostSettingRule {
  private static final double STALL_SECONDS = 0.002;
  private static final double SWAP_IN_SECONDS = 0.0005;

  /** PSI counts the stalls of all these causes together. */
  private enum Cause {
    LOW_MEMORY("too little free memory"),
    COMPACTION("fragmented memory"),
    CGROUP_LIMIT("a container at its cgroup's memory limit"),
    UNKNOWN("memory stalls of unknown cause");

    final String condition;

    Cause(String condition) {
      this.condition = condition;
    }
  }

  public MemoryPressureRule() {
    super(
        "memory-pressure",
        Precedence.MEMORY_PRESSURE,
        RuleInput.VMSTAT,
        HostSettingKeys.MEMORY_MB,
        HostSettingKeys.SWAPPINESS);
  }

  @Override
  String describeCondition(HostMetrics host) {
    if (!(getSignal(host) >= 0.1)) {
      return "";
    }
    Cause cause = findCause(host);
    boolean isThpCompaction =
        cause == Cause.COMPACTION && !new ThpCompactionRule().describeCondition(host).isEmpty();
    return isThpCompaction ? "" : cause.condition;
  }

  /** A cause counts if its host-wide counters can explain at least 10% of the stall time. */
  private Cause findCause(HostMetrics host) {
    double minFraction = 0.1 * getSignal(host);
    double reclaimFraction = host.getRate(HostCounterKeys.ALLOCATION_STALLS) * STALL_SECONDS;
    double compactionFraction = host.getRate(HostCounterKeys.COMPACTION_STALLS) * STALL_SECONDS;
    // An allocation that fails to compact memory then reclaims some, and counts as both.
    if (compactionFraction >= minFraction && !(reclaimFraction > 2 * compactionFraction)) {
      return Cause.COMPACTION;
    } else if (reclaimFraction >= minFraction) {
      return Cause.LOW_MEMORY;
    } else if (host.getRate(HostCounterKeys.MEMORY_LIMIT_HITS) >= 1) {
      return Cause.CGROUP_LIMIT;
    }
    return host.getRate(HostCounterKeys.SWAPPED_IN_PAGES) * SWAP_IN_SECONDS >= minFraction
        ? Cause.LOW_MEMORY
        : Cause.UNKNOWN;
  }

  /** Returns the fraction of time with a stalled thread: from PSI if available, else estimated. */
  @Override
  double getSignal(HostMetrics host) {
    double stallFraction = host.getRate(HostCounterKeys.MEMORY_STALL_MICROS) / 1e6;
    return Double.isNaN(stallFraction)
        ? host.getRate(HostCounterKeys.ALLOCATION_STALLS) * STALL_SECONDS
            + host.getRate(HostCounterKeys.SWAPPED_IN_PAGES) * SWAP_IN_SECONDS
        : stallFraction;
  }

  @Override
  double getMaxCostFraction(double stallFraction) {
    return stallFraction;
  }

  @Override
  double estimateDirectNanos(HostStageStats stats) {
    double faults = stats.getCounter(Counter.MAJOR_FAULTS) + stats.gc.get(Counter.MAJOR_FAULTS);
    return Math.min(faults * 5e6, stats.netWallNanos - stats.getCpuNanos());
  }

  @Override
  String describeSignal(HostMetrics host, double baselineSignal) {
    double swapInRate = host.getRate(HostCounterKeys.SWAPPED_IN_PAGES);
    double stallRate = host.getRate(HostCounterKeys.ALLOCATION_STALLS);
    if (swapInRate * SWAP_IN_SECONDS > Math.max(stallRate * STALL_SECONDS, 0.1 * getSignal(host))) {
      return formatCount(swapInRate) + " pages per second are swapped in";
    }
    return findCause(host) == Cause.LOW_MEMORY
        ? "threads stall in direct reclaim " + formatCount(stallRate) + " times per second"
        : "at least one thread is stalled for memory "
            + formatRoundedPercent(getSignal(host))
            + " of the time";
  }

  @Override
  String describeFix(HostMetrics host) {
    switch (findCause(host)) {
      case LOW_MEMORY:
        return "find the processes that use the memory (`ps -eo rss,user,comm --sort=-rss | head`), and to run fewer of them";
      case COMPACTION:
        String directory = host.getSetting(HostSettingKeys.THP_DIRECTORY);
        // With the other values, a page fault never compacts memory for a huge page.
        return host.getSetting(HostSettingKeys.THP_DEFRAG).contains("madvise")
            ? "run `echo defer > " + directory + "/defrag`, which compacts memory in the background"
            : "defragment the memory with `echo 1 > /proc/sys/vm/compact_memory`";
      case CGROUP_LIMIT:
        return "raise the container's memory limit";
      default:
        return "find the cgroup that stalls, with `grep -r some /sys/fs/cgroup --include=memory.pressure`";
    }
  }

  @Override
  String describeFixForJob(HostMetrics host, RuleContext context) {
    return findCause(host) == Cause.LOW_MEMORY && new EngineConfig(context).isOnYarn()
        ? "lower yarn.nodemanager.resource.memory-mb until the containers fit"
        : describeFix(host);
  }

  @Override
  void addExplanation(HostMetrics host, HostMetrics baseline, Finding.Builder finding) {
    finding.explanation(
        "A thread stalls while it reclaims pages for the host or for its cgroup, compacts memory,"
            + " or waits for a page that was evicted. The counters are host-wide, so they show"
            + " correlation with the job's lost time, not which process uses the memory.");
    addRate(finding, "compaction stalls", HostCounterKeys.COMPACTION_STALLS, host, baseline);
    addRate(
        finding, "hits of the cgroup's limit", HostCounterKeys.MEMORY_LIMIT_HITS, host, baseline);
    addRate(finding, "allocation stalls", HostCounterKeys.ALLOCATION_STALLS, host, baseline);
    addRate(
        finding,
        "pages scanned by direct reclaim",
        HostCounterKeys.DIRECTLY_SCANNED_PAGES,
        host,
        baseline);
    addRate(finding, "pages swapped in", HostCounterKeys.SWAPPED_IN_PAGES, host, baseline);
    finding.evidence(
        "memory stall time on the host (PSI)",
        host.getRate(HostCounterKeys.MEMORY_STALL_MICROS) / 1e6,
        Unit.FRACTION,
        baseline.getRate(HostCounterKeys.MEMORY_STALL_MICROS) / 1e6);
  }
}
