package io.taskprof.report.model;

import static io.taskprof.report.format.ColumnType.BYTES;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.FORMATTED;
import static io.taskprof.report.format.ColumnType.FRACTION;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.model.CommonSchemas.emptyToNull;
import static io.taskprof.report.model.SummaryMessages.formatAmount;
import static io.taskprof.report.model.SummaryMessages.getMetricName;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.Table;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric;
import io.taskprof.report.rules.SettingDifference;
import io.taskprof.report.stacks.CallTree;
import io.taskprof.report.stacks.WeightedStack;

/** The columns of findings and of their call trees. */
public final class FindingSchemas {
  private static final Schema<FindingMetric> METRIC =
      Schema.of(FindingMetric.class)
          .add("label", VALUE, metric -> metric.label)
          .add("value", NUMBER, metric -> metric.value)
          .add("unit", VALUE, metric -> metric.unit.key)
          .add("baseline", NUMBER, metric -> metric.baseline);

  private static final Schema<SettingDifference> SETTING =
      Schema.of(SettingDifference.class)
          .add("name", TEXT, difference -> difference.setting)
          .add("value", TEXT, difference -> difference.value)
          .add("baseline", TEXT, difference -> difference.baseline)
          .add("suspect", VALUE, difference -> difference.isSuspect);

  private static final Schema<WeightedStack> STACK =
      Schema.of(WeightedStack.class)
          .add("metric", VALUE, row -> row.metric.key)
          .addAll(
              Schema.of(WeightedStack.class)
                  .add("bytes", BYTES, row -> row.amount)
                  .add("baselineBytes", BYTES, row -> row.baseline < 0 ? null : row.baseline)
                  .onlyIf(row -> row.metric == StackMetric.ALLOCATED))
          .addAll(
              Schema.of(WeightedStack.class)
                  .add("seconds", NUMBER, row -> row.amount / 1e6)
                  .add("baseline", NANOS, row -> row.baseline < 0 ? null : 1000 * row.baseline)
                  .onlyIf(row -> row.metric != StackMetric.ALLOCATED))
          .add("frames", VALUE, row -> row.stack.getFrames());

  /** A finding in JSON. docs/reports.md lists the keys. */
  public static final Schema<Finding> FINDING =
      Schema.of(Finding.class)
          .add("id", VALUE, finding -> finding.id)
          .add("severity", VALUE, finding -> finding.severity.key)
          .add("hosts", TEXT, finding -> finding.hosts)
          .add("stages", TEXT, finding -> finding.stages)
          .add("attempts", TEXT, finding -> finding.attempts)
          .add("lost", NANOS, finding -> finding.lostNanos)
          .add("summary", VALUE, finding -> finding.summary)
          .add("explanation", VALUE, finding -> finding.explanation)
          .add("remedy", VALUE, finding -> finding.remedy)
          .add("baseline", VALUE, finding -> emptyToNull(finding.baseline))
          .addTable("evidence", finding -> finding.evidence, METRIC)
          .addTable("settings", finding -> finding.differences, SETTING)
          .addTable("stacks", finding -> finding.stacks.top, STACK);

  /** A finding as the page's {@code createFindingCard} takes it. */
  public static final Schema<Finding> FINDING_CARD =
      FINDING
          .select("id", "severity", "hosts", "stages", "attempts", "lost", "settings")
          .addAll(FINDING.select("summary", "explanation", "remedy", "baseline"))
          .add("view", VALUE, finding -> finding.view.name())
          .addTable(
              "evidence",
              finding -> finding.evidence,
              METRIC
                  .select("label")
                  .add("value", FORMATTED, FindingMetric::formatValue)
                  .add("baseline", FORMATTED, FindingMetric::formatBaseline))
          .add(
              "metric",
              VALUE,
              finding -> finding.stacks.top.isEmpty() ? "" : finding.stacks.top.get(0).metric.key)
          .add(
              "callTree",
              VALUE,
              finding -> toTable(finding.stacks.buildCallTree(), finding.stacks.countsAttempts));

  private FindingSchemas() {}

  /**
   * Returns the lines of {@code tree} as the page's {@code createCallTreeTable} takes them. If
   * {@code countsAttempts}, the amounts of {@code tree} are numbers of attempts.
   */
  public static Table<CallTree.Line> toTable(CallTree tree, boolean countsAttempts) {
    return Schema.of(CallTree.Line.class)
        .add("frame", TEXT, line -> line.frame)
        .add("level", COUNT, line -> line.level)
        .add("startsBranch", VALUE, line -> line.startsBranch)
        .add("followsOmittedFrames", VALUE, line -> line.followsOmittedFrames)
        .add("fraction", FRACTION, line -> (double) line.amount / tree.total)
        .add(
            "amount",
            FORMATTED,
            line ->
                countsAttempts
                    ? formatCount(line.amount, "attempt")
                    : formatAmount(line.metric, line.amount))
        .add(
            "metric",
            TEXT,
            line -> line.isLeaf && !countsAttempts ? getMetricName(line.metric) : "")
        .add(
            "baseline",
            FORMATTED,
            line -> tree.hasBaseline ? formatAmount(line.metric, line.baseline) : "")
        .toTable(tree.lines);
  }
}
