package io.taskprof.report.model.fleet;

import io.taskprof.profile.Counters;
import io.taskprof.profile.StageInfo;
import io.taskprof.report.analysis.compare.AttemptStats;
import io.taskprof.report.analysis.compare.CpuComparison;
import io.taskprof.report.analysis.compare.HostComparison;
import io.taskprof.report.analysis.metrics.Statistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A host on which the same work cost more CPU time than on the other hosts, in many jobs. */
public final class RecurringHostOutlier {
  private static final double MIN_CPU_NANOS = 1e9;
  private static final int MIN_JOBS = 3;

  /** The number of latest jobs in which a host that degraded recently is detected. */
  private static final int RECENT_JOBS = 12;

  public final String host;
  public final long comparedJobs;
  public final long outlierJobs;

  /** Over the jobs in which the host was an outlier, as are the following fields. */
  public final double costRatio;

  public final double systemFraction;
  public final double baselineSystemFraction;
  public final double excessCoreSeconds;
  public final long sinceMillis;

  /** One host's CPU time in one job. */
  private static final class HostJobCost {
    final long startMillis;
    final CpuComparison cpu;

    HostJobCost(long startMillis, CpuComparison cpu) {
      this.startMillis = startMillis;
      this.cpu = cpu;
    }
  }

  private RecurringHostOutlier(String host, List<HostJobCost> costs) {
    List<HostJobCost> outliers = selectOutliers(costs);
    CpuComparison cpu =
        outliers.stream().map(cost -> cost.cpu).reduce(CpuComparison.NONE, CpuComparison::plus);
    this.host = host;
    comparedJobs = costs.size();
    outlierJobs = outliers.size();
    costRatio = cpu.getCostRatio();
    systemFraction = cpu.getSystemFraction();
    baselineSystemFraction = cpu.getBaselineSystemFraction();
    excessCoreSeconds = Math.max(0, cpu.cpuNanos - cpu.baselineCpuNanos) / 1e9;
    sinceMillis = outliers.get(0).startMillis;
  }

  /** Returns the hosts in descending order of excess CPU time. {@code jobs} are in start order. */
  static List<RecurringHostOutlier> findAll(List<FleetJob> jobs) {
    Map<String, List<HostJobCost>> byHost = new TreeMap<>();
    for (FleetJob job : jobs) {
      compareHosts(job)
          .forEach((host, cpu) ->
              byHost
                  .computeIfAbsent(host, unused -> new ArrayList<>())
                  .add(new HostJobCost(job.startMillis, cpu)));
    }
    double totalCount = Statistics.computeSum(byHost.values(), List::size);
    double outlierCount =
        Statistics.computeSum(byHost.values(), costs -> selectOutliers(costs).size());
    List<RecurringHostOutlier> outliers = new ArrayList<>();
    byHost.forEach((host, costs) -> {
      double baselineRate =
          (outlierCount - selectOutliers(costs).size()) / Math.max(1, totalCount - costs.size());
      List<HostJobCost> recent =
          costs.subList(Math.max(0, costs.size() - RECENT_JOBS), costs.size());
      if (isRecurring(costs, 0.5, baselineRate)) {
        outliers.add(new RecurringHostOutlier(host, costs));
      } else if (isRecurring(recent, 0.75, baselineRate)) {
        outliers.add(new RecurringHostOutlier(host, recent));
      }
    });
    outliers.sort(Comparator.comparingDouble(outlier -> -outlier.excessCoreSeconds));
    return outliers;
  }

  /**
   * Returns whether the host is an outlier in at least {@link #MIN_JOBS} and {@code minFraction} of
   * {@code costs}, and three standard deviations more often than {@code baselineRate} predicts.
   */
  private static boolean isRecurring(
      List<HostJobCost> costs, double minFraction, double baselineRate) {
    double expected = costs.size() * baselineRate;
    double minSignificant = expected + 3 * Math.sqrt(expected * (1 - baselineRate));
    return selectOutliers(costs).size()
        >= Math.max(MIN_JOBS, Math.max(minFraction * costs.size(), minSignificant));
  }

  private static List<HostJobCost> selectOutliers(List<HostJobCost> costs) {
    return costs.stream().filter(cost -> cost.cpu.exceedsThresholds()).collect(Collectors.toList());
  }

  /** Returns each host's comparison, summed over the stages of {@code job}. */
  private static Map<String, CpuComparison> compareHosts(FleetJob job) {
    Map<String, List<AttemptStats>> byStage = new HashMap<>();
    for (ContainerSummary container : job.containers) {
      for (ContainerSummary.StageStats stats : container.stages) {
        Counters cpu =
            Counters.ofCpu(
                Math.round(1e9 * (stats.cpuSeconds - stats.systemSeconds)),
                Math.round(1e9 * stats.systemSeconds));
        byStage
            .computeIfAbsent(stats.stage, unused -> new ArrayList<>())
            .add(new AttemptStats(container.host, stats.attempts, cpu, stats.records, stats.bytes));
      }
    }
    byStage.remove(StageInfo.OTHER_STAGES);
    Map<String, CpuComparison> byHost = new HashMap<>();
    for (List<AttemptStats> attempts : byStage.values()) {
      HostComparison.compareWithMedianHost(attempts)
          .forEach((host, cpu) -> byHost.merge(host, cpu, CpuComparison::plus));
    }
    byHost.values().removeIf(cpu -> cpu.cpuNanos < MIN_CPU_NANOS);
    return byHost;
  }
}
