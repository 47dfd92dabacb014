package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatBytes;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects many read or write system calls of under {@link #MAX_BYTES_PER_CALL} on average. */
public final class SmallIoRule extends HostStageRule {
  private static final long MAX_BYTES_PER_CALL = 1024;

  /** An upper bound of the system time of one small call. */
  private static final double MAX_NANOS_PER_CALL = 3_000;

  public SmallIoRule() {
    super("tiny-io", ReportView.SYSTEM_STACKS, OverheadType.SYSTEM_CPU, RuleInput.IO_CALLS);
  }

  /** The small writes of a logger or of System.out have that rule's remedy. */
  @Override
  protected boolean dependsOn(Rule other) {
    return other instanceof LoggingRule;
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double calls = countSmallReads(stats.counters) + countSmallWrites(stats.counters);
    if (calls < 20_000) {
      return 0;
    }
    double measuredNanos =
        stats.getCounter(Counter.SYSTEM_NANOS)
            + stats.categoryTimes.getNanos(StackCategory.IO, StackMetric.USER);
    return Math.min(measuredNanos - context.getAttributedNanos(stats), calls * MAX_NANOS_PER_CALL);
  }

  private static double countSmallReads(Counters counters) {
    return countSmallCalls(counters.get(Counter.READ_CALLS), counters.get(Counter.READ_BYTES));
  }

  private static double countSmallWrites(Counters counters) {
    return countSmallCalls(counters.get(Counter.WRITE_CALLS), counters.get(Counter.WRITTEN_BYTES));
  }

  private static double countSmallCalls(long calls, long bytes) {
    return bytes < calls * MAX_BYTES_PER_CALL ? calls : 0;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    boolean isRead = countSmallReads(matches.counters) >= countSmallWrites(matches.counters);
    double calls = matches.getCounter(isRead ? Counter.READ_CALLS : Counter.WRITE_CALLS);
    double bytesPerCall =
        matches.getCounter(isRead ? Counter.READ_BYTES : Counter.WRITTEN_BYTES) / calls;
    String operation = isRead ? "read" : "write";
    FindingStacks stacks = matches.selectStacks(StackMetric.SYSTEM, StackCategory.IO);
    finding
        .summary(
            "%s, tasks made %s %s calls of %s on average, and %s of their CPU time is system"
                + " time.%s",
            matches.describeLocation(),
            formatCount(calls),
            operation,
            formatBytes(bytesPerCall),
            formatRoundedPercent(matches.getSystemFraction()),
            stacks.describeTopMethod())
        .explanation(
            "A system call costs about as much for one byte as for several KB. The counters"
                + " cover only the task threads; Linux does not count socket send and receive"
                + " calls.")
        .remedy(
            isRead
                ? "Wrap the stream in new BufferedInputStream(in, 65536), or read whole arrays. For"
                    + " Hadoop's own streams set io.file.buffer.size=65536."
                : "Wrap the stream in new BufferedOutputStream(out, 65536), and do not flush or log"
                    + " per record. For Hadoop's own streams set io.file.buffer.size=65536.")
        .evidence("bytes per " + operation + " call", bytesPerCall, Unit.BYTES)
        .evidence(operation + " calls", calls, Unit.COUNT)
        .evidence("system fraction of CPU time", matches.getSystemFraction(), Unit.FRACTION)
        .stacks(stacks);
  }
}
