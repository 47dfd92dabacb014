package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatMegabytes;
import static io.taskprof.report.format.UnitFormat.formatNanos;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.report.analysis.memory.MemoryGrowth;
import io.taskprof.report.analysis.memory.MemoryPart;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;

/** The text and the evidence for a {@link MemoryGrowth}. */
final class GrowthDescription {
  private GrowthDescription() {}

  /** Returns for example {@code metaspace grew from 20 MB to 80 MB in 6 s (10 MB/s)}. */
  static String formatGrowth(MemoryGrowth growth) {
    double mbPerSecond = growth.getMbPerSecond();
    if (growth.getIncreaseMb() < 1 || mbPerSecond == 0) {
      return formatText("%s held %s", getLabel(growth), formatMegabytes(growth.endMb));
    }
    return formatText(
        "%s grew from %s to %s in %s (%s)",
        getLabel(growth),
        formatMegabytes(growth.startMb),
        formatMegabytes(growth.endMb),
        formatNanos(1e6 * (growth.endMillis - growth.startMillis)),
        mbPerSecond >= 1
            ? formatMegabytes(mbPerSecond) + "/s"
            : formatMegabytes(60 * mbPerSecond) + "/min");
  }

  static void addEvidence(MemoryGrowth growth, MemoryUsage usage, Finding.Builder finding) {
    finding.evidence(
        "growth per second", growth.getMbPerSecond() * MemoryUsage.BYTES_PER_MB, Unit.BYTES);
    for (MemoryPart part : MemoryPart.values()) {
      double mb = part.getMb(usage);
      finding.evidence(
          part.label.replace("the ", ""),
          mb >= 1 ? mb * MemoryUsage.BYTES_PER_MB : Double.NaN,
          Unit.BYTES);
    }
  }

  private static String getLabel(MemoryGrowth growth) {
    return growth.part == MemoryPart.CHILDREN && runsPython(growth.container.jvm)
        ? "Python workers"
        : growth.part.label;
  }

  private static boolean runsPython(JvmProfile jvm) {
    for (JobAttempt attempt : jvm.attempts) {
      if (hasPythonRunner(attempt.attempt.lastStack)) {
        return true;
      }
    }
    for (WeightedStacks table : jvm.profile.weightedStacks) {
      if (table.size() > 0 && hasPythonRunner(table.getStack(0))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasPythonRunner(CallStack stack) {
    return stack.getFrames().stream()
        .anyMatch(frame -> frame.startsWith("org.apache.spark.") && frame.contains(".python."));
  }
}
