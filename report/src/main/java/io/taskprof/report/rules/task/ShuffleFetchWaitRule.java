package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatBytes;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.AttemptTimes;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.rules.EngineConfig;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;
import io.taskprof.report.rules.SettingAdvice;

/** Detects tasks that wait for shuffle data that has already been written. */
public final class ShuffleFetchWaitRule extends HostStageRule {
  /** MapReduce reducers poll for completed maps once per second, so some wait is unavoidable. */
  private static final double POLLING_NANOS = 2e9;

  public ShuffleFetchWaitRule() {
    super("slow-shuffle", ReportView.ATTEMPTS, OverheadType.OTHER);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double waitNanos =
        Statistics.computeSum(stats.attempts, attempt -> getFetchWaitNanos(attempt, context));
    return Math.min(waitNanos, stats.getIdleNanos());
  }

  /**
   * Excludes waiting for upstream stages. Only Spark always starts a task after they have ended.
   */
  private static double getFetchWaitNanos(JobAttempt attempt, RuleContext context) {
    double waitNanos = AttemptTimes.getShuffleWaitNanos(attempt.attempt);
    if (EngineType.fromKey(attempt.jvm.getProperty(PropertyKeys.ENGINE)) == EngineType.SPARK) {
      return waitNanos;
    }
    long startMillis = AttemptTimes.getShuffleStartMillis(attempt.attempt);
    // An aggregate has the sum of its attempts' waits.
    double count = (double) Math.max(1, attempt.attempt.count);
    waitNanos /= count;
    if (waitNanos <= POLLING_NANOS) {
      return 0;
    }
    long readyMillis =
        findInputReadyMillis(attempt, startMillis + Math.round(waitNanos / 1e6), context.job);
    if (readyMillis == 0) {
      context.addNotMeasured(
          "slow-shuffle: fetch time cannot be separated from waiting for upstream tasks"
              + " unless all of those are profiled.");
      return 0;
    }
    return count
        * Math.max(0, waitNanos - 1e6 * Math.max(0, readyMillis - startMillis) - POLLING_NANOS);
  }

  /** Returns the latest end of another stage, at most {@code shuffleEndMillis}; 0 if unknown. */
  private static long findInputReadyMillis(JobAttempt attempt, long shuffleEndMillis, Job job) {
    long readyMillis = 0;
    for (JobStage stage : job.stages) {
      if (!stage.id.equals(attempt.stage) && stage.attemptTotals.startMillis <= shuffleEndMillis) {
        if (stage.startedAttempts == 0 || stage.getMissingAttempts() > 0) {
          return 0;
        }
        readyMillis =
            Math.max(readyMillis, Math.min(stage.attemptTotals.endMillis, shuffleEndMillis));
      }
    }
    return readyMillis;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double bytes = matches.getTaskMetric(TaskMetricKeys.SHUFFLE_BYTES_IN);
    finding
        .summary(
            "%s, tasks waited for %s of their wall time to fetch %s of shuffle data.",
            matches.describeLocation(),
            formatRoundedPercent(matches.lostNanos / matches.wallNanos),
            formatBytes(bytes))
        .explanation(
            "The data was already written, so the bottleneck is the serving hosts' disks, their"
                + " shuffle service or the network. Many small blocks are slower than a few large"
                + " ones. `iostat -x 5` and `sar -n DEV 5` on those hosts show which it is.")
        .remedy(selectRemedy(matches, bytes))
        .evidence("shuffle fetch wait", matches.lostNanos, Unit.NANOS)
        .evidence("bytes fetched per second of wait", 1e9 * bytes / matches.lostNanos, Unit.BYTES)
        .stacks(matches.selectStacks(StackMetric.PARK, null));
  }

  private static String selectRemedy(RuleMatches matches, double bytes) {
    EngineText text = EngineText.withDefault("Shuffle less data: filter or aggregate it first.");
    double bytesPerAttempt = bytes / matches.computeSum(stats -> (double) stats.totals.count);
    // If a task requests all of its blocks at once, their number limits it and not their size.
    if (bytesPerAttempt
        < new EngineConfig(matches.context).getNumber(EngineSetting.SPARK_MAX_SIZE_IN_FLIGHT)) {
      text =
          text.with(
              EngineType.SPARK,
              "Use fewer partitions for larger blocks: lower spark.sql.shuffle.partitions, or an RDD's numPartitions.");
    }
    return text.withSettings(
            "Set %s.", SettingAdvice.setTo(EngineSetting.MAPREDUCE_COMPRESS_MAP_OUTPUT, "true"))
        .withSettings(
            "Set %s.", SettingAdvice.raiseTo(EngineSetting.MAPREDUCE_PARALLEL_COPIES, "20"))
        .withSettings("Set %s.", SettingAdvice.setTo(EngineSetting.TEZ_COMPRESS, "true"))
        .withSettings("Set %s.", SettingAdvice.raiseTo(EngineSetting.TEZ_PARALLEL_COPIES, "40"))
        .select(matches.context);
  }
}
