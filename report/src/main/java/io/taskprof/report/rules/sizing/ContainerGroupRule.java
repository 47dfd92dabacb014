package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;

import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A rule that evaluates each {@link ContainerGroup}, and reports the most severe in one finding.
 */
abstract class ContainerGroupRule extends Rule {
  private static final int MAX_GROUPS = 3;

  ContainerGroupRule(String id) {
    super(id, ReportView.UTILISATION);
  }

  /** Returns null if {@code group} does not have this rule's problem. */
  abstract @Nullable SizingRecommendation recommend(ContainerGroup group, RuleContext context);

  /** Adds the explanation, and the evidence for the most severe {@code group}. */
  abstract void describeFinding(ContainerGroup group, Finding.Builder finding);

  @Override
  protected final @Nullable Finding evaluate(RuleContext context) {
    List<SizingRecommendation> ranked = new ArrayList<>();
    for (ContainerGroup group : context.analysis.containerGroups) {
      SizingRecommendation recommendation = group.seconds > 0 ? recommend(group, context) : null;
      if (recommendation != null) {
        ranked.add(recommendation);
      }
    }
    if (ranked.isEmpty()) {
      return null;
    }
    ranked.sort(
        Comparator.comparing((SizingRecommendation item) -> item.severity)
            .thenComparingDouble(item -> item.score)
            .reversed());
    Finding.Builder finding = createBuilder().severity(ranked.get(0).severity);
    StringJoiner summary = new StringJoiner(" ");
    StringJoiner remedy = new StringJoiner(" ");
    for (SizingRecommendation recommendation : Aggregations.limit(ranked, MAX_GROUPS)) {
      summary.add(
          Character.toUpperCase(recommendation.summary.charAt(0))
              + recommendation.summary.substring(1));
      remedy.add("For " + recommendation.group.getDisplayName() + ": " + recommendation.remedy);
      finding.hosts(recommendation.group.hosts).stages(recommendation.group.stages);
    }
    describeFinding(ranked.get(0).group, finding);
    return finding.summary(summary.toString()).remedy(remedy.toString()).build();
  }

  /**
   * Returns whether enough attempts were profiled to recommend a smaller size. If not, reports why.
   */
  final boolean checkCoverage(ContainerGroup group, RuleContext context) {
    String warning = group.getCoverageWarning();
    if (!warning.isEmpty()) {
      context.addNotMeasured(
          formatText(
              "%s: no recommendation for %s, because %s. Profile every task with level=counters.",
              id, group.getDisplayName(), warning));
    }
    return warning.isEmpty();
  }

  /** Returns whether {@code missingFacts} is empty. If not, reports them. */
  final boolean checkFacts(ContainerGroup group, List<String> missingFacts, RuleContext context) {
    if (!missingFacts.isEmpty()) {
      context.addNotMeasured(
          formatText(
              "%s: no recommendation for %s, because %s.",
              id, group.getDisplayName(), MissingFacts.describe(missingFacts)));
    }
    return missingFacts.isEmpty();
  }

  static void addMemoryEvidence(ContainerGroup group, Finding.Builder finding) {
    finding
        .evidence("memory reserved per container", toBytes(group.allocation.memoryMb), Unit.BYTES)
        .evidence("peak RSS of the process tree", toBytes(group.peak.residentMb), Unit.BYTES)
        .evidence("maximum heap", toBytes(group.xmxMb), Unit.BYTES)
        .evidence("peak live heap", toBytes(group.peak.liveHeapMb), Unit.BYTES)
        .evidence("peak off-heap", toBytes(group.peak.offHeapMb), Unit.BYTES)
        .evidence("peak RSS of child processes", toBytes(group.peak.childrenMb), Unit.BYTES);
  }

  static void addCoreEvidence(ContainerGroup group, Finding.Builder finding) {
    finding
        .evidence("cores reserved per container", group.allocation.cores, Unit.COUNT)
        .evidence("mean cores used", group.usage.coreSeconds.used / group.seconds, Unit.COUNT)
        .evidence("containers", group.containers.size(), Unit.COUNT);
  }

  private static double toBytes(double mb) {
    return mb >= 1 ? mb * MemoryUsage.BYTES_PER_MB : Double.NaN;
  }
}
