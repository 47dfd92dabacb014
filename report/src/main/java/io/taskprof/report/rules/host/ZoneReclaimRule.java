package io.taskprof.report.rules.host;

import static io.taskprof.report.format.UnitFormat.formatCount;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.RuleInput;

/** Detects a NUMA node that evicts its page cache instead of using another node's free memory. */
public final class ZoneReclaimRule extends HostSettingRule {
  public ZoneReclaimRule() {
    super(
        "zone-reclaim",
        Precedence.ZONE_RECLAIM,
        RuleInput.VMSTAT,
        HostSettingKeys.ZONE_RECLAIM_MODE);
  }

  @Override
  String describeCondition(HostMetrics host) {
    return host.getNumericSetting(HostSettingKeys.ZONE_RECLAIM_MODE) > 0
        ? "zone_reclaim_mode " + host.getSetting(HostSettingKeys.ZONE_RECLAIM_MODE)
        : "";
  }

  @Override
  double getSignal(HostMetrics host) {
    return host.getRate(HostCounterKeys.FAILED_ZONE_RECLAIMS);
  }

  @Override
  double getMaxCostFraction(double scansPerSecond) {
    return scansPerSecond * 0.005;
  }

  @Override
  String describeSignal(HostMetrics host, double baselineSignal) {
    return "zone reclaim fails " + formatCount(getSignal(host)) + " times per second";
  }

  @Override
  String describeFix(HostMetrics host) {
    return "run `sysctl -w vm.zone_reclaim_mode=0`, and to persist that in /etc/sysctl.conf";
  }

  @Override
  void addExplanation(HostMetrics host, HostMetrics baseline, Finding.Builder finding) {
    finding.explanation(
        "A thread that allocates a page first scans its own NUMA node for a page to evict,"
            + " even if another node has free memory. Kernels before 3.16 enable this"
            + " automatically on some hardware."
            + CORRELATION_CAVEAT);
    addRate(finding, "failed zone reclaims", HostCounterKeys.FAILED_ZONE_RECLAIMS, host, baseline);
  }
}
