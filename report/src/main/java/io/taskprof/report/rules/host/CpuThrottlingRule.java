package io.taskprof.report.rules.host;

import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects a cgroup that exhausts its CPU quota and is throttled until the next period. */
public final class CpuThrottlingRule extends HostStageRule {
  public CpuThrottlingRule() {
    super("cpu-throttled", ReportView.TIMELINE, OverheadType.RUN_QUEUE, RuleInput.CPU_CGROUP);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    return estimateThrottledNanos(stats);
  }

  /**
   * The kernel sums throttled time over cores, so it is limited to the attempts' wait time.
   * Run-queue wait in a throttled period also counts, because an idle core would not have helped.
   */
  static double estimateThrottledNanos(HostStageStats stats) {
    double throttledFraction =
        Math.min(1, stats.hostMetrics.getRate(HostCounterKeys.THROTTLED_MICROS) / 1e6);
    double waitNanos =
        Math.max(
            stats.getCounter(Counter.RUN_QUEUE_NANOS),
            stats.totals.wallNanos - stats.getCpuNanos());
    return getThrottledPeriodFraction(stats.hostMetrics) >= 0.1 && throttledFraction > 0
        ? Math.max(
            Math.min(throttledFraction * stats.totals.wallNanos, waitNanos),
            Math.min(1, getThrottledPeriodFraction(stats.hostMetrics))
                * stats.getRunQueueDelayNanos())
        : 0;
  }

  private static double getThrottledPeriodFraction(HostMetrics host) {
    return host.getRate(HostCounterKeys.THROTTLED_PERIODS)
        / host.getRate(HostCounterKeys.QUOTA_PERIODS);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    HostMetrics host = matches.hostMetrics;
    finding
        .relatedSettings(HostSettingKeys.CGROUP_QUOTA_CORES)
        .summary(
            "%s, a CPU quota of %s cores throttled the tasks in %s of its periods, which cost"
                + " %s.",
            matches.describeLocation(),
            host.getSetting(HostSettingKeys.CGROUP_QUOTA_CORES),
            formatRoundedPercent(getThrottledPeriodFraction(host)),
            formatNanos(matches.lostNanos))
        .explanation(
            "When a cgroup exhausts its quota, all its threads stop until the next period, even"
                + " on an idle host. GC and JIT threads count against the same quota.")
        .remedy(
            EngineText.withDefault("Raise the container's CPU limit.")
                .withKubernetes("Raise spark.kubernetes.executor.limit.cores.")
                .withYarn(
                    "Ask the administrator to let containers use idle cores: set"
                        + " yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage=false.")
                .select(matches.context))
        .evidence(
            "quota in cores",
            host.getNumericSetting(HostSettingKeys.CGROUP_QUOTA_CORES),
            Unit.COUNT)
        .evidence("periods throttled", getThrottledPeriodFraction(host), Unit.FRACTION)
        .evidence("run-queue wait", matches.getCounter(Counter.RUN_QUEUE_NANOS), Unit.NANOS)
        .evidence("busy cores on the host", host.getBusyCores(), Unit.COUNT);
  }
}
