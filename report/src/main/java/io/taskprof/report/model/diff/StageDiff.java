package io.taskprof.report.model.diff;

import io.taskprof.profile.Counter;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.model.diff.MetricDelta.Unit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The cost of a stage per unit of work, in both runs. */
public final class StageDiff {
  /** Two runs of one job can differ by this fraction even if each run's attempts are uniform. */
  private static final double RUN_TO_RUN_NOISE = 0.05;

  public final StageSummary before;
  public final StageSummary after;

  /** The preferred unit among those that both runs recorded. */
  public final WorkUnit unit;

  public final MetricDelta work;

  // Per unit of work.
  public final MetricDelta cpu;
  public final MetricDelta user;
  public final MetricDelta system;
  public final MetricDelta wall;
  public final MetricDelta gcPause;
  public final MetricDelta allocated;

  /** {@link #cpu} multiplied by the work of the later run. */
  public final MetricDelta totalCpu;

  /** The variance of the difference in {@link #cpu}; NaN if a run has too few attempts. */
  private final double variance;

  StageDiff(StageSummary before, StageSummary after) {
    this.before = before;
    this.after = after;
    unit = WorkUnit.of(before.attemptTotals, after.attemptTotals);
    double workBefore = (double) unit.getAmount(before.attemptTotals);
    double workAfter = (double) unit.getAmount(after.attemptTotals);
    work = new MetricDelta("work", "work", Unit.COUNT, workBefore, workAfter);
    cpu = comparePerUnit("cpu", Unit.NANOS, totals -> MetricDelta.getCpuOrNaN(totals.counters));
    user = compareCounter("user", Unit.NANOS, Counter.USER_NANOS);
    system = compareCounter("system", Unit.NANOS, Counter.SYSTEM_NANOS);
    wall = comparePerUnit("wall", Unit.NANOS, totals -> (double) totals.wallNanos);
    gcPause = compareCounter("gcPause", Unit.NANOS, Counter.GC_PAUSE_NANOS);
    allocated = compareCounter("allocated", Unit.BYTES, Counter.ALLOCATED_BYTES);
    totalCpu = cpu.multiply(workAfter);
    variance = before.computeCostVariance(unit) + after.computeCostVariance(unit);
  }

  /** Maps the {@link JobStage#id}s of the run that {@code toSide} selects to {@code stages}. */
  static Map<String, StageDiff> indexByStageId(
      List<StageDiff> stages, Function<StageDiff, StageSummary> toSide) {
    Map<String, StageDiff> byId = new HashMap<>();
    for (StageDiff stage : stages) {
      toSide.apply(stage).attempts.forEach(attempt -> byId.put(attempt.stage, stage));
    }
    return byId;
  }

  /** Returns the stage's id, or both ids if they differ. */
  public String getLabel() {
    return before.id.equals(after.id) ? after.id : before.id + " -> " + after.id;
  }

  List<MetricDelta> getCosts() {
    return Arrays.asList(cpu, user, system, wall, gcPause, allocated);
  }

  /** Returns the factor that scales the earlier run to the work of the later run. */
  double getWorkRatio() {
    return work.after / work.before;
  }

  /** Whether the change in {@link #cpu} exceeds the run-to-run noise and two standard errors. */
  public boolean isSignificant() {
    double margin = hasFewAttempts() ? 0 : 2 * Math.sqrt(variance);
    return Math.abs(cpu.getDifference()) > Math.max(margin, RUN_TO_RUN_NOISE * cpu.before);
  }

  boolean hasFewAttempts() {
    return Double.isNaN(variance);
  }

  private MetricDelta compareCounter(String key, Unit metricUnit, Counter counter) {
    return comparePerUnit(
        key, metricUnit, totals -> MetricDelta.getOrNaN(totals.counters, counter));
  }

  private MetricDelta comparePerUnit(
      String key, Unit metricUnit, ToDoubleFunction<AttemptTotals> toTotal) {
    return new MetricDelta(
        key,
        key,
        metricUnit,
        toTotal.applyAsDouble(before.attemptTotals) / work.before,
        toTotal.applyAsDouble(after.attemptTotals) / work.after);
  }
}
