package io.taskprof.report.analysis.compare;

import io.taskprof.report.analysis.metrics.AttemptTimes;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.JobAttempt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The work and the cost of all of one host's attempts in a stage, including skewed attempts. */
public final class HostWorkload {
  public final String host;
  public final List<JobAttempt> attempts;
  public final AttemptTotals totals;

  /** In the {@link WorkUnit} that was passed to {@link #groupByHost}. */
  public final double work;

  private HostWorkload(String host, List<JobAttempt> attempts, WorkUnit unit) {
    this.host = host;
    this.attempts = Collections.unmodifiableList(attempts);
    totals = AttemptTotals.of(attempts);
    work = (double) unit.getAmount(totals);
  }

  /** Returns one workload for each host of {@code stageAttempts}, ordered by host name. */
  public static List<HostWorkload> groupByHost(List<JobAttempt> stageAttempts, WorkUnit unit) {
    List<HostWorkload> workloads = new ArrayList<>();
    stageAttempts.stream()
        .collect(Collectors.groupingBy(attempt -> attempt.host, TreeMap::new, Collectors.toList()))
        .forEach((host, attempts) -> workloads.add(new HostWorkload(host, attempts, unit)));
    return workloads;
  }

  /** Returns the median of {@code toCost} over the {@code workloads} that have work, or NaN. */
  public static double computeBaseline(
      List<HostWorkload> workloads, ToDoubleFunction<HostWorkload> toCost) {
    List<HostWorkload> nonEmpty = new ArrayList<>(workloads);
    nonEmpty.removeIf(workload -> workload.work == 0);
    return Statistics.computeMedian(nonEmpty, toCost);
  }

  /** Returns NaN if {@link #work} is 0, as do the other costs per unit. */
  public double getCpuNanosPerUnit() {
    return divideByWork((double) totals.counters.getCpuNanos());
  }

  public double getWallNanosPerUnit() {
    return divideByWork((double) totals.wallNanos);
  }

  /** Excludes run-queue wait, which more work on a host increases. */
  public double getNetWallNanosPerUnit() {
    return divideByWork(AttemptTimes.getNetWallNanos((double) totals.wallNanos, totals.counters));
  }

  private double divideByWork(double nanos) {
    return work > 0 ? nanos / work : Double.NaN;
  }
}
