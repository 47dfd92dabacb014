package io.taskprof.report.rules.host;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.RuleInput;
import java.util.Arrays;
import java.util.List;

/** Detects a clocksource that is read through a slow device or the hypervisor. */
public final class ClocksourceRule extends HostSettingRule {
  private static final List<String> SLOW_SOURCES = Arrays.asList("hpet", "acpi_pm", "xen");
  private static final List<String> FAST_SOURCES =
      Arrays.asList("tsc", "kvm-clock", "arch_sys_counter", "hyperv_clocksource_tsc_page");

  public ClocksourceRule() {
    super(
        "slow-clocksource",
        Precedence.CLOCKSOURCE,
        RuleInput.CLOCKSOURCE,
        HostSettingKeys.CLOCKSOURCE,
        HostSettingKeys.AVAILABLE_CLOCKSOURCES);
  }

  @Override
  String describeCondition(HostMetrics host) {
    String source = host.getSetting(HostSettingKeys.CLOCKSOURCE);
    return SLOW_SOURCES.contains(source) ? "clocksource " + source : "";
  }

  @Override
  double getSignal(HostMetrics host) {
    return host.getGauge(HostCounterKeys.CLOCK_CALL_NANOS);
  }

  @Override
  double getMaxCostFraction(double nanos) {
    return nanos >= 200 ? 1 : 0;
  }

  @Override
  double estimateDirectNanos(HostStageStats stats) {
    return stats.categoryTimes.getCpuNanos(StackCategory.CLOCK);
  }

  @Override
  String describeSignal(HostMetrics host, double baselineSignal) {
    return "a clock call costs " + formatCost(getSignal(host), baselineSignal);
  }

  @Override
  String describeFix(HostMetrics host) {
    for (String source : host.getSetting(HostSettingKeys.AVAILABLE_CLOCKSOURCES).split(" ", -1)) {
      if (FAST_SOURCES.contains(source)) {
        return "run `echo "
            + source
            + " > /sys/devices/system/clocksource/clocksource0/current_clocksource`, and to boot"
            + " with clocksource="
            + source;
      }
    }
    return "find out with `dmesg | grep -i -e tsc -e clocksource` why the kernel offers no fast"
        + " clock, fix that (often a firmware update), and boot with clocksource=tsc";
  }

  @Override
  void addExplanation(HostMetrics host, HostMetrics baseline, Finding.Builder finding) {
    finding
        .explanation(
            "With this clocksource, each System.nanoTime and currentTimeMillis reads a device"
                + " or calls the hypervisor, usually through a system call, and all cores contend"
                + " for it. The latency was measured in the task JVMs; the number of calls was"
                + " not. As a workaround, read the clock once per batch instead of once per"
                + " record.")
        .evidence("cost of a clock call", getSignal(host), Unit.NANOS, getSignal(baseline));
  }
}
