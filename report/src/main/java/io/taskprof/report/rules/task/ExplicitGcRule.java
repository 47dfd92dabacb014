package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;

/** Detects time lost to collections that {@code System.gc} requested. */
public final class ExplicitGcRule extends JvmOverheadRule {
  private static final String[] GC_METHODS = {
    "java.lang.Runtime.gc", "java.lang.System.gc", "sun.management.MemoryImpl.gc"
  };
  private static final String DIRECT_BUFFER_CALLER = "java.nio.Bits.reserveMemory";
  private static final String KEEP_EXPLICIT_GC =
      " Do not use -XX:+DisableExplicitGC: direct buffers rely on these collections, and their allocation can then fail.";

  public ExplicitGcRule() {
    super("explicit-gc", ReportView.TIMELINE, OverheadType.OTHER);
  }

  /** Returns the fraction of the GC pause time of {@code stats} that was explicit, in [0, 1]. */
  static double getExplicitFraction(HostStageStats stats) {
    return Math.min(
        1,
        stats.jvmEventTimes.getExplicitGcNanos()
            / Math.max(1, stats.getCounter(Counter.GC_PAUSE_NANOS)));
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    return GcPressureRule.estimateGcNanos(stats) * getExplicitFraction(stats);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    FindingStacks stacks = matches.selectStacks(StackMetric.EXPLICIT_GC, null);
    CallStack caller = stacks.top.isEmpty() ? CallStack.EMPTY : stacks.top.get(0).stack;
    while (FrameNames.startsWithAny(caller.frame, GC_METHODS)) {
      caller = caller.getCaller();
    }
    if (matches.hostStages.stream().anyMatch(stats -> lacksEvent(stats, "jdk.SystemGC"))) {
      matches.context.addNotMeasured(
          "The caller in explicit-gc: JFR's event for it was not recorded (requires JDK 17).");
    }
    double pauseNanos =
        matches.computeSum(
            stats -> getExplicitFraction(stats) * stats.getCounter(Counter.GC_PAUSE_NANOS));
    double explicitFraction = pauseNanos / matches.getCounter(Counter.GC_PAUSE_NANOS);
    String method = stacks.findTopMethod();
    finding
        .summary(
            "%s, calls of System.gc() paused the tasks for %s of their wall time, which is %s of all GC pause time.%s",
            matches.describeLocation(),
            formatRoundedPercent(pauseNanos / matches.wallNanos),
            formatRoundedPercent(explicitFraction),
            caller.isEmpty()
                ? ""
                : " The caller is "
                    + caller.frame
                    + (method.isEmpty() || method.equals(caller.frame)
                        ? "."
                        : ", under " + method + "."))
        .explanation("Each call collects the entire heap, however much of it is free.")
        .remedy(describeRemedy(caller.frame, method))
        .evidence("pauses caused by System.gc()", pauseNanos, Unit.NANOS)
        .evidence("fraction of all GC pause time", explicitFraction, Unit.FRACTION)
        .stacks(stacks);
  }

  /**
   * @param caller the method that calls {@code System.gc}; empty if unknown
   * @param method see {@link FindingStacks#findTopMethod}
   */
  private static String describeRemedy(String caller, String method) {
    boolean isUnderJob = FrameOrigin.of(method) == FrameOrigin.JOB;
    if (caller.equals(DIRECT_BUFFER_CALLER)) {
      return (isUnderJob
              ? "Reuse the direct buffers that " + method + " allocates"
              : "Raise -XX:MaxDirectMemorySize, and the container's memory by the same amount")
          + ": the JDK calls System.gc() whenever direct memory is exhausted."
          + KEEP_EXPLICIT_GC;
    } else if (caller.startsWith("org.apache.spark.ContextCleaner")) {
      return "Raise spark.cleaner.periodicGC.interval. Spark needs these collections to delete unused shuffle files, so do not disable them.";
    } else if (FrameOrigin.of(caller) == FrameOrigin.JOB) {
      return "Remove the call of System.gc() from " + caller + ".";
    } else if (caller.isEmpty()) {
      return "Remove the job's calls of System.gc(). If it has none, the JDK makes them because direct memory is exhausted."
          + KEEP_EXPLICIT_GC;
    }
    return "Make fewer calls that lead to "
        + caller
        + (isUnderJob ? " from " + method : "")
        + "."
        + KEEP_EXPLICIT_GC;
  }
}
