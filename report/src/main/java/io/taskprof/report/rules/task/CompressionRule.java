package io.taskprof.report.rules.task;

import static io.taskprof.report.format.Phrases.formatText;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.job.Deployment;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.rules.EngineConfig;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;
import java.util.Collections;

/** Detects tasks that spend much of their CPU time in gzip, bzip2, or zstd at a high level. */
public final class CompressionRule extends CpuCategoryRule {
  /** The proposed codecs and levels are at least three times as fast, and often ten times. */
  private static final double SAVED_FRACTION = 0.8;

  private static final int MIN_SLOW_ZSTD_LEVEL = 6;

  /** Level 3 compresses over 200 MB per second, and level 19 under 5 MB. */
  private static final double MAX_SLOW_ZSTD_OUTPUT_BYTES_PER_SECOND = 4e6;

  /** With less output, the compressed data is not written to where it is counted. */
  private static final double MIN_ZSTD_OUTPUT_BYTES_PER_SECOND = 20e3;

  public CompressionRule() {
    super("compression-heavy", StackCategory.COMPRESSION, SAVED_FRACTION);
  }

  @Override
  double getRemediableNanos(HostStageStats stats, RuleContext context) {
    FindingStacks stacks = selectLargestActivity(stats, context);
    CodecCall call = CodecCall.fromStack(stacks.getTopStack());
    double nanos = 1e3 * stacks.sumAmounts();
    return call.data == CodecCall.Data.UNKNOWN
            || (call.codec == CodecCall.Codec.ZSTD
                && !hasHighZstdLevel(call, nanos, stats, context))
        ? 0
        : nanos;
  }

  @Override
  protected String getCause(HostStageStats stats, RuleContext context) {
    return describeActivity(selectLargestActivity(stats, context).getTopStack());
  }

  private static FindingStacks selectLargestActivity(HostStageStats stats, RuleContext context) {
    StackQuery query =
        StackQuery.cpu().withStages(stats.stages).withHosts(Collections.singleton(stats.host));
    return FindingStacks.select(
            context.job.queryStacks(query), StackMetric.USER, StackCategory.COMPRESSION)
        .selectLargestGroup(CompressionRule::describeActivity);
  }

  private static String describeActivity(CallStack stack) {
    return CodecCall.fromStack(stack).describeActivity();
  }

  /**
   * A stack does not show the level, and a job can set that of its files for each write. So except
   * for Spark's shuffle, it is inferred from the output per second of {@code codecNanos}.
   */
  private static boolean hasHighZstdLevel(
      CodecCall call, double codecNanos, HostStageStats stats, RuleContext context) {
    if (call.data == CodecCall.Data.SHUFFLE) {
      return new EngineConfig(context).getNumber(EngineSetting.SPARK_ZSTD_LEVEL)
          >= MIN_SLOW_ZSTD_LEVEL;
    }
    double outputBytes =
        Math.max(
            stats.getCounter(Counter.WRITTEN_BYTES),
            (double) stats.totals.getTaskMetric(TaskMetricKeys.BYTES_OUT));
    double bytesPerSecond = 1e9 * outputBytes / codecNanos;
    if (bytesPerSecond < MIN_ZSTD_OUTPUT_BYTES_PER_SECOND) {
      context.addNotMeasured(
          "compression-heavy: the tasks' zstd level and output size are unknown.");
      return false;
    }
    return bytesPerSecond < MAX_SLOW_ZSTD_OUTPUT_BYTES_PER_SECOND;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    String activity = getCause(matches.hostStages.get(0), matches.context);
    FindingStacks stacks =
        matches
            .selectCpuStacks(StackCategory.COMPRESSION)
            .filter(stack -> describeActivity(stack).equals(activity));
    CodecCall call = CodecCall.fromStack(stacks.getTopStack());
    addSummary(matches, finding, activity, call.caller)
        .explanation(
            "A fast codec or level needs a fraction of this CPU time. Its output is larger, so the"
                + " slow one may still be right for data that is stored for long.")
        .remedy(
            call.codec == CodecCall.Codec.ZSTD
                ? describeLowerLevel(call, stacks.getTopStack())
                : describeFasterCodec(call, matches.context))
        .stacks(stacks);
  }

