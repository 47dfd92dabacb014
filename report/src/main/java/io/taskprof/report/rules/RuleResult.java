package io.taskprof.report.rules;

import io.taskprof.report.analysis.HostStageStats;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The outcome of evaluating one rule. */
final class RuleResult {
  final Rule rule;
  final @Nullable Finding finding;
  final int dependencyCount;
  final Set<String> notMeasured;

  /** The matches of a {@link HostStageRule}, even if their total is too small for a finding. */
  final Map<HostStageStats, Double> lostNanosByHostStage;

  RuleResult(Rule rule, @Nullable Finding finding, RuleContext context) {
    this.rule = rule;
    this.finding = finding;
    dependencyCount = context.dependencies.size();
    notMeasured = Collections.unmodifiableSet(context.notMeasured);
    lostNanosByHostStage = Collections.unmodifiableMap(context.lostNanosByHostStage);
  }
}
