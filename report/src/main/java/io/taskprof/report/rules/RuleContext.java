package io.taskprof.report.rules;

import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The input of one evaluation of one rule. No other rule has access to it. */
public final class RuleContext {
  private static final double SECOND_NANOS = 1e9;

  public final JobAnalysis analysis;
  public final Job job;

  /** The results of the rules that this rule depends on. */
  final List<RuleResult> dependencies;

  final Set<String> notMeasured = new LinkedHashSet<>();
  final Map<HostStageStats, Double> lostNanosByHostStage = new LinkedHashMap<>();

  RuleContext(JobAnalysis analysis, List<RuleResult> dependencies) {
    this.analysis = analysis;
    this.job = analysis.job;
    this.dependencies = dependencies;
  }

  /** Reports a limit of this evaluation that no {@link RuleInput} covers. Ignores duplicates. */
  public void addNotMeasured(String sentence) {
    notMeasured.add(sentence);
  }

  /** Returns the findings of this rule's dependencies, each after those that it depends on. */
  public List<Finding> getDependencyFindings() {
    List<Finding> findings = new ArrayList<>();
    for (RuleResult result : dependencies) {
      if (result.finding != null) {
        findings.add(result.finding);
      }
    }
    return findings;
  }

  /** Returns the sum of the time that this rule's dependencies report as lost in {@code stats}. */
  public double getAttributedNanos(HostStageStats stats) {
    double nanos = 0;
    for (RuleResult result : dependencies) {
      nanos += result.lostNanosByHostStage.getOrDefault(stats, 0.0);
    }
    return nanos;
  }

  /** Returns the excess system time of {@code stats} that no dependency has reported. */
  public double getUnattributedSystemNanos(HostStageStats stats) {
    double nanos = stats.getExcessSystemNanos();
    for (RuleResult result : dependencies) {
      Double lostNanos = result.lostNanosByHostStage.get(stats);
      if (lostNanos != null) {
        nanos -= ((HostStageRule) result.rule).getExplainedSystemNanos(stats, lostNanos);
      }
    }
    return Math.max(0, nanos);
  }

  /**
   * Returns the severity of losing {@code lostNanos}, which is {@code lostFraction} of the affected
   * attempts' time. It is limited if the loss is small for the job, or if {@code nanosPerJvm} is so
   * short that JVM start-up dominates, which no remedy shortens.
   */
  public Severity computeSeverity(double lostFraction, double lostNanos, double nanosPerJvm) {
    double jobNanos = Statistics.computeSum(analysis.hostStages, stats -> stats.netWallNanos);
    boolean isLarge = lostNanos >= 60 * SECOND_NANOS;
    if (lostFraction < 0.2
        || nanosPerJvm < 2 * SECOND_NANOS
        || (lostNanos < 0.03 * jobNanos && !isLarge)) {
      return Severity.INFO;
    }
    return lostFraction >= 0.45 && isLarge && nanosPerJvm >= 10 * SECOND_NANOS
        ? Severity.CRITICAL
        : Severity.WARNING;
  }
}
