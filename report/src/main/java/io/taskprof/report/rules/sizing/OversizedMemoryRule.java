package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatMbSeconds;
import static io.taskprof.report.format.UnitFormat.formatMegabytes;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.Severity;
import org.jspecify.annotations.Nullable;

/** Detects containers whose memory could be reduced by at least 25%. */
public final class OversizedMemoryRule extends ContainerGroupRule {
  private static final double MIN_SAVING_FRACTION = 0.25;
  private static final double MB_SECONDS_PER_GB_HOUR = 1024 * 3600;

  public OversizedMemoryRule() {
    super("oversized-memory");
  }

  @Override
  @Nullable SizingRecommendation recommend(ContainerGroup group, RuleContext context) {
    ResourceAllocation allocation = group.allocation;
    if (allocation.memoryMb == 0 || group.peak.residentMb == 0 || !hasSufficientMemory(group)) {
      return null;
    }
    if (group.peak.residentMb > (1 - MIN_SAVING_FRACTION) * allocation.memoryMb) {
      return null;
    }
    MemoryRecommendation recommended = MemoryRecommendation.minimize(group);
    double savedMb = allocation.memoryMb - recommended.containerMb;
    double savedMbSeconds = savedMb * group.seconds;
    boolean isNegligible =
        (group.type.isMaster() || allocation.isCgroupOnly)
            && savedMbSeconds < MB_SECONDS_PER_GB_HOUR / 6;
    if (savedMb < MIN_SAVING_FRACTION * allocation.memoryMb
        || isNegligible
        || !checkCoverage(group, context)
        || !checkFacts(group, recommended.missingFacts, context)) {
      return null;
    }
    boolean isSevere =
        !allocation.isCgroupOnly && (savedMbSeconds >= MB_SECONDS_PER_GB_HOUR || savedMb >= 2048);
    return new SizingRecommendation(
        group,
        isSevere ? Severity.WARNING : Severity.INFO,
        savedMbSeconds,
        formatText(
            "%s reserved %s%s and peaked at %s; %s would suffice, which saves %s (%s).",
            group.getDisplayName(),
            formatMegabytes(allocation.memoryMb),
            group.containers.size() > 1 ? " each" : "",
            formatMegabytes(group.peak.residentMb),
            formatMegabytes((double) recommended.containerMb),
            formatRoundedPercent(savedMb / allocation.memoryMb),
            formatMbSeconds(savedMbSeconds)),
        recommended.formatRemedy());
  }

  /**
   * Tasks that spill, pause much for GC or run out of memory have not shown their memory demand.
   */
  private static boolean hasSufficientMemory(ContainerGroup group) {
    double pauseSeconds =
        Statistics.computeSum(
            group.containers,
            container -> container.jvm.processCounters.get(Counter.GC_PAUSE_NANOS) / 1e9);
    boolean spills =
        group.type.isSpark()
            && AttemptTotals.of(group.attempts).getTaskMetric(TaskMetricKeys.SPILLED_BYTES) > 0;
    return !spills
        && group.outOfMemoryCount == 0
        && MemoryLimitRule.findFailures(group).isEmpty()
        && NativeMemoryGrowthRule.findGrowth(group) == null
        && pauseSeconds < 0.15 * group.seconds;
  }

  @Override
  void describeFinding(ContainerGroup group, Finding.Builder finding) {
    finding.explanation(
        "Reserved memory is unavailable to other jobs, even if it is unused. The"
            + " recommended size is a heap of at least twice the live data and the sort"
            + " buffer, plus 1.25× the peak non-heap memory, rounded up to the scheduler's"
            + " increment. It assumes input similar to this run's. Keep any other JVM options"
            + " that the settings contain.");
    addMemoryEvidence(group, finding);
  }
}
