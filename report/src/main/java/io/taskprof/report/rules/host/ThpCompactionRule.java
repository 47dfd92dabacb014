package io.taskprof.report.rules.host;

import static io.taskprof.report.format.UnitFormat.formatCount;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.RuleInput;

/** Detects page faults that stall to compact memory for a transparent huge page. */
public final class ThpCompactionRule extends HostSettingRule {
  public ThpCompactionRule() {
    super(
        "thp-compaction",
        Precedence.THP_COMPACTION,
        RuleInput.VMSTAT,
        HostSettingKeys.THP_ENABLED,
        HostSettingKeys.THP_DEFRAG);
  }

  /**
   * Ignores {@code madvise}, which stalls only a JVM that opted in with UseTransparentHugePages.
   */
  @Override
  String describeCondition(HostMetrics host) {
    return host.getSetting(HostSettingKeys.THP_ENABLED).equals("always")
            && host.getSetting(HostSettingKeys.THP_DEFRAG).equals("always")
        ? "transparent huge pages with defrag=always"
        : "";
  }

  @Override
  double getSignal(HostMetrics host) {
    return host.getRate(HostCounterKeys.COMPACTION_STALLS);
  }

  @Override
  double getMaxCostFraction(double stallsPerSecond) {
    return stallsPerSecond * 0.05;
  }

  @Override
  String describeSignal(HostMetrics host, double baselineSignal) {
    return "threads stall for compaction " + formatCount(getSignal(host)) + " times per second";
  }

  @Override
  String describeFix(HostMetrics host) {
    return "run `echo never > "
        + host.getSetting(HostSettingKeys.THP_DIRECTORY)
        + "/defrag`, now and at each boot";
  }

  @Override
  void addExplanation(HostMetrics host, HostMetrics baseline, Finding.Builder finding) {
    finding.explanation(
        "If no huge page is free, the faulting thread migrates other pages to create one,"
            + " which counts as system time."
            + CORRELATION_CAVEAT);
    addRate(finding, "compaction stalls", HostCounterKeys.COMPACTION_STALLS, host, baseline);
  }
}
