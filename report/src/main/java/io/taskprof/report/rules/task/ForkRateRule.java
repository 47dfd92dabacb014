package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatNanos;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;

/** Detects many short-lived child processes. Ignores long-lived ones, such as Python workers. */
public final class ForkRateRule extends HostStageRule {
  /** A child that only starts and exits has several times this page fault rate. */
  private static final double MIN_FAULTS_PER_CPU_SECOND = 40_000;

  /** With more CPU time per child, the cost of starting it is negligible. */
  private static final double MAX_CPU_NANOS_PER_CHILD = 50e6;

  public ForkRateRule() {
    super("fork-storm", ReportView.CPU_STACKS, OverheadType.SYSTEM_CPU);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double childNanos = (double) stats.children.getCpuNanos();
    double spawnNanos = stats.categoryTimes.getCpuNanos(StackCategory.PROCESS);
    boolean isShortLived =
        stats.children.get(Counter.MINOR_FAULTS) >= MIN_FAULTS_PER_CPU_SECOND * childNanos / 1e9;
    if (childNanos < 0.3e9
        || stats.hostMetrics.getRate(HostCounterKeys.FORKS) * stats.totals.wallNanos / 1e9
            < childNanos / MAX_CPU_NANOS_PER_CHILD
        || !(isShortLived || spawnNanos >= 0.05 * childNanos)) {
      return 0;
    }
    return childNanos + Math.max(spawnNanos, Math.min(stats.getExcessSystemNanos(), childNanos));
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double childNanos = matches.computeSum(stats -> (double) stats.children.getCpuNanos());
    double childFaults =
        matches.computeSum(stats -> (double) stats.children.get(Counter.MINOR_FAULTS));
    FindingStacks stacks =
        matches
            .selectStacks(StackMetric.SYSTEM, StackCategory.PROCESS)
            .concat(matches.selectStacks(StackMetric.IO_WAIT, StackCategory.PROCESS));
    finding
        .summary(
            "%s, short-lived child processes used %s of CPU time, in addition to the tasks'"
                + " %s.%s",
            matches.describeLocation(),
            formatNanos(childNanos),
            formatNanos(matches.getCpuNanos()),
            stacks.describeTopMethod())
        .explanation(
            "Each fork and exec creates an address space and loads a program while the task"
                + " waits. The child CPU time belongs to this job; the fork rate is host-wide and"
                + " includes thread starts.")
        .remedy(selectRemedy(stacks.getTopStack()))
        .evidence("CPU time of child processes", childNanos, Unit.NANOS)
        .evidence("page faults of child processes", childFaults, Unit.COUNT)
        .evidence(
            "forks on the host",
            matches.hostMetrics.getRate(HostCounterKeys.FORKS),
            Unit.PER_SECOND)
        .stacks(stacks);
  }

  private static String selectRemedy(CallStack stack) {
    if (!stack.hasFrame("org.apache.hadoop.fs.RawLocalFileSystem.")) {
      return "Do the work in Java, or start one process and stream the records to it.";
    }
    // The native library replaces chmod, but not the readlink commands of FileContext.rename.
    return stack.hasFrame("org.apache.hadoop.fs.FileContext.")
        ? "Move these files, such as a streaming query's checkpoints, from the local file system to"
            + " HDFS. Hadoop runs commands for each local file that it renames through FileContext."
        : "Hadoop runs a command for each file because it lacks its native library. Check with"
            + " `hadoop checknative`, and put $HADOOP_HOME/lib/native on the tasks'"
            + " LD_LIBRARY_PATH.";
  }
}
