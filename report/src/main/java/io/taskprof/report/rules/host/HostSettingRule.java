package io.taskprof.report.rules.host;

import static io.taskprof.report.format.Phrases.formatList;
import static io.taskprof.report.format.Phrases.formatStages;
import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatRatio;

import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/**
 * Attributes system time to a condition of the host. The condition alone is not sufficient: its
 * signal must be high, the job must have excess system time on that host, and the baseline hosts
 * must not have the same signal.
 */
public abstract class HostSettingRule extends HostStageRule {
  static final String CORRELATION_CAVEAT =
      " The counter is host-wide, so it shows correlation with the job's system time, not"
          + " causation: change the setting on one host first, and compare.";

  private static final double MIN_SYSTEM_FRACTION = 0.2;

  /** The minimum ratio of an outlier host's signal to that of the baseline hosts. */
  private static final double MIN_SIGNAL_RATIO = 3;

  /** The host setting rules in descending order of the reliability of their evidence. */
  enum Precedence {
    ZONE_RECLAIM,
    THP_COMPACTION,
    MEMORY_PRESSURE,
    CLOCKSOURCE,
    NUMA_BALANCING,
    SYSCALL_LATENCY
  }

  private final Precedence precedence;
  private final String[] settings;

  /** {@code settings} are the {@link HostSettingKeys} that may cause the condition. */
  HostSettingRule(String id, Precedence precedence, RuleInput input, String... settings) {
    super(id, ReportView.HOSTS, OverheadType.SYSTEM_CPU, input);
    this.precedence = precedence;
    this.settings = settings;
  }

  /**
   * Returns for example {@code clocksource hpet}, or an empty string if the condition is absent.
   */
  abstract String describeCondition(HostMetrics host);

  /** Returns the measurement that rises when the condition costs time. */
  abstract double getSignal(HostMetrics host);

  /** Returns an upper bound of the fraction of an attempt's time that {@code signal} costs. */
  abstract double getMaxCostFraction(double signal);

  /** Returns a clause on the signal. {@code baselineSignal} is NaN if there are no other hosts. */
  abstract String describeSignal(HostMetrics host, double baselineSignal);

  /** Returns a phrase that completes "Ask its administrator to". */
  abstract String describeFix(HostMetrics host);

  /** Returns {@link #describeFix} for a host that runs the job of {@code context}. */
  String describeFixForJob(HostMetrics host, RuleContext context) {
    return describeFix(host);
  }

  /** Adds the explanation and the evidence to {@code finding}. */
  abstract void addExplanation(HostMetrics host, HostMetrics baseline, Finding.Builder finding);

  /** Returns the cost of the condition that is measured directly, not inferred from system time. */
  double estimateDirectNanos(HostStageStats stats) {
    return 0;
  }

  /** Follows the rules for the job's own code, whose counters are per thread and not per host. */
  @Override
  protected final int getAttributionOrder() {
    return 100 + precedence.ordinal();
  }

  @Override
  protected final double estimateLostNanos(HostStageStats stats, RuleContext context) {
    if (describeCondition(stats.hostMetrics).isEmpty()) {
      return 0;
    }
    double signal = getSignal(stats.hostMetrics);
    double excessNanos =
        context.analysis.hostComparison.getExcessCpuNanos(stats.host, stats.stages);
    if (excessNanos > 0) {
      if (signal < MIN_SIGNAL_RATIO * getSignal(context.analysis.baselineHostMetrics)) {
        return 0;
      }
    } else if (stats.getSystemFraction() >= MIN_SYSTEM_FRACTION) {
      excessNanos =
          context.getUnattributedSystemNanos(stats) - stats.estimateUnavoidableSystemNanos();
    }
    return Math.min(
        Math.max(excessNanos, estimateDirectNanos(stats)),
        getMaxCostFraction(signal) * stats.netWallNanos);
  }

  @Override
  protected final void describeFinding(RuleMatches matches, Finding.Builder finding) {
    HostMetrics baseline = matches.context.analysis.getMetricsOfOtherHosts(matches.hosts);
    boolean isOneHost = matches.hosts.size() == 1;
    finding
        .summary(
            "%s The estimated cost is %s in %s.",
            describeCause(matches, formatList(matches.hosts), baseline),
            formatNanos(matches.lostNanos + matches.runQueueNanos),
            formatStages(matches.stages))
        .causeSummary(describeCause(matches, isOneHost ? "this host" : "these hosts", baseline))
        .relatedSettings(settings)
        .remedy(
            formatText(
                "Ask %s administrator to %s.",
                isOneHost ? "its" : "their",
                describeFixForJob(matches.hostMetrics, matches.context)))
        .baseline(matches.hasOtherHosts() ? "other hosts" : "")
        .evidence(
            "system fraction, including GC threads",
            matches.getSystemFractionWithGc(),
            Unit.FRACTION)
        .stacks(matches.selectStacks(StackMetric.SYSTEM, null));
    addExplanation(matches.hostMetrics, baseline, finding);
  }

  private String describeCause(RuleMatches matches, String hosts, HostMetrics baseline) {
    boolean isExclusive = matches.hasOtherHosts();
    for (HostStageStats stats : matches.context.analysis.hostStages) {
      isExclusive &=
          matches.hosts.contains(stats.host) || describeCondition(stats.hostMetrics).isEmpty();
    }
    String condition = describeCondition(matches.hostStages.get(0).hostMetrics);
    String signal = describeSignal(matches.hostMetrics, getSignal(baseline));
    String verb = matches.hosts.size() == 1 ? "has" : "have";
    return isExclusive
        ? formatText("Only %s %s %s, and %s there.", hosts, verb, condition, signal)
        : formatText("On %s, with %s, %s.", hosts, condition, signal);
  }

  /** Adds the rate of the counter {@code key} on {@code host} and on {@code baseline}. */
  static void addRate(
      Finding.Builder finding, String label, String key, HostMetrics host, HostMetrics baseline) {
    finding.evidence(
        label + " on the host", host.getRate(key), Unit.PER_SECOND, baseline.getRate(key));
  }

  /** Returns for example {@code 40× more}, or {@code 1.20 us} without a lower baseline. */
  static String formatCost(double nanos, double baselineNanos) {
    return nanos >= 2 * baselineNanos
        ? formatRatio(nanos / baselineNanos) + " more"
        : formatNanos(nanos);
  }
}
