package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects memory that is repeatedly mapped, touched and unmapped. */
public final class PageFaultRateRule extends HostStageRule {
  /** An upper bound of the cost of one fault, including its part of mmap and munmap. */
  private static final double MAX_NANOS_PER_FAULT = 15_000;

  public PageFaultRateRule() {
    super(
        "page-fault-churn",
        ReportView.SYSTEM_STACKS,
        OverheadType.SYSTEM_CPU,
        RuleInput.PAGE_FAULTS);
  }

  @Override
  protected int getAttributionOrder() {
    return 1;
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    // A heap that grows and moves objects explains up to twice the peak resident pages.
    double repeatedFaults = stats.getCounter(Counter.MINOR_FAULTS) - 2 * stats.firstTouchFaults;
    return repeatedFaults < 20_000
        ? 0
        : Math.min(context.getUnattributedSystemNanos(stats), repeatedFaults * MAX_NANOS_PER_FAULT);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double faults = matches.getCounter(Counter.MINOR_FAULTS);
    double firstTouchFaults = matches.computeSum(stats -> stats.firstTouchFaults);
    FindingStacks stacks = matches.selectStacks(StackMetric.SYSTEM, null);
    finding
        .summary(
            "%s, tasks cause %s page faults per CPU second, and %s of their CPU time is system"
                + " time.%s",
            matches.describeLocation(),
            formatCount(matches.toRatePerCpuSecond(faults)),
            formatRoundedPercent(matches.getSystemFraction()),
            stacks.describeTopMethod())
        .explanation(
            "The page faults far exceed the JVM's peak resident pages, so memory is repeatedly"
                + " released to the kernel and allocated again. The kernel maps, and often"
                + " zeroes, each page every time.")
        .remedy(describeRemedy(matches, stacks))
        .evidence("minor page faults", faults, Unit.COUNT)
        .evidence("peak resident pages", Math.rint(firstTouchFaults), Unit.COUNT)
        .evidence("system fraction of CPU time", matches.getSystemFraction(), Unit.FRACTION)
        .stacks(stacks);
  }

  private static String describeRemedy(RuleMatches matches, FindingStacks stacks) {
    double codecNanos =
        matches.computeSum(
            stats -> stats.categoryTimes.getNanos(StackCategory.COMPRESSION, StackMetric.SYSTEM));
    String method = stacks.findTopMethod();
    if (codecNanos > matches.counters.getSystemNanos() / 2.0) {
      // The tables of a high level exceed the 32 MB up to which glibc's thresholds can retain them.
      return "Open fewer compressed streams, by writing fewer partitions or files: each allocates the codec's tables.";
    } else if (matches.computeSum(PageFaultRateRule::countRecommittedHeapPages)
        > matches.getCounter(Counter.MINOR_FAULTS) / 10) {
      return "Set -Xms equal to -Xmx in the tasks' JVM options, so that the heap does not shrink.";
    } else if (FrameOrigin.of(method) == FrameOrigin.JOB) {
      return "In " + method + ", allocate each native buffer or file mapping once, and reuse it.";
    }
    return "Set MALLOC_TRIM_THRESHOLD_=1073741824 and MALLOC_MMAP_THRESHOLD_=33554432 in the tasks'"
        + " environment, so that glibc reuses freed blocks of up to 32 MB.";
  }

  /**
   * Counts the heap pages that are committed again during {@code stats}, after an earlier release.
   * It is a lower bound, because the heap can shrink and grow between two snapshots.
   */
  private static double countRecommittedHeapPages(HostStageStats stats) {
    double bytes = 0;
    for (JvmProfile jvm : stats.jvms) {
      CounterSnapshot previous = null;
      long maxBytes = 0;
      for (CounterSnapshot snapshot : jvm.snapshots) {
        long committedBytes = snapshot.getGauge(Gauge.HEAP_COMMITTED_BYTES);
        if (previous != null
            && previous.timeMillis < stats.totals.endMillis
            && snapshot.timeMillis > stats.totals.startMillis) {
          bytes +=
              (double)
                  Math.max(
                      0,
                      Math.min(committedBytes, maxBytes)
                          - previous.getGauge(Gauge.HEAP_COMMITTED_BYTES));
        }
        maxBytes = Math.max(maxBytes, committedBytes);
        previous = snapshot;
      }
    }
    return bytes / HostStageStats.PAGE_BYTES;
  }
}
