package io.taskprof.report.analysis.usage;

import io.taskprof.profile.EngineType;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's reserved and used resources. The stages add up to the total, as do the hosts. */
public final class Utilisation {
  /** The pseudo-stage for masters, empty task slots, and a shared JVM's other threads. */
  public static final String OUTSIDE_ATTEMPTS = "[outside attempts]";

  private static final int MAX_TIMELINE_POINTS = 60;

  public final Job job;
  public final UsageBreakdown total;

  /** Ordered by start time. */
  public final List<ContainerUsage> containers;

  /** In the order of {@link Job#stages}, followed by {@link #OUTSIDE_ATTEMPTS}. */
  public final List<UsageBreakdown> stages;

  public final List<UsageBreakdown> hosts;
  public final UsageTimeSeries timeline;
  private final Map<String, WallTimeBreakdown> wallTimeByStage = new HashMap<>();

  public Utilisation(Job job, List<ContainerUsage> containers) {
    this.job = job;
    this.containers = containers;
    Map<String, UsageBreakdown> byHost = new TreeMap<>();
    Map<String, UsageBreakdown> byStage = new HashMap<>();
    CpuMemoryUsage totalUsage = CpuMemoryUsage.NONE;
    MemoryUsage peak = MemoryUsage.NONE;
    for (ContainerUsage container : containers) {
      totalUsage = totalUsage.plus(container.usage);
      peak = peak.max(container.peak);
      UsageBreakdown.add(byHost, container.jvm.host, container.usage, container.peak);
      apportionToStages(container, byStage);
    }
    total = new UsageBreakdown("all", totalUsage, peak);
    hosts = Collections.unmodifiableList(new ArrayList<>(byHost.values()));
    stages =
        Collections.unmodifiableList(
            Stream.concat(job.stages.stream().map(stage -> stage.id), Stream.of(OUTSIDE_ATTEMPTS))
                .map(byStage::get)
                .filter(Objects::nonNull)
                .collect(Collectors.toList()));
    timeline = new UsageTimeSeries(job, containers, MAX_TIMELINE_POINTS);
  }

  /** Returns {@link WallTimeBreakdown#NONE} for {@link #OUTSIDE_ATTEMPTS}. */
  public WallTimeBreakdown getWallTimeBreakdown(String stage) {
    return wallTimeByStage.getOrDefault(stage, WallTimeBreakdown.NONE);
  }

  /**
   * Assigns a JVM that was started for one attempt entirely to that attempt's stage. In other JVMs,
   * each stage gets the fraction of the slot time that its attempts occupied.
   */
  private void apportionToStages(ContainerUsage container, Map<String, UsageBreakdown> byStage) {
    EngineType engine = container.engine;
    boolean isDedicated =
        container.jvm.attempts.size() == 1
            && (engine == EngineType.NONE || engine == EngineType.MAPREDUCE);
    double slotSeconds =
        Math.max(
            1e-9,
            Math.max(container.getAttemptSeconds(), container.seconds * container.getSlotCount()));
    ResourceUsage cores = container.usage.coreSeconds;
    double remainingSlotFraction = 1;
    double remainingCpuSeconds = cores.used;
    for (Map.Entry<String, List<JobAttempt>> stage : container.getAttemptsByStage().entrySet()) {
      wallTimeByStage.merge(
          stage.getKey(),
          WallTimeBreakdown.of(container, stage.getValue()),
          WallTimeBreakdown::plus);
      AttemptTotals totals = AttemptTotals.of(stage.getValue());
      double slotFraction = isDedicated ? 1 : totals.wallNanos / 1e9 / slotSeconds;
      double cpuSeconds =
          isDedicated
              ? remainingCpuSeconds
              : Math.min(remainingCpuSeconds, totals.counters.getCpuNanos() / 1e9);
      UsageBreakdown.add(
          byStage,
          stage.getKey(),
          apportionUsage(container, slotFraction, cpuSeconds),
          container.peak);
      remainingSlotFraction -= slotFraction;
      remainingCpuSeconds -= cpuSeconds;
    }
    if (!isDedicated) {
      UsageBreakdown.add(
          byStage,
          OUTSIDE_ATTEMPTS,
          apportionUsage(container, Math.max(0, remainingSlotFraction), remainingCpuSeconds),
          container.peak);
    }
  }

  private static CpuMemoryUsage apportionUsage(
      ContainerUsage container, double slotFraction, double cpuSeconds) {
    ResourceUsage containerCores = container.usage.coreSeconds;
    ResourceUsage scaledCores =
        containerCores.times(containerCores.used > 0 ? cpuSeconds / containerCores.used : 0);
    return new CpuMemoryUsage(
        new ResourceUsage(
            containerCores.reserved * slotFraction,
            scaledCores.used,
            scaledCores.aboveReservation,
            scaledCores.withoutReservation),
        container.usage.mbSeconds.times(slotFraction));
  }
}
