package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatMegabytes;
import static io.taskprof.report.format.UnitFormat.formatNanos;

import io.taskprof.report.analysis.memory.MemoryGrowth;
import io.taskprof.report.analysis.memory.NativeGrowthDetector;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.SparkMemoryRequest;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.Severity;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Detects memory outside the heap that grows steadily until a JVM's profile ends. */
public final class NativeMemoryGrowthRule extends ContainerGroupRule {
  public NativeMemoryGrowthRule() {
    super("native-memory-growth");
  }

  /** Returns the largest steady growth in any container of {@code group}, or null. */
  static @Nullable MemoryGrowth findGrowth(ContainerGroup group) {
    SparkMemoryRequest request = new ContainerSettings(group).sparkRequest;
    MemoryGrowth largest = null;
    for (ContainerUsage container : group.containers) {
      MemoryGrowth growth =
          NativeGrowthDetector.detect(container, request == null ? 0 : (double) request.offHeapMb);
      if (growth != null && (largest == null || growth.getIncreaseMb() > largest.getIncreaseMb())) {
        largest = growth;
      }
    }
    return largest;
  }

  @Override
  @Nullable SizingRecommendation recommend(ContainerGroup group, RuleContext context) {
    MemoryGrowth growth = findGrowth(group);
    if (growth == null) {
      return null;
    }
    GrowthStacks stacks = GrowthStacks.select(growth, Collections.emptyList());
    double limitMb = group.allocation.limitMb;
    double freeMb = limitMb - growth.container.peak.residentMb;
    String summary =
        formatText(
            "in %s on %s, %s, and had not stopped growing.%s%s",
            group.getDisplayName(),
            growth.container.jvm.host,
            GrowthDescription.formatGrowth(growth),
            stacks.describeMethod(),
            freeMb > 0 && growth.getMbPerSecond() > 0
                ? formatText(
                    " At that rate, it reaches the limit of %s after another %s.",
                    formatMegabytes(limitMb), formatNanos(1e9 * freeMb / growth.getMbPerSecond()))
                : "");
    return new SizingRecommendation(
        group,
        Severity.WARNING,
        growth.getIncreaseMb(),
        summary,
        MemoryRemedy.forGrowth(group, growth, stacks));
  }

  @Override
  void describeFinding(ContainerGroup group, Finding.Builder finding) {
    MemoryGrowth growth = Objects.requireNonNull(findGrowth(group));
    finding
        .predictsFailure()
        .explanation(
            "Memory outside the heap does not trigger a GC, so a leak of it grows until the"
                + " container is killed. A higher limit only postpones that. A cache that is still"
                + " filling looks the same.")
        .stacks(GrowthStacks.select(growth, Collections.emptyList()).stacks);
    GrowthDescription.addEvidence(growth, growth.container.peak, finding);
  }
}
