package io.taskprof.report.model.fleet;

import static java.util.stream.Collectors.toList;

import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.analysis.usage.WallTimeBreakdown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One application, or engineless JVMs that have the same main class and overlap in time. */
public final class FleetJob {
  private static final String UNKNOWN = "[unknown]";

  /** Matches what differs between the runs of a scheduled job: UUIDs, dates and long numbers. */
  private static final Pattern RUN_IDENTIFIER =
      Pattern.compile(
          "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d{4,}+(?:[-_:./T ]\\d++){0,8}|\\d\\d?[./-]\\d\\d?[./-]\\d{2,4}");

  final String id;
  final String name;
  final String user;
  final String queue;

  /** {@link #name} with {@code #} for each {@link #RUN_IDENTIFIER}; equal for all runs. */
  final String normalizedName;

  final List<ContainerSummary> containers;
  public final long startMillis;
  public final long endMillis;
  public final CpuMemoryUsage usage;
  final WallTimeBreakdown wallTime;

  /** The amount of input in the preferred {@link WorkUnit}; 0 if the engine counts no input. */
  final double work;

  final long missingAttempts;

  private FleetJob(List<ContainerSummary> containers) {
    this.containers = containers;
    ContainerSummary first = containers.get(0);
    name = getFirstNonEmpty(container -> container.name);
    user = getFirstNonEmpty(container -> container.user);
    queue = getFirstNonEmpty(container -> container.queue);
    normalizedName = RUN_IDENTIFIER.matcher(name).replaceAll("#");
    startMillis = first.startMillis;
    id = first.applicationId.isEmpty() ? name + "@" + startMillis : first.applicationId;
    endMillis = containers.stream().mapToLong(container -> container.endMillis).max().orElse(0);
    usage = ContainerSummary.sumUsage(containers);
    wallTime = ContainerSummary.sumWallTime(containers);
    work =
        Stream.of(WorkUnit.values())
            .filter(unit -> unit != WorkUnit.ATTEMPT)
            .mapToDouble(this::sumWork)
            .filter(amount -> amount > 0)
            .findFirst()
            .orElse(0);
    long startedAttempts =
        containers.stream().mapToLong(container -> container.startedAttempts).max().orElse(0);
    missingAttempts = Math.max(0, startedAttempts - (long) sumWork(WorkUnit.ATTEMPT));
  }

  /** {@code containers} must be sorted by start time, and the result is too. */
  static List<FleetJob> groupByJob(List<ContainerSummary> containers) {
    List<List<ContainerSummary>> jobs = new ArrayList<>();
    Map<String, List<ContainerSummary>> latestJobs = new HashMap<>();
    Map<String, Long> endMillisByKey = new HashMap<>();
    for (ContainerSummary container : containers) {
      boolean isEngineless = container.applicationId.isEmpty();
      // The space distinguishes a main class from an application id.
      String key = isEngineless ? " " + container.name : container.applicationId;
      List<ContainerSummary> job = latestJobs.get(key);
      if (job == null
          || (isEngineless && container.startMillis > endMillisByKey.getOrDefault(key, 0L))) {
        job = new ArrayList<>();
        jobs.add(job);
        latestJobs.put(key, job);
      }
      job.add(container);
      endMillisByKey.merge(key, container.endMillis, Math::max);
    }
    return jobs.stream().map(FleetJob::new).collect(toList());
  }

  private String getFirstNonEmpty(Function<ContainerSummary, String> toValue) {
    return containers.stream()
        .map(toValue)
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse(UNKNOWN);
  }

  private double sumWork(WorkUnit unit) {
    return containers.stream()
        .flatMap(container -> container.stages.stream())
        .mapToDouble(stage -> stage.getAmount(unit))
        .sum();
  }
}
