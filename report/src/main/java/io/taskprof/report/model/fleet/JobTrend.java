package io.taskprof.report.model.fleet;

import static io.taskprof.report.analysis.metrics.Statistics.computeMedian;
import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.taskprof.report.analysis.metrics.Bottleneck;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A recurring job whose latest runs differ from its earliest runs in cost or in bottleneck. */
public final class JobTrend {
  // Each of the two compared windows has a third of the runs, within these limits.
  private static final int MIN_WINDOW_RUNS = 3;
  private static final int MAX_WINDOW_RUNS = 10;

  private static final double MIN_LOG_RATIO = Math.log(1.3);

  /** A new bottleneck counts only if its median fraction of the wall time grew by this much. */
  private static final double MIN_BOTTLENECK_SHIFT = 0.15;

  public final String name;
  public final String user;

  /** Sorted by start time. */
  public final List<FleetJob> runs;

  // The median of the latest runs divided by that of the earliest runs; NaN if not measured.
  public final double cpuRatio;
  public final double workRatio;
  public final double cpuPerWorkRatio;
  public final double reservedMemoryRatio;

  final Bottleneck bottleneckBefore;
  final Bottleneck bottleneckAfter;
  private final List<FleetJob> earliest;
  private final List<FleetJob> latest;
  private final double cpuSecondsDifference;
  private final boolean isSignificant;

  private JobTrend(List<FleetJob> runs) {
    this.runs = unmodifiableList(runs);
    name = runs.get(0).normalizedName;
    user = runs.get(0).user;
    int windowSize = Math.max(MIN_WINDOW_RUNS, Math.min(MAX_WINDOW_RUNS, runs.size() / 3));
    earliest = runs.subList(0, windowSize);
    latest = runs.subList(runs.size() - windowSize, runs.size());
    ToDoubleFunction<FleetJob> logCpu = run -> Math.log(run.usage.coreSeconds.used);
    ToDoubleFunction<FleetJob> logCpuPerWork =
        run -> Math.log(run.usage.coreSeconds.used / run.work);
    ToDoubleFunction<FleetJob> logMemory = run -> Math.log(run.usage.mbSeconds.reserved);
    cpuRatio = Math.exp(computeShift(logCpu));
    workRatio = Math.exp(computeShift(run -> Math.log(run.work)));
    cpuPerWorkRatio = Math.exp(computeShift(logCpuPerWork));
    reservedMemoryRatio = Math.exp(computeShift(logMemory));
    cpuSecondsDifference = computeShift(run -> run.usage.coreSeconds.used);
    bottleneckBefore = findModalBottleneck(earliest);
    Bottleneck latestBottleneck = findModalBottleneck(latest);
    double shift = computeShift(run -> run.wallTime.getFraction(latestBottleneck));
    bottleneckAfter = shift >= MIN_BOTTLENECK_SHIFT ? latestBottleneck : bottleneckBefore;
    isSignificant =
        bottleneckBefore != bottleneckAfter
            || Stream.of(logCpu, logCpuPerWork, logMemory).anyMatch(this::hasChanged);
  }

  /** Returns the significant trends, by descending magnitude of the change in CPU time. */
  static List<JobTrend> findTrends(List<FleetJob> jobs) {
    Map<List<String>, List<FleetJob>> runsByNameAndUser =
        jobs.stream()
            .filter(job -> job.wallTime.getTotalSeconds() > 0)
            .collect(
                groupingBy(
                    job -> Arrays.asList(job.normalizedName, job.user),
                    LinkedHashMap::new,
                    toList()));
    return runsByNameAndUser.values().stream()
        .filter(runs -> runs.size() >= 2 * MIN_WINDOW_RUNS)
        .map(JobTrend::new)
        .filter(trend -> trend.isSignificant)
        .sorted(Comparator.comparingDouble(trend -> -Math.abs(trend.cpuSecondsDifference)))
        .collect(toList());
  }

  public String describeBottleneck() {
    return bottleneckBefore == bottleneckAfter
        ? bottleneckBefore.label
        : bottleneckBefore.label + " -> " + bottleneckAfter.label;
  }

  /** Returns the median of {@code metric} in the latest runs minus that in the earliest runs. */
  private double computeShift(ToDoubleFunction<FleetJob> metric) {
    return computeMedian(getFiniteValues(latest, metric))
        - computeMedian(getFiniteValues(earliest, metric));
  }

  /** Estimates the noise from consecutive runs, so that a trend does not inflate it. */
  private boolean hasChanged(ToDoubleFunction<FleetJob> logMetric) {
    List<Double> values = getFiniteValues(runs, logMetric);
    List<Double> differences = new ArrayList<>();
    for (int i = 1; i < values.size(); i++) {
      differences.add(Math.abs(values.get(i) - values.get(i - 1)));
    }
    double noiseThreshold = 7 * computeMedian(differences) / Math.sqrt(latest.size());
    return Math.abs(computeShift(logMetric)) >= Math.max(MIN_LOG_RATIO, noiseThreshold);
  }

  /** Returns the most frequent bottleneck, which a single atypical run does not change. */
  private static Bottleneck findModalBottleneck(List<FleetJob> runs) {
    List<Bottleneck> bottlenecks =
        runs.stream().map(run -> run.wallTime.getBottleneck()).collect(toList());
    return Collections.max(
        bottlenecks, Comparator.comparingInt(value -> Collections.frequency(bottlenecks, value)));
  }

  private static List<Double> getFiniteValues(
      List<FleetJob> runs, ToDoubleFunction<FleetJob> metric) {
    return runs.stream().map(metric::applyAsDouble).filter(Double::isFinite).collect(toList());
  }
}
