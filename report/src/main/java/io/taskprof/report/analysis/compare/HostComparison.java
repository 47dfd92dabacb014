package io.taskprof.report.analysis.compare;

import io.taskprof.report.analysis.metrics.Statistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Finds the hosts on which the same work costs more. Within each {@link PeerGroup}, a host is a
 * candidate if it is an outlier in system fraction, CPU time per work or net wall time per work. A
 * candidate is confirmed if its excess over all groups is more than variance and warm-up explain.
 */
public final class HostComparison {
  private static final double MIN_LOG_RATIO = Math.log(CpuComparison.MIN_COST_RATIO);

  /** Applies to a host with 1 or 2 attempts, which SMT siblings alone can slow by this ratio. */
  private static final double MIN_LOG_RATIO_FOR_FEW_ATTEMPTS = Math.log(1.6);

  /** The maximum difference in warm-up time between two JVMs. */
  private static final double WARM_UP_NANOS = 1.5e9;

  private static final double MIN_COMPARED_CPU_NANOS = 0.5e9;

  /** The deviations of the confirmed outliers, ordered by host name. */
  public final List<HostDeviation> deviations;

  public final Set<String> outlierHosts;

  private final Map<String, Double> comparedCpuNanosByHost = new HashMap<>();
  private final Map<String, List<HostDeviation>> deviationsByHost = new TreeMap<>();

  public HostComparison(List<PeerGroup> groups) {
    // Attempts in deviations minus the other compared attempts, by host and stage.
    Map<List<String>, Double> deviatingMajority = new HashMap<>();
    for (PeerGroup group : groups) {
      List<HostAttemptStats> hosts = HostAttemptStats.groupByHost(group.attempts);
      if (hosts.size() < 2) {
        continue;
      }
      for (HostAttemptStats stats : hosts) {
        comparedCpuNanosByHost.merge(stats.host, stats.cpuNanos, Double::sum);
        deviatingMajority.merge(
            Arrays.asList(stats.host, group.stage.id), -stats.attemptCount, Double::sum);
      }
      for (HostDeviation candidate : findCandidates(group.stage.id, hosts)) {
        HostAttemptStats stats = candidate.stats;
        deviationsByHost.computeIfAbsent(stats.host, unused -> new ArrayList<>()).add(candidate);
        deviatingMajority.merge(
            Arrays.asList(stats.host, group.stage.id), 2 * stats.attemptCount, Double::sum);
      }
    }
    List<HostDeviation> confirmed = new ArrayList<>();
    for (String host : new ArrayList<>(deviationsByHost.keySet())) {
      List<HostDeviation> candidates = new ArrayList<>(getDeviations(host));
      // A deviation in a minority of the host's attempts in a stage is attributed to chance.
      candidates.removeIf(candidate ->
          deviatingMajority.getOrDefault(Arrays.asList(host, candidate.stage), 0.0) <= 0);
      if (isConfirmed(candidates, comparedCpuNanosByHost.getOrDefault(host, 0.0))) {
        deviationsByHost.put(host, candidates);
        confirmed.addAll(candidates);
      } else {
        deviationsByHost.remove(host);
      }
    }
    deviations = Collections.unmodifiableList(confirmed);
    outlierHosts = Collections.unmodifiableSet(deviationsByHost.keySet());
  }

  /**
   * Compares every host of one stage with the median host, or with the cheaper of two, without a
   * significance test. Returns an empty map if there are fewer than two comparable hosts.
   */
  public static Map<String, CpuComparison> compareWithMedianHost(List<AttemptStats> stageAttempts) {
    AttemptStats.normalize(stageAttempts);
    List<HostAttemptStats> hosts = HostAttemptStats.groupByHost(stageAttempts);
    Map<String, CpuComparison> byHost = new HashMap<>();
    if (hosts.size() >= 2) {
      hosts.sort(Comparator.comparingDouble(stats -> stats.cpuNanos / stats.work));
      List<HostAttemptStats> baseline = hosts.size() == 2 ? hosts.subList(0, 1) : hosts;
      double cpuPerWork = Statistics.computeMedian(baseline, stats -> stats.cpuNanos / stats.work);
      double systemPerWork =
          Statistics.computeMedian(baseline, stats -> stats.systemNanos / stats.work);
      double inputFraction = HostAttemptStats.computeInputFraction(baseline);
      for (HostAttemptStats stats : hosts) {
        double work = stats.work * stats.getInputScale(inputFraction);
        byHost.put(
            stats.host,
            new CpuComparison(
                stats.cpuNanos, stats.systemNanos, work * cpuPerWork, work * systemPerWork));
      }
    }
    return byHost;
  }

  /** Returns whether {@code host} ran enough comparable work to be detected as an outlier. */
  public boolean isCompared(String host) {
    return comparedCpuNanosByHost.getOrDefault(host, 0.0) >= MIN_COMPARED_CPU_NANOS;
  }

  /** Returns an empty list unless {@code host} is an outlier. */
  public List<HostDeviation> getDeviations(String host) {
    return Collections.unmodifiableList(
        deviationsByHost.getOrDefault(host, Collections.emptyList()));
  }

  /** Returns the CPU time that {@code host} used above the baseline; 0 unless it is an outlier. */
  public double getExcessCpuNanos(String host, Set<String> stages) {
    double excessNanos = 0;
    for (HostDeviation deviation : getDeviations(host)) {
      excessNanos += stages.contains(deviation.stage) ? deviation.cpu.getExcessNanos() : 0;
    }
    return excessNanos;
  }

