package io.taskprof.report.model.diff;

import io.taskprof.profile.TaskAttempt;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One stage of one side of a diff. If the side has several runs, it has the attempts of all. */
public final class StageSummary {
  private static final int MIN_ATTEMPTS_FOR_VARIANCE = 3;

  /** Not qualified with the application id. */
  public final String id;

  public final String name;
  public final AttemptTotals attemptTotals;
  final List<JobAttempt> attempts;

  private StageSummary(String id, String name, List<JobAttempt> attempts) {
    this.id = id;
    this.name = name;
    this.attempts = attempts;
    this.attemptTotals = AttemptTotals.of(attempts);
  }

  /** Returns the stages of {@code job} that have a profiled attempt, sorted by start time. */
  static List<StageSummary> listStages(Job job) {
    Map<List<String>, List<JobAttempt>> byIdAndName = new LinkedHashMap<>();
    for (JobStage stage : job.stages) {
      for (JobAttempt jobAttempt : stage.attempts) {
        List<String> key = Arrays.asList(jobAttempt.attempt.stage, stage.name);
        byIdAndName.computeIfAbsent(key, unused -> new ArrayList<>()).add(jobAttempt);
      }
    }
    List<StageSummary> stages = new ArrayList<>();
    byIdAndName.forEach(
        (key, attempts) -> stages.add(new StageSummary(key.get(0), key.get(1), attempts)));
    return stages;
  }

  public long getCpuNanos() {
    return attemptTotals.counters.getCpuNanos();
  }

  /**
   * Returns the squared standard error of the CPU time per {@code unit}, estimated from the
   * attempts' residuals; NaN with fewer than {@value #MIN_ATTEMPTS_FOR_VARIANCE} attempts.
   */
  double computeCostVariance(WorkUnit unit) {
    double work = (double) unit.getAmount(attemptTotals);
    double nanosPerUnit = getCpuNanos() / work;
    double sumOfSquares = 0;
    for (JobAttempt jobAttempt : attempts) {
      TaskAttempt attempt = jobAttempt.attempt;
      double expectedNanos = nanosPerUnit * unit.getAmount(attempt.taskMetrics, attempt.count);
      sumOfSquares += Math.pow(attempt.counters.getCpuNanos() - expectedNanos, 2);
    }
    int count = attempts.size();
    return count < MIN_ATTEMPTS_FOR_VARIANCE
        ? Double.NaN
        : sumOfSquares * count / (count - 1) / (work * work);
  }
}
