package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects CPU time in select, poll or yield with almost no I/O. A blocked select uses no CPU. */
public final class BusyPollRule extends HostStageRule {
  /** A selector with real traffic transfers far more bytes per CPU second. */
  private static final double MAX_IDLE_BYTES_PER_SECOND = 20e6;

  private static final double MAX_SCALE = 4;

  public BusyPollRule() {
    super("busy-poll", ReportView.CPU_STACKS, OverheadType.SYSTEM_CPU, RuleInput.STACKS);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    // Sampling starts shortly after the JVM. Assume that the loop also ran in the unsampled time.
    double sampledNanos =
        stats.getCpuNanos() - stats.categoryTimes.getCpuNanos(StackCategory.UNSAMPLED);
    double scale = Math.min(MAX_SCALE, stats.getCpuNanos() / Math.max(1, sampledNanos));
    double pollNanos = scale * stats.categoryTimes.getCpuNanos(StackCategory.POLL);
    boolean isBlocking = stats.getCounter(Counter.VOLUNTARY_SWITCHES) > 5_000 * pollNanos / 1e9;
    return isBlocking || stats.getIoBytes() > MAX_IDLE_BYTES_PER_SECOND * pollNanos / 1e9
        ? 0
        : pollNanos;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double fraction = matches.lostNanos / matches.getCpuNanos();
    double bytes =
        matches.getCounter(Counter.READ_BYTES) + matches.getCounter(Counter.WRITTEN_BYTES);
    FindingStacks stacks = matches.selectStacks(StackMetric.SYSTEM, StackCategory.POLL);
    stacks =
        stacks.top.isEmpty() ? matches.selectStacks(StackMetric.USER, StackCategory.POLL) : stacks;
    finding
        .summary(
            "%s, %s of the tasks' CPU time is in select, poll or yield, with almost no I/O.%s",
            matches.describeLocation(), formatRoundedPercent(fraction), stacks.describeTopMethod())
        .explanation(
            "The thread polls in a loop instead of blocking until an event arrives, so it"
                + " occupies a core.")
        .remedy(
            "Use blocking calls: select(timeout) instead of selectNow(), take() instead of"
                + " poll(), and a latch or condition instead of yield() in a loop.")
        .evidence("fraction of CPU time in polling", fraction, Unit.FRACTION)
        .evidence("bytes read and written", bytes, Unit.BYTES)
        .stacks(stacks);
  }
}
