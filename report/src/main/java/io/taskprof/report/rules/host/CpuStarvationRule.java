package io.taskprof.report.rules.host;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatFixed;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;

/** Detects time lost to run-queue wait, hypervisor steal or a low clock frequency. */
public final class CpuStarvationRule extends HostStageRule {
  static final String ID = "cpu-starved";

  /**
   * Below 0.5, because the maximum includes turbo, which can be almost twice the base frequency.
   */
  private static final double LOW_FREQUENCY_FRACTION = 0.45;

  public CpuStarvationRule() {
    super(ID, ReportView.HOSTS, OverheadType.RUN_QUEUE, RuleInput.RUN_QUEUE_TIME);
  }

  @Override
  protected boolean dependsOn(Rule other) {
    return reportsCpuTime(other);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double delayNanos =
        stats.getRunQueueDelayNanos()
            - stats.apportionRunQueueDelay(context.getAttributedNanos(stats));
    double stealFraction = getStealFraction(stats.hostMetrics);
    delayNanos -= CpuThrottlingRule.estimateThrottledNanos(stats);
    if (delayNanos > 0.05 * stats.totals.wallNanos) {
      delayNanos -= estimateWarmUpDelayNanos(stats, context);
    }
    return Math.max(0, delayNanos)
        + (stealFraction > 0
            ? stats.getCpuNanos() * stealFraction / Math.max(0.1, 1 - stealFraction)
            : 0)
        + (hasLowFrequency(stats.hostMetrics) ? stats.getCpuNanos() / 2 : 0);
  }

  /**
   * Returns the run-queue wait that JIT compilation, JVM start-up and the master can explain: each
   * second of their CPU time delays one task thread by at most a second. It is 0 if other processes
   * saturate the host, because that work would otherwise have run on idle cores.
   */
  private static double estimateWarmUpDelayNanos(HostStageStats stats, RuleContext context) {
    JobCpuUsage usage = new JobCpuUsage(context.job, stats);
    return isSaturatedByOthers(stats.hostMetrics, usage.cores)
        ? 0
        : usage.overheadCores * Math.min(usage.intervalNanos, (double) stats.totals.wallNanos);
  }

  private static boolean isSaturatedByOthers(HostMetrics host, double jobCores) {
    return host.getBusyCores() - jobCores
        >= Math.max(jobCores, host.getNumericSetting(HostSettingKeys.CORES) / 2);
  }

  private static double getStealFraction(HostMetrics host) {
    double stolenCores = host.getRate(HostCounterKeys.STEAL_MILLIS) / 1e3;
    return stolenCores / (stolenCores + host.getBusyCores());
  }

  /**
   * Requires a busy host, because idle cores lower their frequency and only a few cores are read.
   */
  private static boolean hasLowFrequency(HostMetrics host) {
    return host.getBusyCores() >= host.getNumericSetting(HostSettingKeys.CORES) / 2
        && host.getGauge(HostCounterKeys.MHZ)
            < LOW_FREQUENCY_FRACTION * host.getNumericSetting(HostSettingKeys.MAX_MHZ);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    HostMetrics host = matches.hostMetrics;
    double runQueueNanos = matches.getCounter(Counter.RUN_QUEUE_NANOS);
    double jobCores = 0;
    double gcThreadCount = 0;
    double gcRunQueueNanos = 0;
    for (HostStageStats stats : matches.hostStages) {
      jobCores +=
          new JobCpuUsage(matches.context.job, stats).cores
              * stats.totals.wallNanos
              / matches.wallNanos;
      gcThreadCount = Math.max(gcThreadCount, countGcThreads(stats));
      gcRunQueueNanos += (double) stats.gc.get(Counter.RUN_QUEUE_NANOS);
    }
    double otherCores = Math.max(0, host.getBusyCores() - jobCores);
    String effect = "spent %s of their wall time in the run queue";
    String cause;
    String remedy;
    if (hasLowFrequency(host)) {
      effect = "lost %s of their wall time to a low clock frequency and run-queue wait";
      cause =
          formatText(
              "The cores run at %s of %s MHz.",
              formatCount(host.getGauge(HostCounterKeys.MHZ)),
              host.getSetting(HostSettingKeys.MAX_MHZ));
      remedy =
          "Ask the administrator to run `cpupower frequency-set -g performance`, and to check"
              + " the firmware's power cap and the cooling.";
    } else if (getStealFraction(host) >= 0.1) {
      effect = "lost %s of their wall time to steal time and run-queue wait";
      cause =
          "Hypervisor steal is "
              + formatRoundedPercent(getStealFraction(host))
              + " of the CPU time.";
      remedy =
          "Move these virtual machines to less oversubscribed hardware, or to an instance type with"
              + " dedicated cores.";
    } else if (gcRunQueueNanos > runQueueNanos
        && gcThreadCount > 4
        && !isSaturatedByOthers(host, jobCores)) {
      cause =
          "Each JVM has up to "
              + formatCount(gcThreadCount)
              + " GC threads, which compete for the cores.";
      remedy = "Add -XX:ParallelGCThreads=2 -XX:ConcGCThreads=1 to the tasks' JVM options.";
    } else if (otherCores < jobCores / 3) {
      cause = "The job's own threads saturate the cores that it may use.";
      remedy = "Give the job more cores, or spread its tasks over more hosts.";
      finding.informational();
    } else {
      cause =
          otherCores > 0
              ? formatText(
                  "Processes that were not profiled used %s of %s cores.",
                  formatFixed(otherCores, 1), host.getSetting(HostSettingKeys.CORES))
              : "The host's load was not recorded.";
      remedy =
          EngineText.withDefault(
                  "Find the other processes with `top -b -n 1`, and move them or the job to another host.")
              .withYarn(
                  "List the other processes with `top -b -n 1`. If they are containers, ask the administrator"
                      + " to run fewer on each host, by lowering yarn.nodemanager.resource.memory-mb.")
              .withKubernetes(
                  "Request as many cores as the executors use, with spark.kubernetes.executor.request.cores.")
              .select(matches.context);
    }
    finding
        .summary(
            "%s, tasks " + effect + ". %s",
            matches.describeLocation(),
            formatRoundedPercent(Math.min(1, matches.lostNanos / matches.wallNanos)),
            cause)
        .explanation(
            "Run-queue wait is the time in which a task thread was runnable but had no core."
                + " The percentage excludes the wait that the job's own JVM start-up, JIT compilation"
                + " and master cause, and the wait to run CPU time that another finding reports as"
                + " lost. The other values are host-wide.")
        .remedy(remedy)
        .evidence("run-queue wait", runQueueNanos, Unit.NANOS)
        .evidence("cores used by the profiled JVMs", jobCores, Unit.COUNT)
        .evidence("cores used by other processes", otherCores, Unit.COUNT)
        .evidence("hypervisor steal", getStealFraction(host), Unit.FRACTION);
  }

  private static double countGcThreads(HostStageStats stats) {
    double count = 0;
    for (ThreadUsage thread : stats.attempts.get(0).jvm.threads) {
      count += thread.kind == ThreadKind.GC ? thread.count : 0;
    }
    return count;
  }
}
