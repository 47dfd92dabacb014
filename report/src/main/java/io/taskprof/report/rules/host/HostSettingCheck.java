package io.taskprof.report.rules.host;

import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Severity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Evaluates the {@link HostSettingRule}s for one host without a job, for {@code taskprof doctor}.
 */
public final class HostSettingCheck {
  public static final List<HostSettingRule> RULES =
      Collections.unmodifiableList(
          Arrays.asList(
              new ZoneReclaimRule(),
              new ThpCompactionRule(),
              new MemoryPressureRule(),
              new ClocksourceRule(),
              new NumaBalancingRule(),
              new SyscallLatencyRule()));

  private HostSettingCheck() {}

  /**
   * Returns a finding without lost time for each condition that the host has. It is a warning if
   * the signal in {@code snapshots} can cost at least 10% of a task's time.
   *
   * @param properties with keys that start with {@link PropertyKeys#HOST_PREFIX}, as in a profile
   */
  public static List<Finding> evaluate(
      Map<String, String> properties, List<HostSnapshot> snapshots) {
    HostMetrics host = new HostMetrics(properties, Collections.singletonList(snapshots));
    List<Finding> findings = new ArrayList<>();
    for (HostSettingRule rule : RULES) {
      String condition = rule.describeCondition(host);
      if (!condition.isEmpty()) {
        boolean isActive = rule.getMaxCostFraction(rule.getSignal(host)) >= 0.1;
        String effect =
            isActive
                ? "and " + rule.describeSignal(host, Double.NaN)
                : "with no measurable effect during this check";
        findings.add(
            Finding.builder(rule.id, ReportView.HOSTS)
                .severity(isActive ? Severity.WARNING : Severity.INFO)
                .summary("This host has %s, %s.", condition, effect)
                .remedy("Ask its administrator to " + rule.describeFix(host) + ".")
                .build());
      }
    }
    return findings;
  }
}
