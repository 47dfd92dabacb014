package io.taskprof.report.rules;

import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.Statistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rule that estimates the lost time of each {@link HostStageStats} separately, and reports those
 * that lose at least {@link #MIN_LOST_FRACTION} of their time.
 */
public abstract class HostStageRule extends Rule {
  private static final double MIN_LOST_FRACTION = 0.1;
  private static final double MIN_LOST_NANOS = 0.4e9;

  /** The kind of time that a rule reports as lost. */
  public enum OverheadType {
    /** Mostly system time. See {@link HostStageRule#getAttributionOrder}. */
    SYSTEM_CPU,
    /** Other CPU time of the task threads. */
    CPU,
    /** Waiting for a core, which net wall time excludes. */
    RUN_QUEUE,
    OTHER
  }

  private final OverheadType overhead;

  protected HostStageRule(String id, ReportView view, OverheadType overhead, RuleInput... inputs) {
    super(id, view, inputs);
    this.overhead = overhead;
  }

  /** Returns 0 or NaN if {@code stats} does not have this rule's problem. */
  protected abstract double estimateLostNanos(HostStageStats stats, RuleContext context);

  /** Adds the texts, evidence and stacks to {@code finding}. May lower its severity. */
  protected abstract void describeFinding(RuleMatches matches, Finding.Builder finding);

  /**
   * Orders the {@link OverheadType#SYSTEM_CPU} rules. Each depends on the rules for CPU time with a
   * lower value, and {@link RuleContext#getUnattributedSystemNanos} excludes the time that they
   * report. The default of 0 is for a rule whose estimate rests on direct evidence alone.
   */
  protected int getAttributionOrder() {
    return 0;
  }

  /**
   * Returns a key for the cause of the time that {@code stats} loses, if the rule's remedy depends
   * on that. Only the matches of the cause that loses the most time are reported.
   */
  protected Object getCause(HostStageStats stats, RuleContext context) {
    return id;
  }

  /**
   * Returns the system time of {@code stats} that this rule explains if it reports {@code
   * lostNanos}.
   */
  protected double getExplainedSystemNanos(HostStageStats stats, double lostNanos) {
    return overhead == OverheadType.SYSTEM_CPU ? lostNanos : 0;
  }

  /** Returns whether {@code rule} reports CPU time, which includes its part of run-queue delay. */
  protected static boolean reportsCpuTime(Rule rule) {
    return hasOverhead(rule, OverheadType.SYSTEM_CPU) || hasOverhead(rule, OverheadType.CPU);
  }

  private static boolean hasOverhead(Rule rule, OverheadType overhead) {
    return rule instanceof HostStageRule && ((HostStageRule) rule).overhead == overhead;
  }

  @Override
  protected boolean dependsOn(Rule other) {
    return reportsCpuTime(other)
        && ((HostStageRule) other).getAttributionOrder() < getAttributionOrder();
  }

  @Override
  final boolean requires(RuleInput input) {
    return super.requires(input)
        || (input == RuleInput.SYSTEM_TIME && overhead == OverheadType.SYSTEM_CPU);
  }

  @Override
  protected final @Nullable Finding evaluate(RuleContext context) {
    for (HostStageStats stats : context.analysis.hostStages) {
      double lostNanos = estimateLostNanos(stats, context);
      if (lostNanos > 0 && lostNanos >= MIN_LOST_FRACTION * getReferenceNanos(stats)) {
        context.lostNanosByHostStage.put(stats, lostNanos);
      }
    }
    if (context.lostNanosByHostStage.isEmpty()) {
      return null;
    } else if (context.lostNanosByHostStage.size() > 1) {
      retainLargestCause(context);
    }
    RuleMatches matches = new RuleMatches(context, reportsCpuTime(this));
    if (matches.lostNanos < MIN_LOST_NANOS) {
      return null;
    }
    double referenceNanos = matches.computeSum(this::getReferenceNanos);
    double nanosPerJvm = matches.wallNanos / matches.countJvms();
    Finding.Builder finding =
        createBuilder()
            .severity(
                context.computeSeverity(
                    matches.lostNanos / referenceNanos, matches.lostNanos, nanosPerJvm))
            .lostNanos(Math.round(matches.lostNanos + matches.runQueueNanos))
            .hosts(matches.hosts)
            .stages(matches.stages);
    describeFinding(matches, finding);
    return finding.build();
  }

  private void retainLargestCause(RuleContext context) {
    Map<HostStageStats, Object> causes = new HashMap<>();
    Map<Object, Double> lostNanosByCause = new LinkedHashMap<>();
    context.lostNanosByHostStage.forEach((stats, lostNanos) -> {
      Object cause = getCause(stats, context);
      causes.put(stats, cause);
      lostNanosByCause.merge(cause, lostNanos, Double::sum);
    });
    Object largest = Statistics.rankKeys(lostNanosByCause, 1).get(0);
    context.lostNanosByHostStage.keySet().removeIf(stats -> !largest.equals(causes.get(stats)));
  }

  /**
   * Returns the denominator of the lost fraction. For system time it is the CPU time, but at least
   * 25% of the net wall time, because system time matters less in a task that mostly waits.
   */
  private double getReferenceNanos(HostStageStats stats) {
    if (overhead == OverheadType.SYSTEM_CPU) {
      return Math.max(stats.getCpuNanos() + stats.gc.getCpuNanos(), stats.netWallNanos / 4);
    }
    return overhead == OverheadType.RUN_QUEUE ? stats.totals.wallNanos : stats.netWallNanos;
  }
}
