package io.taskprof.report.analysis.compare;

import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.analysis.metrics.WorkUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** The totals of one host's attempts in a {@link PeerGroup}. */
public final class HostAttemptStats {
  /** The longest kernel tick. The kernel splits CPU time into user and system by tick samples. */
  private static final double TICK_NANOS = 10e6;

  public final String host;
  public final List<AttemptStats> attempts;
  public final double attemptCount;
  public final double cpuNanos;
  public final double systemNanos;
  public final double netWallNanos;
  public final boolean hasInputMetrics;

  /** The sum of the attempts' work factors. */
  final double work;

  private final double inputFraction;

  private HostAttemptStats(String host, List<AttemptStats> attempts) {
    this.host = host;
    this.attempts = Collections.unmodifiableList(attempts);
    attemptCount = AttemptStats.countAttempts(attempts);
    cpuNanos = computeSum(AttemptStats::getCpuNanos);
    systemNanos = computeSum(attempt -> attempt.systemNanos);
    netWallNanos = computeSum(attempt -> attempt.netWallNanos);
    hasInputMetrics = attempts.get(0).hasInputMetrics;
    work = computeSum(AttemptStats::getWorkFactor);
    inputFraction = AttemptStats.computeInputFraction(attempts);
  }

  /**
   * Excludes attempts with over twice the median input, whose cost is not proportional to it, and
   * single attempts with over three times their host's median CPU time per work.
   */
  static List<HostAttemptStats> groupByHost(List<AttemptStats> peers) {
    Map<String, List<AttemptStats>> byHost = new TreeMap<>();
    for (AttemptStats attempt : peers) {
      if (attempt.getCpuNanos() > 0 && !(attempt.hasInputMetrics && attempt.getWorkFactor() > 2)) {
        byHost.computeIfAbsent(attempt.host, unused -> new ArrayList<>()).add(attempt);
      }
    }
    ToDoubleFunction<AttemptStats> toCost =
        attempt -> attempt.getCpuNanos() / attempt.getWorkFactor();
    List<HostAttemptStats> hosts = new ArrayList<>();
    byHost.forEach((host, attempts) -> {
      double maxCost = 3 * AttemptStats.computeMedian(attempts, toCost);
      attempts.removeIf(attempt -> attempt.count == 1 && toCost.applyAsDouble(attempt) > maxCost);
      hosts.add(new HostAttemptStats(host, attempts));
    });
    return hosts;
  }

  /** Returns the total of {@code toValue}, which is a mean for an aggregate of attempts. */
  public double computeSum(ToDoubleFunction<AttemptStats> toValue) {
    return Statistics.computeSum(
        attempts, attempt -> attempt.count * toValue.applyAsDouble(attempt));
  }

  /** Returns the amount of input as the engine counted it; 0 if it did not count {@code unit}. */
  public double getWork(WorkUnit unit) {
    if (unit == WorkUnit.ATTEMPT) {
      return attemptCount;
    }
    return hasInputMetrics
        ? computeSum(attempt -> unit == WorkUnit.RECORD ? attempt.records : attempt.bytes)
        : 0;
  }

  /**
   * Returns the factor, at least 1, by which this host's input per attempt exceeds the baseline's
   * in addition to what {@link #work} reflects. Work factors are at least 1, so without this
   * factor, hosts with less than the median input would make all others appear slow.
   */
  double getInputScale(double baselineInputFraction) {
    return hasInputMetrics ? Math.max(1, inputFraction / baselineInputFraction) : 1;
  }

  static double computeInputFraction(List<HostAttemptStats> hosts) {
    return Statistics.computeMedian(hosts, stats -> stats.inputFraction);
  }

  double getSystemFraction() {
    return systemNanos / cpuNanos;
  }

  /** Returns an upper bound of the standard error of {@link #getSystemFraction}. */
  double getSystemFractionError() {
    return Math.sqrt(0.25 * TICK_NANOS / cpuNanos);
  }
}
