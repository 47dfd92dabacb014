package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatNanos;

import io.taskprof.profile.EngineType;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects task threads that are blocked on locks. Excludes idle workers and class loading. */
public final class LockContentionRule extends HostStageRule {
  public LockContentionRule() {
    super("lock-contention", ReportView.LOCK_STACKS, OverheadType.OTHER, RuleInput.STACKS);
  }

  /**
   * The threads of one attempt can together be blocked for longer than the attempt runs, so the
   * estimate is the blocked fraction of their time, applied to the wall time.
   */
  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double blockedNanos = getBlockedNanos(stats);
    return blockedNanos * Math.min(1, stats.netWallNanos / (blockedNanos + stats.getCpuNanos()));
  }

  private static double getBlockedNanos(HostStageStats stats) {
    return stats.categoryTimes.getNanos(StackMetric.LOCK_WAIT);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double blockedNanos = matches.computeSum(LockContentionRule::getBlockedNanos);
    FindingStacks stacks = matches.selectStacks(StackMetric.LOCK_WAIT, null);
    finding
        .summary(
            "%s, task threads were blocked on locks for %s, against %s of CPU time.%s",
            matches.describeLocation(),
            formatNanos(blockedNanos),
            formatNanos(matches.getCpuNanos()),
            stacks.describeTopMethod())
        .explanation(
            "Only one thread at a time holds the lock, so more cores do not help. The innermost"
                + " frame of each stack is the lock's class. Very short waits have no stack.")
        .remedy(
            "Give each thread its own instance (ThreadLocal), use a concurrent collection, or move"
                + " slow work out of the critical section."
                + EngineText.withDefault("")
                    .with(
                        EngineType.SPARK,
                        " For a lock in a library, use more executors with fewer cores each.")
                    .select(matches.context))
        .evidence("time blocked on locks", blockedNanos, Unit.NANOS)
        .evidence("CPU time", matches.getCpuNanos(), Unit.NANOS)
        .stacks(stacks);
  }
}
