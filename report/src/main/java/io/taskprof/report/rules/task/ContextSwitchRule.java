package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatNanos;

import io.taskprof.profile.Counter;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects threads that repeatedly block after a few microseconds of CPU time. */
public final class ContextSwitchRule extends HostStageRule {
  /** With more CPU time between two switches, their cost is negligible. */
  private static final double MAX_CPU_NANOS_PER_SWITCH = 70_000;

  /** The cost of switching out and in, plus the wake-up latency. */
  private static final double SWITCH_NANOS = 20_000;

  public ContextSwitchRule() {
    super(
        "context-switch-storm",
        ReportView.SYSTEM_STACKS,
        OverheadType.SYSTEM_CPU,
        RuleInput.CONTEXT_SWITCHES);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double switches = stats.getCounter(Counter.VOLUNTARY_SWITCHES);
    boolean isStreaming = stats.getIoBytes() > 4096 * switches;
    if (switches < 2_000 * stats.netWallNanos / 1e9
        || stats.getCpuNanos() > switches * MAX_CPU_NANOS_PER_SWITCH
        || isStreaming
        || stats.children.getCpuNanos() > stats.getCpuNanos()) {
      return 0;
    }
    return Math.min(
        switches * SWITCH_NANOS, stats.getCounter(Counter.SYSTEM_NANOS) + stats.getIdleNanos());
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double switches = matches.getCounter(Counter.VOLUNTARY_SWITCHES);
    double nanosPerSwitch = matches.getCpuNanos() / switches;
    double rate = 1e9 * switches / matches.wallNanos;
    FindingStacks stacks = matches.selectStacks(StackMetric.SYSTEM, null);
    finding
        .summary(
            "%s, task threads block %s times per second, after a mean of %s of CPU time.%s",
            matches.describeLocation(),
            formatCount(rate),
            formatNanos(nanosPerSwitch),
            stacks.describeTopMethod())
        .explanation(
            "Each context switch runs the kernel's scheduler and evicts data from the CPU"
                + " caches. The counters cover only the task threads.")
        .remedy(
            "Pass work between threads in batches (BlockingQueue.drainTo, or one list per queue"
                + " element), and block until work arrives instead of parking for microseconds.")
        .evidence("voluntary context switches", rate, Unit.PER_SECOND)
        .evidence("CPU time per context switch", nanosPerSwitch, Unit.NANOS)
        .evidence("system fraction of CPU time", matches.getSystemFraction(), Unit.FRACTION)
        .stacks(stacks);
    matches.addWaitChannels(finding);
  }
}
