package io.taskprof.report.model;

import static io.taskprof.report.job.Aggregations.selectLargest;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.UsageBreakdown;
import io.taskprof.report.analysis.usage.UsageTimeSeries;
import io.taskprof.report.analysis.usage.Utilisation;
import io.taskprof.report.analysis.usage.WallTimeBreakdown;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The reserved and used resources of a {@link JobReport}, with their rankings and time series. */
public final class UtilisationReport {
  public final UsageBreakdown total;
  public final List<UsageBreakdown> stages;
  public final List<UsageBreakdown> hosts;
  public final List<ContainerUsage> containers;
  public final UsageTimeSeries timeSeries;

  private final Utilisation utilisation;
  private final Map<String, List<ContainerUsage>> containersByHost;

  UtilisationReport(Utilisation utilisation) {
    this.utilisation = utilisation;
    total = utilisation.total;
    stages = utilisation.stages;
    hosts = utilisation.hosts;
    containers = utilisation.containers;
    timeSeries = utilisation.timeline;
    containersByHost = containers.stream().collect(groupingBy(container -> container.jvm.host));
  }

  /** Returns the breakdown of {@code stage}, which is an element of {@link #stages}. */
  public WallTimeBreakdown getWallTime(UsageBreakdown stage) {
    return utilisation.getWallTimeBreakdown(stage.name);
  }

  /** Returns the stages whose attempts have any wall time, in descending order of that time. */
  public List<UsageBreakdown> rankStagesByWallTime() {
    List<UsageBreakdown> ranked =
        selectLargest(stages, stage -> getWallTime(stage).getTotalSeconds(), stages.size());
    return ranked.stream()
        .filter(stage -> getWallTime(stage).getTotalSeconds() != 0)
        .collect(toList());
  }

  /** Returns the first {@code limit} in descending order of reserved plus used memory. */
  public static List<UsageBreakdown> rankByMemory(List<UsageBreakdown> breakdowns, int limit) {
    return selectLargest(
        breakdowns, row -> row.usage.mbSeconds.reserved + row.usage.mbSeconds.used, limit);
  }

  /** Returns the first {@code limit} in descending order of peak resident to reserved memory. */
  public List<ContainerUsage> getFullestContainers(int limit) {
    return selectLargest(
        containers,
        container -> container.peak.residentMb / Math.max(1, container.allocation.memoryMb),
        limit);
  }

  /** Resamples {@link #timeSeries} to at most {@code maxPoints}. */
  public UsageTimeSeries createTimeSeries(int maxPoints) {
    return new UsageTimeSeries(utilisation.job, containers, maxPoints);
  }

  UsageTimeSeries createHostTimeSeries(String host, int maxPoints) {
    return new UsageTimeSeries(
        utilisation.job, containersByHost.getOrDefault(host, Collections.emptyList()), maxPoints);
  }
}
