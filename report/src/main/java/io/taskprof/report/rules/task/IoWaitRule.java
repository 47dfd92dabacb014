package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.analysis.WaitTarget;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** Detects task threads that are blocked on a disk, a socket, DNS, entropy or a child process. */
public final class IoWaitRule extends HostStageRule {
  /** One or two samples say nothing about the duration of a wait. */
  private static final int MIN_SAMPLES = 3;

  public IoWaitRule() {
    super("io-wait", ReportView.WAIT_STACKS, OverheadType.OTHER, RuleInput.THREAD_KINDS);
  }

  @Override
  protected boolean dependsOn(Rule other) {
    return other instanceof ForkRateRule;
  }

  /**
   * Limited to the idle time, because a thread that waits while another one runs causes no delay.
   */
  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    if (stats.getIdleNanos() < 0.1 * stats.netWallNanos
        || !RuleInput.THREAD_KINDS.isAvailable(stats)) {
      return 0;
    }
    return Math.min(
        Collections.max(computeWaitNanos(stats, context).values()), stats.getIdleNanos());
  }

  @Override
  protected WaitTarget getCause(HostStageStats stats, RuleContext context) {
    return Statistics.rankKeys(computeWaitNanos(stats, context), 1).get(0);
  }

  /** Returns the time of each target that this rule reports, from stacks if there are any. */
  private static Map<WaitTarget, Double> computeWaitNanos(
      HostStageStats stats, RuleContext context) {
    Map<WaitTarget, Double> channelNanos = computeChannelNanos(stats);
    Map<WaitTarget, Double> nanos = new EnumMap<>(WaitTarget.class);
    boolean hasStacks = false;
    for (WaitTarget target : WaitTarget.values()) {
      nanos.put(target, stats.categoryTimes.getWaitNanos(target));
      hasStacks |= target != WaitTarget.UNKNOWN && stats.categoryTimes.getWaitNanos(target) > 0;
    }
    if (!hasStacks) {
      double minNanos =
          (MIN_SAMPLES - 0.5)
              * stats.totals.wallNanos
              / Math.max(1, stats.hostMetrics.getThreadSampleCount());
      channelNanos.values().removeIf(value -> value < minNanos);
      nanos.putAll(channelNanos);
      // Without stacks, a PySpark worker's socket cannot be distinguished from any other.
      if (context.analysis.engine == EngineType.SPARK
          && stats.children.getCpuNanos() > stats.totals.wallNanos / 100) {
        nanos.put(WaitTarget.SOCKET, 0.0);
      }
    } else if (channelNanos.getOrDefault(WaitTarget.CHILD_PROCESS, 0.0)
        > channelNanos.getOrDefault(WaitTarget.DISK, 0.0)) {
      // A stack that reads a child's output looks like one that reads a file.
      nanos.merge(
          WaitTarget.CHILD_PROCESS, stats.categoryTimes.getWaitNanos(WaitTarget.DISK), Double::sum);
      nanos.remove(WaitTarget.DISK);
    }
    nanos.remove(WaitTarget.PYTHON_WORKER);
    nanos.remove(WaitTarget.UNKNOWN);
    if (context.getAttributedNanos(stats) > 0) {
      nanos.remove(WaitTarget.CHILD_PROCESS);
    }
    return nanos;
  }

  /** Estimates the time of each target from the wait channels of the task threads. */
  private static Map<WaitTarget, Double> computeChannelNanos(HostStageStats stats) {
    WaitTarget readTarget =
        stats.getCounter(Counter.DISK_READ_BYTES) > stats.getCounter(Counter.READ_BYTES) / 2
            ? WaitTarget.DISK
            : WaitTarget.SOCKET;
    Map<WaitTarget, Double> nanos = new EnumMap<>(WaitTarget.class);
    for (Map.Entry<String, Double> channel : stats.hostMetrics.getBlockedFractions().entrySet()) {
      nanos.merge(
          WaitTarget.classifyWaitChannel(channel.getKey(), readTarget),
          channel.getValue() * stats.totals.wallNanos,
          Double::sum);
    }
    return nanos;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    WaitTarget target = getCause(matches.hostStages.get(0), matches.context);
    FindingStacks stacks = selectStacks(matches, target);
    finding
        .summary(
            "%s, tasks were blocked on %s for %s of their wall time.%s",
            matches.describeLocation(),
            IoWaitText.describeTarget(target),
            formatRoundedPercent(matches.lostNanos / matches.wallNanos),
            stacks.describeTopMethod())
        .explanation("The reserved cores are idle during the wait.")
        .remedy(IoWaitText.describeRemedy(target, stacks, matches.context))
        .evidence("time blocked", matches.lostNanos, Unit.NANOS)
        .stacks(stacks);
    if (target == WaitTarget.DISK) {
      addDiskEvidence(matches, finding);
    }
    matches.addWaitChannels(finding);
  }

  private static FindingStacks selectStacks(RuleMatches matches, WaitTarget target) {
    return matches
        .selectStacks(StackMetric.IO_WAIT, StackCategory.ANY)
        .concat(matches.selectStacks(StackMetric.PARK, StackCategory.PROCESS))
        .filter(stack -> {
          WaitTarget stackTarget = WaitTarget.classify(stack);
          return stackTarget == target
              || (stackTarget == WaitTarget.DISK && target == WaitTarget.CHILD_PROCESS);
        });
  }

  private static void addDiskEvidence(RuleMatches matches, Finding.Builder finding) {
    HostMetrics host = matches.hostMetrics;
    double diskBytes =
        matches.getCounter(Counter.DISK_READ_BYTES)
            + matches.getCounter(Counter.DISK_WRITTEN_BYTES);
    finding
        .evidence("local disk I/O", diskBytes, Unit.BYTES)
        .evidence(
            "cores in iowait on the host",
            host.getRate(HostCounterKeys.IOWAIT_MILLIS) / 1e3,
            Unit.COUNT)
        .evidence(
            "I/O stall time on the host (PSI)",
            host.getRate(HostCounterKeys.IO_STALL_MICROS) / 1e6,
            Unit.FRACTION);
  }
}
