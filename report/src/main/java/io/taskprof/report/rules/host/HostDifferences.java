package io.taskprof.report.rules.host;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.Job;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.SettingDifference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the settings and counters that distinguish outlier hosts from the other hosts. */
final class HostDifferences {
  /** The minimum ratio to the other hosts at which a counter or gauge is reported. */
  private static final double MIN_RATIO = 3;

  private HostDifferences() {}

  /**
   * Returns the settings that all {@code outlierHosts} share and most others lack, suspects first.
   */
  static List<SettingDifference> findSettingDifferences(
      Job job, Set<String> outlierHosts, List<Finding> causes) {
    Map<String, String> commonSettings = null;
    List<Map<String, String>> baseline = new ArrayList<>();
    for (Host host : job.hosts) {
      if (!outlierHosts.contains(host.name)) {
        baseline.add(host.getSettings());
      } else if (commonSettings == null) {
        commonSettings = host.getSettings();
      } else {
        commonSettings.entrySet().retainAll(host.getSettings().entrySet());
      }
    }
    baseline.removeIf(Map::isEmpty);
    List<SettingDifference> differences = new ArrayList<>();
    if (commonSettings != null) {
      commonSettings.forEach((name, value) -> {
        List<String> baselineValues = new ArrayList<>();
        baseline.forEach(settings -> baselineValues.add(settings.getOrDefault(name, "none")));
        if (2 * Collections.frequency(baselineValues, value) < baselineValues.size()) {
          boolean isSuspect =
              causes.stream().anyMatch(cause -> cause.relatedSettings.contains(name));
          differences.add(
              new SettingDifference(
                  name, value, String.join(", ", new TreeSet<>(baselineValues)), isSuspect));
        }
      });
    }
    differences.sort(Comparator.comparing(difference -> !difference.isSuspect));
    return differences;
  }

  /**
   * Adds the busy cores, and the counters that are much higher on {@code hosts} than on the others.
   */
  static void addCounters(RuleContext context, Set<String> hosts, Finding.Builder finding) {
    List<HostStageStats> hostStages = new ArrayList<>(context.analysis.hostStages);
    hostStages.removeIf(stats -> !hosts.contains(stats.host));
    HostMetrics outliers = HostStageStats.mergeHostMetrics(hostStages);
    HostMetrics baseline = context.analysis.getMetricsOfOtherHosts(hosts);
    finding.evidence(
        "busy cores on the host", outliers.getBusyCores(), Unit.COUNT, baseline.getBusyCores());
    for (String[] gauge :
        new String[][] {
          {HostCounterKeys.CLOCK_CALL_NANOS, "cost of a clock call"},
          {HostCounterKeys.SYSTEM_CALL_NANOS, "cost of a trivial system call"}
        }) {
      if (outliers.getGauge(gauge[0]) > MIN_RATIO * baseline.getGauge(gauge[0])) {
        finding.evidence(
            gauge[1], outliers.getGauge(gauge[0]), Unit.NANOS, baseline.getGauge(gauge[0]));
      }
    }
    for (String[] counter :
        new String[][] {
          {HostCounterKeys.COMPACTION_STALLS, "compaction stalls"},
          {HostCounterKeys.FAILED_ZONE_RECLAIMS, "failed zone reclaims"},
          {HostCounterKeys.NUMA_HINT_FAULTS, "NUMA hinting faults"},
          {HostCounterKeys.ALLOCATION_STALLS, "allocation stalls"},
          {HostCounterKeys.SWAPPED_IN_PAGES, "pages swapped in"},
          {HostCounterKeys.FORKS, "forks"},
          {HostCounterKeys.INTERRUPT_MILLIS, "milliseconds in interrupts"},
          {HostCounterKeys.IOWAIT_MILLIS, "milliseconds of iowait"},
          {HostCounterKeys.STEAL_MILLIS, "milliseconds of steal"}
        }) {
      if (outliers.getRate(counter[0]) > MIN_RATIO * baseline.getRate(counter[0]) + 20) {
        HostSettingRule.addRate(finding, counter[1], counter[0], outliers, baseline);
      }
    }
  }
}
