package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;
import java.util.Collections;

/**
 * Detects compiled code that deoptimizes over and over without being recompiled, because its method
 * has reached HotSpot's limit on recompilations (JDK-8243615).
 */
public final class DeoptimizationStormRule extends JvmOverheadRule {
  public DeoptimizationStormRule() {
    super("deoptimization-storm", ReportView.CPU_STACKS, OverheadType.CPU);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    if (lacksEvent(stats, "jdk.Deoptimization")) {
      context.addNotMeasured(
          "deoptimization-storm: JFR's event for it was not recorded (requires JDK 14).");
    }
    double nanos = 0;
    for (String method : stats.jvmEventTimes.deoptimizationNanosByMethod.keySet()) {
      nanos += stats.jvmEventTimes.getDeoptimizationNanos(method);
    }
    return Math.min(nanos, stats.getCpuNanos());
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    StackQueryResult traps = queryStacks(matches, StackMetric.DEOPTIMIZATION);
    String method = traps.rows.get(0).stack.frame;
    FindingStacks cpuStacks = selectCpuStacks(matches, Collections.singleton(method));
    finding
        .summary(
            "%s, compiled code was deoptimized about %s times, most often in %s. That took about %s of the tasks' CPU time.",
            matches.describeLocation(),
            UnitFormat.formatCount(traps.getSampleCount()),
            method,
            formatRoundedPercent(matches.lostNanos / matches.getCpuNanos()))
        .explanation(
            "The method has reached the JVM's limit on recompilations, so the JVM keeps code that was compiled for other input, and falls back to the interpreter each time that code meets the current input. The time is estimated from the count.")
        .remedy(
            describeFlags(
                matches,
                "-XX:PerMethodRecompilationCutoff=10000 -XX:PerBytecodeRecompilationCutoff=10000"))
        .evidence(
            "deoptimizations without recompilation", (double) traps.getSampleCount(), Unit.COUNT)
        .stacks(
            cpuStacks.top.isEmpty()
                ? FindingStacks.select(traps, StackMetric.DEOPTIMIZATION, null)
                : cpuStacks);
  }
}
