package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatRatio;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.report.analysis.compare.AttemptStats;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.SettingAdvice;
import java.util.List;
import java.util.regex.Pattern;

/** Detects attempts that are slow because they have far more input than the stage's median. */
public final class DataSkewRule extends SlowAttemptRule {
  /** By default, adaptive execution splits only partitions above this size. */
  private static final double MIN_SPLIT_PARTITION_BYTES = 256 << 20;

  public DataSkewRule() {
    super("data-skew", ReportView.ATTEMPTS);
  }

  @Override
  boolean isMatch(SlowAttempt slow, RuleContext context) {
    return isSkewed(slow);
  }

  @Override
  void describeFinding(
      List<SlowAttempt> slowAttempts,
      FindingStacks stacks,
      RuleContext context,
      Finding.Builder finding) {
    SlowAttempt slowest = slowAttempts.get(0);
    AttemptStats attempt = slowest.stats;
    List<AttemptStats> stageAttempts = slowest.group.stageAttempts;
    finding
        .summary(
            "%s read %s the median input, and took %s.%s",
            describeAttempt(slowest),
            formatRatio(attempt.getInputRatio()),
            describeDuration(slowest),
            describeOthers(slowAttempts))
        .explanation(
            "A stage ends when its last attempt ends. The input size explains the delay, so"
                + " neither another host nor speculative execution would help.")
        .remedy(
            (attempt.readsShuffle ? describeKeyRemedy(attempt, stacks) : describeSplitRemedy())
                .select(context))
        .evidence(
            "input records",
            attempt.records > 0 ? attempt.records : Double.NaN,
            Unit.COUNT,
            Math.rint(AttemptStats.computeMedian(stageAttempts, peer -> peer.records)))
        .evidence(
            "input bytes",
            attempt.bytes > 0 ? attempt.bytes : Double.NaN,
            Unit.BYTES,
            AttemptStats.computeMedian(stageAttempts, peer -> peer.bytes));
  }

  private static EngineText describeKeyRemedy(AttemptStats attempt, FindingStacks stacks) {
    if (!isSparkJoin(stacks)) {
      return EngineText.withDefault(
          "Salt the hot keys with a random suffix, and aggregate in two steps.");
    }
    EngineText text =
        EngineText.withDefault(
            "Broadcast the smaller side of the join if it fits in memory, or else salt the hot keys.");
    return attempt.bytes < MIN_SPLIT_PARTITION_BYTES
        ? text
        : text.withSettings(
            "Set %s, so that Spark splits the join's large partitions.",
            SettingAdvice.setTo(EngineSetting.SPARK_ADAPTIVE, "true"),
            SettingAdvice.setTo(EngineSetting.SPARK_SKEW_JOIN, "true"));
  }

  /** Generated code names the methods of a sort-merge join with {@code smj_}, from Spark 3. */
  private static boolean isSparkJoin(FindingStacks stacks) {
    Pattern joinFrame = Pattern.compile("\\.(smj_|findNextInnerJoinRows|joins\\.SortMergeJoin)");
    return stacks.filter(stack -> joinFrame.matcher(stack.toString()).find()).sumAmounts() > 0;
  }

  private static EngineText describeSplitRemedy() {
    String split = "Split the largest inputs, and store them in a splittable format (not gzip).";
    return EngineText.withDefault(split)
        .with(
            EngineType.MAPREDUCE,
            split + " Then lower mapreduce.input.fileinputformat.split.maxsize.")
        .with(EngineType.SPARK, split + " Then lower spark.sql.files.maxPartitionBytes.")
        .with(EngineType.TEZ, split + " Then lower tez.grouping.max-size.");
  }
}
