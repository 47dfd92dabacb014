package io.taskprof.report.model.fleet;

import static java.util.Collections.unmodifiableList;

import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.analysis.usage.WallTimeBreakdown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** The usage of the containers that have the same application name, user, queue or host. */
public final class UsageGroup {
  public final String name;

  /** The number of jobs with a container in this group. */
  public final long jobCount;

  public final CpuMemoryUsage usage;
  public final WallTimeBreakdown wallTime;

  private UsageGroup(String name, long jobCount, List<ContainerSummary> containers) {
    this.name = name;
    this.jobCount = jobCount;
    usage = ContainerSummary.sumUsage(containers);
    wallTime = ContainerSummary.sumWallTime(containers);
  }

  /** Returns the groups by descending idle memory, the resource by which YARN always schedules. */
  static List<UsageGroup> groupBy(
      List<FleetJob> jobs, BiFunction<FleetJob, ContainerSummary, String> toName) {
    Map<String, List<ContainerSummary>> containersByName = new TreeMap<>();
    Map<String, Set<FleetJob>> jobsByName = new HashMap<>();
    for (FleetJob job : jobs) {
      for (ContainerSummary container : job.containers) {
        String name = toName.apply(job, container);
        containersByName.computeIfAbsent(name, unused -> new ArrayList<>()).add(container);
        jobsByName.computeIfAbsent(name, unused -> new HashSet<>()).add(job);
      }
    }
    List<UsageGroup> groups = new ArrayList<>();
    containersByName.forEach((name, containers) ->
        groups.add(
            new UsageGroup(name, Objects.requireNonNull(jobsByName.get(name)).size(), containers)));
    groups.sort(Comparator.comparingDouble(group -> -group.usage.mbSeconds.getIdle()));
    return unmodifiableList(groups);
  }
}
