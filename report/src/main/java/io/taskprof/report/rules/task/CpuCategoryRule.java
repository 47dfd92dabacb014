package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects tasks that spend at least 25% of their CPU time in one {@link StackCategory}. */
abstract class CpuCategoryRule extends HostStageRule {
  private static final double MIN_CPU_FRACTION = 0.25;

  private final StackCategory category;
  private final double savedFraction;

  /** {@code savedFraction} is the part of the category's CPU time that the remedy saves. */
  CpuCategoryRule(String id, StackCategory category, double savedFraction) {
    super(id, ReportView.CPU_STACKS, OverheadType.CPU, RuleInput.STACKS);
    this.category = category;
    this.savedFraction = savedFraction;
  }

  /** Returns the part of the category's CPU time in {@code stats} to which the remedy applies. */
  double getRemediableNanos(HostStageStats stats, RuleContext context) {
    return stats.categoryTimes.getCpuNanos(category);
  }

  @Override
  protected final double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double minNanos = MIN_CPU_FRACTION * stats.getCpuNanos();
    if (stats.categoryTimes.getCpuNanos(category) <= minNanos) {
      return 0;
    }
    double nanos = getRemediableNanos(stats, context);
    return nanos < minNanos ? 0 : savedFraction * nanos;
  }

  @Override
  protected final double getExplainedSystemNanos(HostStageStats stats, double lostNanos) {
    return stats.categoryTimes.getNanos(category, StackMetric.SYSTEM);
  }

  /**
   * Adds the summary and its evidence to {@code finding}.
   *
   * @param activity the subject of the summary, such as {@code logging}
   * @param method the responsible method, or an empty string
   */
  final Finding.Builder addSummary(
      RuleMatches matches, Finding.Builder finding, String activity, String method) {
    double fraction = matches.lostNanos / savedFraction / matches.getCpuNanos();
    return finding
        .summary(
            "%s, %s uses %s of the tasks' CPU time.%s",
            matches.describeLocation(),
            activity,
            formatRoundedPercent(fraction),
            FindingStacks.describeMethod(method))
        .evidence("fraction of CPU time in " + activity, fraction, Unit.FRACTION);
  }
}
