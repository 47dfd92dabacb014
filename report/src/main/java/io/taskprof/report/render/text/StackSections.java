package io.taskprof.report.render.text;

import static io.taskprof.profile.StackMetric.ALLOCATED;
import static io.taskprof.profile.StackMetric.IO_WAIT;
import static io.taskprof.profile.StackMetric.LOCK_WAIT;
import static io.taskprof.profile.StackMetric.PARK;
import static io.taskprof.profile.StackMetric.SYSTEM;
import static io.taskprof.profile.StackMetric.UNKNOWN_WAIT;
import static io.taskprof.profile.StackMetric.USER;
import static io.taskprof.report.format.UnitFormat.formatPercent;
import static io.taskprof.report.model.SummaryMessages.formatAmount;
import static io.taskprof.report.render.text.TextWriter.padLeft;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.format.TextTable;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.StackSummaries;
import io.taskprof.report.model.StageData;
import io.taskprof.report.stacks.CallTree;
import io.taskprof.report.stacks.StackKind;
import java.util.List;

/** Writes the methods with the most CPU time, and a call tree of each kind of stack. */
final class StackSections {
  private static final int MAX_JOB_METHODS = 8;
  private static final int MAX_METHODS = 15;
  private static final int MAX_STAGES = 5;
  private static final int MAX_METHODS_PER_STAGE = 3;
  private static final int MAX_USER_TREE_LINES = 60;
  private static final int MAX_TREE_LINES = 30;

  private final StackSummaries stacks;
  private final TextWriter writer;

  private StackSections(StackSummaries stacks, TextWriter writer) {
    this.stacks = stacks;
    this.writer = writer;
  }

  static void write(JobReport report, TextWriter writer) {
    if (!report.hasSamples) {
      return;
    }
    writer.writeSection(
        MethodTables.JOB_METHODS_TITLE,
        MethodTables.createJobMethodTable(report.stacks, MAX_JOB_METHODS));
    writer.writeSection(
        MethodTables.SELF_CPU_TITLE, MethodTables.createSelfCpuTable(report.stacks, MAX_METHODS));
    StackSections sections = new StackSections(report.stacks, writer);
    if (report.getStages().size() > 1) {
      sections.writeStageMethods(report.getBusiestStages(MAX_STAGES));
    }
    sections.writeCallTree("user CPU of application threads", StackKind.CPU, USER);
    sections.writeCallTree("system CPU of application threads", StackKind.CPU, SYSTEM);
    // The stacks of run-queue waits and GC pauses would only repeat the CPU stacks.
    StackMetric[] waits = {IO_WAIT, LOCK_WAIT, PARK, UNKNOWN_WAIT};
    sections.writeCallTree("waiting for I/O, locks or other threads", StackKind.WAIT, waits);
    sections.writeCallTree("allocation", StackKind.ALLOC, ALLOCATED);
    sections.writeCallTree("locks and monitors", StackKind.LOCK, LOCK_WAIT);
  }

  private void writeStageMethods(List<StageData> stages) {
    TextTable table = new TextTable("<stage", "%", "CPU", "<method");
    for (StageData data : stages) {
      StackQueryResult methods = stacks.queryStageMethods(data.stage.id);
      for (StackQueryResult.Row row :
          StackSummaries.rankMethods(methods, 0, MAX_METHODS_PER_STAGE)) {
        table.addRow(
            data.stage.id,
            formatPercent(row.getAmount(), methods.getTotal()),
            formatAmount(USER, row.getAmount()),
            row.stack.frame);
      }
    }
    writer.writeSection("Methods of the stages with the most CPU time", table);
  }

  /** Writes the tree of the sum of {@code metrics}, unless no sampled stack has any of them. */
  private void writeCallTree(String title, StackKind kind, StackMetric... metrics) {
    int maxLines = metrics[0] == USER ? MAX_USER_TREE_LINES : MAX_TREE_LINES;
    CallTree tree = stacks.buildCallTree(kind, maxLines, metrics);
    if (tree.lines.isEmpty()) {
      return;
    }
    writer.writeHeading("Call tree: " + title + ", " + formatAmount(metrics[0], tree.total));
    CallTreeText.write(
        tree,
        line ->
            padLeft(formatPercent(line.amount, tree.total), 8)
                + padLeft(formatAmount(line.metric, line.amount), 9)
                + (metrics.length > 1 ? CallTreeText.formatMetric(tree, line) : "")
                + "  ",
        writer);
  }
}