  private static List<HostDeviation> findCandidates(String stage, List<HostAttemptStats> hosts) {
    Set<HostAttemptStats> systemOutliers = findSystemOutliers(hosts);
    Set<HostAttemptStats> wallOutliers = findCostOutliers(hosts, attempt -> attempt.netWallNanos);
    wallOutliers.removeIf(stats -> stats.attemptCount < PeerGroup.MIN_BASELINE_ATTEMPTS);
    Set<HostAttemptStats> outliers = findCostOutliers(hosts, AttemptStats::getCpuNanos);
    outliers.addAll(systemOutliers);
    outliers.addAll(wallOutliers);
    List<HostAttemptStats> baseline = new ArrayList<>(hosts);
    baseline.removeAll(outliers);
    List<HostDeviation> candidates = new ArrayList<>();
    for (HostAttemptStats stats : hosts) {
      if (outliers.contains(stats) && !baseline.isEmpty()) {
        candidates.add(
            new HostDeviation(
                stage,
                stats,
                baseline,
                systemOutliers.contains(stats),
                wallOutliers.contains(stats)));
      }
    }
    return candidates;
  }

  private static Set<HostAttemptStats> findSystemOutliers(List<HostAttemptStats> hosts) {
    double threshold =
        Statistics.findOutlierThreshold(
            hosts, HostAttemptStats::getSystemFraction, CpuComparison.MIN_SYSTEM_FRACTION_GAP);
    List<HostAttemptStats> baseline = new ArrayList<>(hosts);
    baseline.removeIf(stats -> stats.getSystemFraction() >= threshold);
    double baselineFraction =
        Statistics.computeMedian(baseline, HostAttemptStats::getSystemFraction);
    double baselineNanos =
        Statistics.computeMedian(baseline, stats -> stats.systemNanos / stats.work);
    return hosts.stream()
        .filter(stats -> stats.getSystemFraction() >= threshold)
        .filter(stats ->
            stats.getSystemFraction() - baselineFraction
                >= Statistics.OUTLIER_SIGMAS * stats.getSystemFractionError())
        .filter(stats ->
            stats.systemNanos / stats.work >= CpuComparison.MIN_SYSTEM_TIME_RATIO * baselineNanos)
        .collect(Collectors.toSet());
  }

  /**
   * Compares the hosts' median {@code toCost} per work on a log scale. The fewer attempts a host
   * has, the larger the required gap.
   */
  private static Set<HostAttemptStats> findCostOutliers(
      List<HostAttemptStats> hosts, ToDoubleFunction<AttemptStats> toCost) {
    ToDoubleFunction<AttemptStats> toLogCost =
        attempt -> Math.log1p(toCost.applyAsDouble(attempt) / attempt.getWorkFactor());
    ToDoubleFunction<HostAttemptStats> toMedian =
        stats -> AttemptStats.computeMedian(stats.attempts, toLogCost);
    double threshold = Statistics.findOutlierThreshold(hosts, toMedian, MIN_LOG_RATIO);
    List<HostAttemptStats> baseline = new ArrayList<>(hosts);
    baseline.removeIf(stats -> toMedian.applyAsDouble(stats) >= threshold);
    Set<HostAttemptStats> outliers = new HashSet<>(hosts);
    baseline.forEach(outliers::remove);
    double baselineCost = Statistics.computeMedian(baseline, toMedian);
    double baselineAttempts = Statistics.computeSum(baseline, stats -> stats.attemptCount);
    double inputFraction = HostAttemptStats.computeInputFraction(baseline);
    double sigma = estimateAttemptSigma(hosts, toLogCost);
    outliers.removeIf(stats -> {
      double gap =
          toMedian.applyAsDouble(stats)
              - baselineCost
              - Math.log(stats.getInputScale(inputFraction));
      if (gap < Statistics.OUTLIER_SIGMAS * sigma / Math.sqrt(stats.attemptCount)) {
        return true;
      }
      return stats.attemptCount >= PeerGroup.MIN_BASELINE_ATTEMPTS
          ? gap < MIN_LOG_RATIO || baselineAttempts < PeerGroup.MIN_BASELINE_ATTEMPTS
          : gap < MIN_LOG_RATIO_FOR_FEW_ATTEMPTS * (baseline.size() < 3 ? 1.5 : 1)
              || baseline.size() < 2;
    });
    return outliers;
  }

  /**
   * Estimates the standard deviation of {@code toValue} within a host from the differences between
   * consecutive attempts. Returns 0 if there are fewer than 3 differences.
   */
  private static double estimateAttemptSigma(
      List<HostAttemptStats> hosts, ToDoubleFunction<AttemptStats> toValue) {
    List<Double> differences = new ArrayList<>();
    for (HostAttemptStats stats : hosts) {
      for (int i = 1; i < stats.attempts.size(); i++) {
        differences.add(
            toValue.applyAsDouble(stats.attempts.get(i))
                - toValue.applyAsDouble(stats.attempts.get(i - 1)));
      }
    }
    return differences.size() < 3
        ? 0
        : Statistics.estimateStandardDeviation(differences) / Math.sqrt(2);
  }

  /** Warm-up costs user time only, so the warm-up allowance does not apply to system time. */
  private static boolean isConfirmed(List<HostDeviation> candidates, double comparedCpuNanos) {
    double lostNanos = Statistics.computeSum(candidates, HostDeviation::getLostNanos);
    double systemNanos =
        Statistics.computeSum(
            candidates,
            candidate -> candidate.isSystemOutlier ? candidate.cpu.getExcessSystemNanos() : 0);
    return lostNanos >= 0.05 * comparedCpuNanos
        && (systemNanos >= 0.4e9
            || lostNanos >= WARM_UP_NANOS * Math.sqrt(HostDeviation.countJvms(candidates)));
  }
}
