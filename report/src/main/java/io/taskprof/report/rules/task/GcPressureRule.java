package io.taskprof.report.rules.task;

import static io.taskprof.report.format.Phrases.formatList;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;
import java.util.ArrayList;
import java.util.List;

/** Detects long GC pauses, or GC threads that use over half as much CPU as the task threads. */
public final class GcPressureRule extends HostStageRule {
  public GcPressureRule() {
    super("gc-pressure", ReportView.TIMELINE, OverheadType.OTHER);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    return estimateGcNanos(stats) * (1 - ExplicitGcRule.getExplicitFraction(stats));
  }

  /** Returns the time that collections of all causes cost {@code stats}. */
  static double estimateGcNanos(HostStageStats stats) {
    // Excludes the part of the pauses in which the GC threads were in the run queue.
    double pauseNanos = stats.getCounter(Counter.GC_PAUSE_NANOS);
    double gcRunQueueNanos = (double) stats.gc.get(Counter.RUN_QUEUE_NANOS);
    double gcCpuNanos = (double) stats.gc.getCpuNanos();
    double concurrency =
        Math.max(
            1,
            stats.totals.wallNanos
                / (1e6 * (stats.totals.endMillis - stats.totals.startMillis + 1)));
    double netPauseNanos =
        gcRunQueueNanos > 0
            ? Math.min(
                pauseNanos * gcCpuNanos / (gcCpuNanos + gcRunQueueNanos), gcCpuNanos * concurrency)
            : pauseNanos;
    return Math.max(
        netPauseNanos,
        gcCpuNanos > stats.getCpuNanos() / 2 ? Math.min(gcCpuNanos / 2, stats.netWallNanos) : 0);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double gcNanos = matches.computeSum(stats -> (double) stats.gc.getCpuNanos());
    double maxOccupancy =
        matches.hostStages.stream()
            .flatMap(stats -> stats.jvms.stream())
            .mapToDouble(GcPressureRule::getPeakHeapOccupancy)
            .filter(Double::isFinite)
            .max()
            .orElse(Double.NaN);
    double explicitNanos =
        matches.computeSum(stats ->
            ExplicitGcRule.getExplicitFraction(stats) * stats.getCounter(Counter.GC_PAUSE_NANOS));
    double pauseFraction = matches.getCounter(Counter.GC_PAUSE_NANOS) / matches.wallNanos;
    boolean hasGcCauses = matches.hostStages.stream().allMatch(RuleInput.JVM_EVENTS::isAvailable);
    boolean isFull = maxOccupancy >= 0.6;
    String heapSetting =
        EngineText.withDefault("-Xmx")
            .with(
                EngineType.MAPREDUCE,
                "-Xmx in mapreduce.map.java.opts or mapreduce.reduce.java.opts, and memory.mb with it")
            .with(EngineType.SPARK, "spark.executor.memory")
            .with(EngineType.TEZ, "tez.task.resource.memory.mb")
            .select(matches.context);
    FindingStacks stacks = matches.selectStacks(StackMetric.ALLOCATED, null);
    List<String> effects = new ArrayList<>();
    if (gcNanos > 0) {
      effects.add("used " + formatNanos(gcNanos) + " of CPU time");
    }
    if (pauseFraction > 0) {
      effects.add(
          "paused the tasks for " + formatRoundedPercent(pauseFraction) + " of their wall time");
    }
    String occupancy =
        isFull ? " Up to " + formatRoundedPercent(maxOccupancy) + " of the heap is live." : "";
    finding
        .summary(
            "%s, GC %s.%s%s",
            matches.describeLocation(), formatList(effects), occupancy, stacks.describeTopMethod())
        .explanation(
            isFull
                ? "With little free heap, the GC runs often and marks the same live objects each"
                    + " time."
                : "The heap has free space, but many objects survive long enough to be copied"
                    + (hasGcCauses ? "." : ", unless calls of System.gc() cause the collections."))
        .remedy(
            isFull
                ? "Double the heap (" + heapSetting + "), or retain less data."
                : "Allocate less at the stacks shown, or enlarge the"
                    + " young generation with -XX:NewRatio=1 and a larger heap ("
                    + heapSetting
                    + ").")
        .evidence("fraction of wall time in GC pauses", pauseFraction, Unit.FRACTION)
        .evidence(
            "pauses caused by System.gc(), which are not counted",
            explicitNanos > 0 ? explicitNanos : Double.NaN,
            Unit.NANOS)
        .evidence("CPU time of GC threads", gcNanos > 0 ? gcNanos : Double.NaN, Unit.NANOS)
        .evidence("peak heap occupancy after GC", maxOccupancy, Unit.FRACTION)
        .evidence("allocated", matches.getCounter(Counter.ALLOCATED_BYTES), Unit.BYTES)
        .stacks(stacks);
  }

  private static double getPeakHeapOccupancy(JvmProfile jvm) {
    return jvm.lastSnapshot.getGauge(Gauge.PEAK_HEAP_LIVE_BYTES)
        / ResourceAllocation.getPositiveProperty(jvm, PropertyKeys.MAX_HEAP_BYTES);
  }
}
