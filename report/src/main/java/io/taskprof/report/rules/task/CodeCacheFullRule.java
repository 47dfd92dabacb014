package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatBytes;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;

/** Detects time spent in the interpreter by JVMs whose code cache has been full. */
public final class CodeCacheFullRule extends JvmOverheadRule {
  /** HotSpot's default with tiered compilation. */
  private static final long DEFAULT_MEGABYTES = 240;

  /** HotSpot refuses to start with more. */
  private static final long MAX_MEGABYTES = 2048;

  public CodeCacheFullRule() {
    super("code-cache-full", ReportView.CPU_STACKS, OverheadType.CPU);
  }

  /** Returns the size of the largest code cache of {@code stats} that has been full, or 0. */
  static double getFullCacheBytes(HostStageStats stats) {
    double maxBytes = 0;
    for (JvmProfile jvm : stats.jvms) {
      String property = jvm.getProperty(PropertyKeys.FULL_CODE_CACHE_BYTES);
      double bytes = property.isEmpty() ? 0 : Phrases.parseDouble(property);
      maxBytes = bytes > maxBytes ? bytes : maxBytes;
    }
    return maxBytes;
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    return getFullCacheBytes(stats) > 0
        ? COMPILATION_SAVING
            * Math.min(stats.getCpuNanos(), stats.jvmEventTimes.getInterpretedNanos())
        : 0;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double cacheBytes =
        matches.hostStages.stream()
            .mapToDouble(CodeCacheFullRule::getFullCacheBytes)
            .max()
            .orElse(0);
    long megabytes =
        Math.max(
            DEFAULT_MEGABYTES, Math.min(MAX_MEGABYTES, Math.round(2 * cacheBytes / (1 << 20))));
    double interpretedNanos = matches.lostNanos / COMPILATION_SAVING;
    finding
        .summary(
            "%s, the code cache of %s was full, and the tasks spent %s of their CPU time in the interpreter, most of all in %s.",
            matches.describeLocation(),
            formatBytes(cacheBytes),
            formatRoundedPercent(interpretedNanos / matches.getCpuNanos()),
            queryStacks(matches, StackMetric.INTERPRETED).rows.get(0).stack.frame)
        .explanation(
            "The JIT compiler stops while the code cache is full. Methods without compiled code then run in the interpreter, which is over 10 times slower.")
        .remedy(
            cacheBytes >= MAX_MEGABYTES << 20
                ? "Load or generate fewer classes: the code cache has its maximum size."
                : describeFlags(matches, "-XX:ReservedCodeCacheSize=" + megabytes + "m")
                    + " The container needs memory for the part that is used.")
        .evidence("size of the code cache", cacheBytes, Unit.BYTES)
        .evidence("CPU time in the interpreter", interpretedNanos, Unit.NANOS)
        .stacks(matches.selectStacks(StackMetric.INTERPRETED, null));
  }
}
