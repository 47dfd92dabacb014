package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatBytes;
import static io.taskprof.report.format.UnitFormat.formatCount;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.rules.EngineConfig;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;
import io.taskprof.report.rules.SettingAdvice;
import java.util.Map;

/** Detects sorts and aggregations that exceed their memory and write their data more than once. */
public final class SpillRule extends HostStageRule {
  /** The cost of writing, reading and merging again, at 100 MB or 1 million records per second. */
  private static final double NANOS_PER_BYTE = 10;

  private static final double NANOS_PER_RECORD = 1_000;

  /** MapReduce rejects a larger sort buffer. */
  private static final int MAX_SORT_MB = 2047;

  /** A sort buffer needs this much for each record's index, and spills when it is 80% full. */
  private static final int INDEX_BYTES_PER_RECORD = 16;

  private static final double SPILL_FRACTION = 0.8;

  /** By default, Spark's adaptive execution merges shuffle partitions up to this size. */
  private static final double COALESCED_PARTITION_BYTES = 64 << 20;

  public SpillRule() {
    super("spill", ReportView.ATTEMPTS, OverheadType.OTHER);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double estimateNanos =
        Math.max(
            stats.totals.getTaskMetric(TaskMetricKeys.SPILLED_BYTES) * NANOS_PER_BYTE,
            countRespilledRecords(stats) * NANOS_PER_RECORD);
    double sampledNanos =
        stats.categoryTimes.getCpuNanos(StackCategory.SPILL)
            + stats.categoryTimes.getNanos(StackCategory.SPILL, StackMetric.IO_WAIT);
    double unsampledNanos = stats.categoryTimes.getCpuNanos(StackCategory.UNSAMPLED);
    if (estimateNanos == 0) {
      return 0;
    } else if (RuleInput.STACKS.isAvailable(stats) && unsampledNanos < stats.getCpuNanos() / 2) {
      return sampledNanos / (1 - unsampledNanos / stats.getCpuNanos());
    }
    return Math.max(sampledNanos, Math.min(estimateNanos, stats.netWallNanos / 2));
  }

  /** Excludes the one write of each output record of a map and each input record of a reduce. */
  private static double countRespilledRecords(HostStageStats stats) {
    double records = 0;
    for (JobAttempt attempt : stats.attempts) {
      Map<String, Long> metrics = attempt.attempt.taskMetrics;
      long expectedRecords = metrics.getOrDefault(TaskMetricKeys.RECORDS_OUT, 0L);
      if (metrics.getOrDefault(TaskMetricKeys.SHUFFLE_BYTES_IN, 0L) > 0) {
        expectedRecords += metrics.getOrDefault(TaskMetricKeys.RECORDS_IN, 0L);
      }
      records +=
          (double)
              Math.max(
                  0, metrics.getOrDefault(TaskMetricKeys.SPILLED_RECORDS, 0L) - expectedRecords);
    }
    return records;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    double bytes = matches.getTaskMetric(TaskMetricKeys.SPILLED_BYTES);
    double records = matches.computeSum(SpillRule::countRespilledRecords);
    finding
        .summary(
            "%s, tasks exceeded their sort memory and spilled %s to disk.",
            matches.describeLocation(),
            records > 0 ? formatCount(records) + " extra records" : formatBytes(bytes))
        .explanation(
            "Data that does not fit in memory is written as sorted runs, read back and merged."
                + " The time lost excludes the sorting, which is needed without a spill too.")
        .remedy(selectRemedy(matches))
        .evidence("records spilled more than once", records > 0 ? records : Double.NaN, Unit.COUNT)
        .evidence("bytes spilled", bytes > 0 ? bytes : Double.NaN, Unit.BYTES)
        .stacks(matches.selectStacks(StackMetric.USER, StackCategory.SPILL));
  }

  private static String selectRemedy(RuleMatches matches) {
    double shuffleBytes = matches.getTaskMetric(TaskMetricKeys.SHUFFLE_BYTES_IN);
    EngineText text = EngineText.withDefault("Give each task less input.");
    if (matches.context.analysis.engine == EngineType.SPARK) {
      EngineConfig config = new EngineConfig(matches.context);
      boolean isCoalesced =
          Boolean.parseBoolean(config.getValue(EngineSetting.SPARK_ADAPTIVE))
              && shuffleBytes
                  < COALESCED_PARTITION_BYTES
                      * matches.computeSum(stats -> (double) stats.totals.count);
      return shuffleBytes > 0 && !isCoalesced
          ? "Use more partitions: raise spark.sql.shuffle.partitions, or an RDD's numPartitions."
          : "Give each task more memory: raise spark.executor.memory, or spark.driver.memory in local mode.";
    } else if (shuffleBytes > 0) {
      return text.with(EngineType.MAPREDUCE, "Raise mapreduce.job.reduces.")
          .with(
              EngineType.TEZ,
              "Give the vertex more tasks; in Hive, lower hive.exec.reducers.bytes.per.reducer.")
          .select(matches.context);
    }
    long sortMb = computeSortMb(matches);
    if (sortMb > 0) {
      String template = "Set %s, which holds the output of each map.";
      text =
          text.withSettings(
                  template,
                  SettingAdvice.raiseTo(EngineSetting.MAPREDUCE_SORT_MB, Long.toString(sortMb)))
              .withSettings(
                  template,
                  SettingAdvice.raiseTo(EngineSetting.TEZ_SORT_MB, Long.toString(sortMb)));
    }
    return text.with(
            EngineType.MAPREDUCE,
            "Give each map less input: lower mapreduce.input.fileinputformat.split.maxsize.")
        .with(EngineType.TEZ, "Give each task less input: lower tez.grouping.max-size.")
        .select(matches.context);
  }

  /**
   * Returns the sort buffer that holds the largest output with a margin of 10%. Returns 0 if that
   * exceeds {@link #MAX_SORT_MB}, or does not fit in 60% of a heap together with its live data.
   */
  private static long computeSortMb(RuleMatches matches) {
    double neededBytes = 0;
    double availableBytes = Double.POSITIVE_INFINITY;
    for (HostStageStats stats : matches.hostStages) {
      for (JobAttempt attempt : stats.attempts) {
        Map<String, Long> metrics = attempt.attempt.taskMetrics;
        long outputBytes =
            metrics.getOrDefault(TaskMetricKeys.BYTES_OUT, 0L)
                + INDEX_BYTES_PER_RECORD * metrics.getOrDefault(TaskMetricKeys.RECORDS_OUT, 0L);
        neededBytes =
            Math.max(neededBytes, 1.1 * outputBytes / attempt.attempt.count / SPILL_FRACTION);
        double heapBytes =
            Phrases.parseDouble(attempt.jvm.getProperty(PropertyKeys.MAX_HEAP_BYTES));
        availableBytes =
            Math.min(
                availableBytes,
                0.6 * heapBytes - attempt.jvm.lastSnapshot.getGauge(Gauge.PEAK_HEAP_LIVE_BYTES));
      }
    }
    long sortMb = (long) Math.ceil(neededBytes / (1 << 20));
    return sortMb <= MAX_SORT_MB && neededBytes <= availableBytes ? sortMb : 0;
  }
}
