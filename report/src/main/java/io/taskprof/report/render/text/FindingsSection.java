package io.taskprof.report.render.text;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.model.SummaryMessages.formatAmount;
import static io.taskprof.report.model.SummaryMessages.getMetricName;
import static io.taskprof.report.render.text.TextWriter.padLeft;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.stacks.CallTree;
import java.util.List;
import java.util.function.Function;

/** Writes each finding with its remedy and evidence, and the checks that lacked input. */
final class FindingsSection {
  private static final int MAX_NAMES = 12;
  private static final String STACKS_PREFIX = "     Stacks    ";
  private static final String TREE_INDENT = "            ";

  private FindingsSection() {}

  static void write(JobReport report, TextWriter writer) {
    writer.writeHeading("Findings");
    int rank = 0;
    for (Finding finding : report.getFindings()) {
      writer.out.append(rank++ == 0 ? "" : "\n");
      writeFinding(rank, finding, writer);
    }
    if (rank == 0) {
      writer.writeLine("  ", "No rule matched the measured data.");
    } else if (!report.getNotMeasured().isEmpty()) {
      writer.out.append('\n');
    }
    writeList("  Not measured ", report.getNotMeasured(), message -> message, writer);
  }

  private static void writeFinding(int rank, Finding finding, TextWriter writer) {
    String lost =
        finding.lostNanos > 0 ? ", about " + formatNanos(finding.lostNanos) + " lost" : "";
    writer.writeLine(padLeft(rank + ". ", 5), finding.severity.name() + " " + finding.id + lost);
    writer.writeLine("     ", finding.summary);
    writer.writeLine("     Remedy    ", finding.remedy);
    writer.writeLine("     Why       ", finding.explanation);
    writer.writeLine("     Hosts     ", TerminalText.formatList(finding.hosts, MAX_NAMES));
    writer.writeLine("     Stages    ", TerminalText.formatList(finding.stages, MAX_NAMES));
    writer.writeLine("     Attempts  ", TerminalText.formatList(finding.attempts, MAX_NAMES));
    String baselineName = finding.baseline.isEmpty() ? "baseline" : finding.baseline;
    writeList(
        "     Evidence  ",
        finding.evidence,
        metric ->
            (metric.label + ": " + metric.formatValue())
                + (metric.hasBaseline()
                    ? formatBaseline(baselineName, metric.formatBaseline())
                    : ""),
        writer);
    writeList(
        "     Settings  ",
        finding.differences,
        difference ->
            (difference.setting + " is " + difference.value)
                + formatBaseline(baselineName, difference.baseline)
                + (difference.isSuspect ? "" : "; no effect was measured"),
        writer);
    writeCallTree(finding.stacks, baselineName, writer);
  }

  private static void writeCallTree(FindingStacks stacks, String baselineName, TextWriter writer) {
    CallTree tree = stacks.buildCallTree();
    if (tree.lines.isEmpty()) {
      return;
    }
    if (stacks.countsAttempts) {
      writer.writeLine(STACKS_PREFIX, "attempt counts by last recorded stack");
      CallTreeText.write(
          tree, line -> TREE_INDENT + padLeft(formatCount(line.amount), 9) + "  ", writer);
      return;
    }
    StackMetric metric = tree.lines.get(0).metric;
    boolean hasOneMetric = !tree.hasBaseline && !tree.hasSeveralMetrics;
    writer.writeLine(
        STACKS_PREFIX,
        tree.hasBaseline
            ? "measured time, baseline for the same work ("
                + baselineName
                + "), metric with the largest excess"
            : formatAmount(metric, tree.total) + (hasOneMetric ? " " + getMetricName(metric) : ""));
    CallTreeText.write(
        tree,
        line ->
            TREE_INDENT
                + padLeft(formatAmount(line.metric, line.amount), 9)
                + (tree.hasBaseline ? padLeft(formatAmount(line.metric, line.baseline), 9) : "")
                + (hasOneMetric ? "" : CallTreeText.formatMetric(tree, line))
                + "  ",
        writer);
  }

  private static String formatBaseline(String baselineName, String value) {
    return " (" + baselineName + ": " + value + ")";
  }

  /** Writes a line for each of {@code items}: the first after {@code prefix}, the others below. */
  private static <T> void writeList(
      String prefix, List<T> items, Function<T, String> format, TextWriter writer) {
    for (int i = 0; i < items.size(); i++) {
      writer.writeLine(i == 0 ? prefix : padLeft("", prefix.length()), format.apply(items.get(i)));
    }
  }
}
