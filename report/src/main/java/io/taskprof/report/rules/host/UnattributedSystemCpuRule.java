package io.taskprof.report.rules.host;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;

/** Reports a high system fraction of which the other rules attribute less than half. */
public final class UnattributedSystemCpuRule extends HostStageRule {
  static final String ID = "unexplained-system-cpu";

  /** The fraction from which Hadoop vendors' guidance treats system time as a problem. */
  private static final double MIN_SYSTEM_FRACTION = 0.3;

  public UnattributedSystemCpuRule() {
    super(ID, ReportView.SYSTEM_STACKS, OverheadType.SYSTEM_CPU);
  }

  @Override
  protected int getAttributionOrder() {
    return Integer.MAX_VALUE;
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double unattributedNanos = context.getUnattributedSystemNanos(stats);
    return stats.getSystemFraction() < MIN_SYSTEM_FRACTION
            || unattributedNanos < stats.getExcessSystemNanos() / 2
        ? 0
        : unattributedNanos;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double unavoidableNanos = matches.computeSum(HostStageStats::estimateUnavoidableSystemNanos);
    boolean isUnavoidable = unavoidableNanos > matches.lostNanos / 2;
    if (isUnavoidable) {
      finding.informational();
    }
    HostMetrics host = matches.hostMetrics;
    double reads = matches.getCounter(Counter.READ_CALLS);
    double writes = matches.getCounter(Counter.WRITE_CALLS);
    double bytes =
        matches.getCounter(Counter.READ_BYTES) + matches.getCounter(Counter.WRITTEN_BYTES);
    FindingStacks stacks = matches.selectStacks(StackMetric.SYSTEM, null);
    finding
        .summary(
            "%s, %s of the tasks' CPU time is system time. %s%s",
            matches.describeLocation(),
            formatRoundedPercent(matches.getSystemFractionWithGc()),
            isUnavoidable
                ? "I/O copies and first-touch page faults may account for it."
                : "The cause is unknown.",
            stacks.describeTopMethod())
        .explanation(
            "These causes are excluded, unless they are listed as a finding or as not measured:"
                + " small I/O calls, page faults, forks, context switches, polling, a slow"
                + " clocksource, huge page compaction, zone reclaim, NUMA balancing, memory"
                + " pressure and slow system calls. Linux does not count socket calls or file"
                + " metadata calls per thread; only stacks show those.")
        .remedy(
            formatText(
                "%s `taskprof stacks LOGS --kind system`. For kernel stacks, ask an administrator"
                    + " to run `perf record -a -g -- sleep 30; perf report` on %s while the job runs.",
                stacks.top.isEmpty()
                    ? "Rerun with level=full and tasks of at least 5 s, then run"
                    : "Make fewer system calls from the stacks shown. To list all stacks, run",
                matches.hostStages.get(0).host))
        .evidence(
            "system fraction, including GC threads",
            matches.getSystemFractionWithGc(),
            Unit.FRACTION)
        .evidence("bytes read and written", bytes, Unit.BYTES)
        .evidence("read and write calls", reads + writes, Unit.COUNT)
        .evidence("minor page faults", matches.getCounter(Counter.MINOR_FAULTS), Unit.COUNT)
        .evidence(
            "voluntary context switches",
            matches.getCounter(Counter.VOLUNTARY_SWITCHES),
            Unit.COUNT)
        .evidence(
            "interrupt fraction of the host's CPU time",
            host.getRate(HostCounterKeys.INTERRUPT_MILLIS) / 1e3 / host.getBusyCores(),
            Unit.FRACTION)
        .stacks(stacks);
    matches.addWaitChannels(finding);
  }
}