  private static String describeLowerLevel(CodecCall call, CallStack stack) {
    String setting;
    if (stack.hasFrame("org.apache.hadoop.io.compress.zstd.")) {
      setting = "io.compression.codec.zstd.level";
    } else if (call.data == CodecCall.Data.SHUFFLE) {
      return "Set " + EngineSetting.SPARK_ZSTD_LEVEL.key + "=1.";
    } else if (call.data == CodecCall.Data.PARQUET) {
      setting = "parquet.compression.codec.zstd.level";
    } else if (call.data == CodecCall.Data.ORC) {
      setting = "orc.compression.zstd.level";
    } else {
      return (call.data == CodecCall.Data.JOB ? "In " + call.caller : "For these files")
          + ", lower the zstd level to 3.";
    }
    return "Set " + setting + "=3 where the job now sets a higher level.";
  }

  private static String describeFasterCodec(CodecCall call, RuleContext context) {
    if (call.data == CodecCall.Data.MAP_OUTPUT) {
      boolean isTez = context.analysis.engine == EngineType.TEZ;
      return "Set "
          + describeSnappyCodec(
              isTez ? "tez.runtime.compress.codec" : "mapreduce.map.output.compress.codec",
              context);
    } else if (call.isDecompression) {
      return "Store the input with Snappy or zstd, in a splittable format such as Parquet.";
    }
    switch (call.data) {
      case PARQUET:
        return describeSnappyWriter(
            EngineSetting.SPARK_PARQUET_CODEC, "parquet.compression", context);
      case ORC:
        return describeSnappyWriter(EngineSetting.SPARK_ORC_CODEC, "orc.compress", context);
      case SHUFFLE:
        return "Set spark.io.compression.codec=lz4.";
      case FILES:
        return "If the files' readers support Snappy, "
            + (call.caller.startsWith("org.apache.avro.")
                ? "set the Avro writer's codec to snappy."
                : call.caller.startsWith("org.apache.spark.")
                    ? "write them with .option(\"compression\", \"snappy\")."
                        + describeSnappyCheck(context)
                    : "set "
                        + describeSnappyCodec(
                            "mapreduce.output.fileoutputformat.compress.codec", context));
      default:
        return formatText(
            call.codec == CodecCall.Codec.GZIP
                ? "In %s, compress at level 1 (Deflater.BEST_SPEED), or with LZ4 if the level is already 1."
                : "In %s, compress with zstd at level 3.",
            call.caller);
    }
  }

  private static String describeSnappyCodec(String setting, RuleContext context) {
    return setting + "=org.apache.hadoop.io.compress.SnappyCodec." + describeSnappyCheck(context);
  }

  /** Before Hadoop 3.3.1, SnappyCodec fails without a native library that was built with Snappy. */
  private static String describeSnappyCheck(RuleContext context) {
    Deployment deployment = Deployment.of(context.job);
    boolean isBundled =
        context.analysis.engine == EngineType.MAPREDUCE
            ? deployment.isAtLeast(3, 4)
            : context.analysis.engine == EngineType.SPARK && deployment.isAtLeast(4, 0);
    return isBundled
        ? ""
        : " Before Hadoop 3.3.1, first check that `hadoop checknative` lists snappy.";
  }

  /**
   * A writer's option overrides {@code sparkSetting}, so that is the cause only if it names gzip.
   */
  private static String describeSnappyWriter(
      EngineSetting sparkSetting, String tableProperty, RuleContext context) {
    if (context.analysis.engine != EngineType.SPARK) {
      return "Set " + tableProperty + "=SNAPPY for the job, or in the properties of its table.";
    }
    String codec = new EngineConfig(context).getValue(sparkSetting);
    return codec.equalsIgnoreCase("gzip") || codec.equalsIgnoreCase("zlib")
        ? "Set " + sparkSetting.key + "=snappy."
        : "Write the files with .option(\"compression\", \"snappy\").";
  }
}
