package io.taskprof.report.rules.host;

import static io.taskprof.report.format.UnitFormat.formatCount;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.RuleInput;

/** Detects a high rate of the hinting faults that automatic NUMA balancing causes. */
public final class NumaBalancingRule extends HostSettingRule {
  public NumaBalancingRule() {
    super(
        "numa-balancing",
        Precedence.NUMA_BALANCING,
        RuleInput.VMSTAT,
        HostSettingKeys.NUMA_BALANCING);
  }

  @Override
  String describeCondition(HostMetrics host) {
    return host.getNumericSetting(HostSettingKeys.NUMA_BALANCING) > 0
            && !host.getSetting(HostSettingKeys.NUMA_NODES).equals("0")
        ? "automatic NUMA balancing"
        : "";
  }

  @Override
  double getSignal(HostMetrics host) {
    return host.getRate(HostCounterKeys.NUMA_HINT_FAULTS);
  }

  /** Several thousand faults per second are normal on a busy host. */
  @Override
  double getMaxCostFraction(double faultsPerSecond) {
    return faultsPerSecond < 10_000 ? 0 : faultsPerSecond * 20e-6;
  }

  @Override
  String describeSignal(HostMetrics host, double baselineSignal) {
    return "threads incur " + formatCount(getSignal(host)) + " hinting faults per second";
  }

  @Override
  String describeFix(HostMetrics host) {
    return "run `sysctl -w kernel.numa_balancing=0`, and to persist that in /etc/sysctl.conf";
  }

  @Override
  void addExplanation(HostMetrics host, HostMetrics baseline, Finding.Builder finding) {
    finding.explanation(
        "The kernel periodically unmaps pages to detect which node accesses them, and then"
            + " migrates them. The GC moves objects too often for this to be beneficial."
            + CORRELATION_CAVEAT);
    addRate(finding, "NUMA hinting faults", HostCounterKeys.NUMA_HINT_FAULTS, host, baseline);
  }
}
