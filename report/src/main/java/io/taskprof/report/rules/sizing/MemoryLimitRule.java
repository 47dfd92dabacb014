package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatMegabytes;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.report.analysis.memory.MemoryFailure;
import io.taskprof.report.analysis.memory.MemoryGrowth;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.Severity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains why containers ran out of memory, and detects those that are near their limit. */
public final class MemoryLimitRule extends ContainerGroupRule {
  private static final double INFO_FRACTION = 0.9;
  private static final double WARNING_FRACTION = 0.95;
  private static final int MAX_ATTEMPTS = 5;

  public MemoryLimitRule() {
    super("memory-at-risk");
  }

  @Override
  @Nullable SizingRecommendation recommend(ContainerGroup group, RuleContext context) {
    List<MemoryFailure> failures = findFailures(group);
    if (!failures.isEmpty()) {
      return explainFailures(group, failures);
    }
    return group.allocation.limitMb > 0 ? assessRisk(group) : null;
  }

  /** Returns the failures in {@code group}. The first has the largest recorded growth. */
  static List<MemoryFailure> findFailures(ContainerGroup group) {
    List<MemoryFailure> failures = new ArrayList<>();
    for (ContainerUsage container : group.containers) {
      MemoryFailure failure = MemoryFailure.detect(container);
      if (failure != null) {
        boolean isLargest =
            !failures.isEmpty()
                && failure.growth.getIncreaseMb() > failures.get(0).growth.getIncreaseMb();
        failures.add(isLargest ? 0 : failures.size(), failure);
      }
    }
    return failures;
  }

  private static SizingRecommendation explainFailures(
      ContainerGroup group, List<MemoryFailure> failures) {
    MemoryFailure failure = failures.get(0);
    GrowthStacks stacks = GrowthStacks.select(failure.growth, failure.attempts);
    String summary =
        formatText(
            "%s on %s %s: %s.%s%s",
            group.containers.size() > 1 ? "one of " + group.getDisplayName() : "the JVM",
            failure.growth.container.jvm.host,
            describeFailure(failure),
            GrowthDescription.formatGrowth(failure.growth),
            stacks.describeMethod(),
            failures.size() > 1
                ? " In all, " + formatCount(failures.size(), "JVM") + " ran out of memory."
                : "");
    // The score exceeds any fraction of a limit, so a failure precedes the other groups.
    return new SizingRecommendation(
        group,
        Severity.CRITICAL,
        1e6 + failures.size(),
        summary,
        MemoryRemedy.forFailure(group, failure, stacks));
  }

  private static String describeFailure(MemoryFailure failure) {
    String limit = failure.limitMb > 0 ? " of " + formatMegabytes(failure.limitMb) : "";
    if (failure.kind == MemoryFailureKind.CONTAINER) {
      return (failure.isObserved ? "had a process killed" : "was probably killed")
          + " at its memory limit"
          + limit;
    }
    return (failure.isObserved ? "exhausted its " : "probably exhausted its ")
        + (failure.kind == MemoryFailureKind.DIRECT ? "direct memory" : failure.kind.key)
        + limit;
  }

  private static @Nullable SizingRecommendation assessRisk(ContainerGroup group) {
    double limitMb = group.allocation.limitMb;
    double fraction = group.peak.residentMb / limitMb;
    String name = group.getDisplayName();
    Severity severity;
    String summary;
    if (fraction >= INFO_FRACTION) {
      severity =
          fraction >= 1
              ? Severity.CRITICAL
              : fraction >= WARNING_FRACTION ? Severity.WARNING : Severity.INFO;
      summary =
          formatText(
              "%s peaked at %s, %s of the limit of %s.",
              name,
              formatMegabytes(group.peak.residentMb),
              formatRoundedPercent(fraction),
              formatMegabytes(limitMb));
    } else if (group.xmxMb > limitMb && !group.allocation.isCgroupOnly) {
      severity = fraction >= 0.75 ? Severity.WARNING : Severity.INFO;
      summary =
          formatText(
              "in %s, the maximum heap of %s exceeds the limit of %s.",
              name, formatMegabytes(group.xmxMb), formatMegabytes(limitMb));
    } else {
      return null;
    }
    MemoryGrowth growth =
        fraction >= INFO_FRACTION ? NativeMemoryGrowthRule.findGrowth(group) : null;
    if (growth != null) {
      GrowthStacks stacks = GrowthStacks.select(growth, Collections.emptyList());
      summary += " Until the end, " + GrowthDescription.formatGrowth(growth) + ".";
      return new SizingRecommendation(
          group, severity, fraction, summary, MemoryRemedy.forGrowth(group, growth, stacks));
    }
    // The heap may shrink to what the live data needs only if enough attempts were profiled.
    double heapMb = group.getCoverageWarning().isEmpty() ? 0 : group.xmxMb;
    String remedy = MemoryRecommendation.enlarge(group, heapMb, 0, 0).formatRemedy();
    return new SizingRecommendation(group, severity, fraction, summary, remedy);
  }

  @Override
  void describeFinding(ContainerGroup group, Finding.Builder finding) {
    List<MemoryFailure> failures = findFailures(group);
    if (failures.isEmpty()) {
      finding.explanation(
          "A container is killed when the RSS of the JVM and its child processes exceeds the"
              + " limit, and its work is repeated. The recommended size is the maximum heap"
              + " plus 1.25× the peak non-heap memory. A task that was killed may have needed"
              + " more.");
      addMemoryEvidence(group, finding);
      return;
    }
    List<String> attemptIds = new ArrayList<>();
    long lostNanos = 0;
    for (MemoryFailure failure : failures) {
      for (JobAttempt attempt : failure.attempts) {
        attemptIds.add(attempt.id);
        lostNanos += attempt.attempt.wallNanos;
      }
    }
    MemoryFailure failure = failures.get(0);
    finding
        .fatal()
        .lostNanos(lostNanos)
        .attempts(attemptIds.subList(0, Math.min(MAX_ATTEMPTS, attemptIds.size())))
        .explanation(
            (failure.isObserved
                    ? ""
                    : "The profile has no recorded exit, and ends just before the limit. That is"
                        + " also true of a JVM that is still running. ")
                + "The stacks show what ran while the memory grew, not what retains it. How much"
                + " the task needs is unknown: if it leaks, more memory only postpones the failure.")
        .stacks(GrowthStacks.select(failure.growth, failure.attempts).stacks)
        .evidence(
            "limit",
            failure.limitMb > 0 ? failure.limitMb * MemoryUsage.BYTES_PER_MB : Double.NaN,
            Unit.BYTES);
    GrowthDescription.addEvidence(failure.growth, failure.usage, finding);
  }
}
