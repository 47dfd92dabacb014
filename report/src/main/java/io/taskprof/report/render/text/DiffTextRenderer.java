package io.taskprof.report.render.text;

import static io.taskprof.report.format.ColumnType.FORMATTED;
import static io.taskprof.report.format.ColumnType.TEXT;
import static java.util.stream.Collectors.toList;

import io.taskprof.report.format.Schema;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.TextTable;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.model.diff.DiffReport;
import io.taskprof.report.model.diff.MetricDelta;
import io.taskprof.report.model.diff.StackChange;
import io.taskprof.report.model.diff.StageDiff;
import io.taskprof.report.model.diff.StageSummary;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.stacks.StackKind;
import java.util.List;

/** Renders a {@link DiffReport} for a terminal. */
public final class DiffTextRenderer {
  private static final int MAX_STAGES = 20;
  private static final int MAX_UNMATCHED_STAGES = 8;

  private static final Schema<StageDiff> STAGE =
      Schema.of(StageDiff.class)
          .add("stage", TEXT, StageDiff::getLabel)
          .add("per", TEXT, stage -> stage.unit.noun)
          .add(
              "work",
              FORMATTED,
              stage -> stage.work.getDifference() == 0 ? "same" : stage.work.formatRelativeChange())
          .add("CPU before", FORMATTED, stage -> stage.cpu.formatBefore())
          .add("CPU after", FORMATTED, stage -> stage.cpu.formatAfter())
          .add("change", FORMATTED, stage -> stage.cpu.formatRelativeChange())
          .add("total", FORMATTED, stage -> stage.totalCpu.formatDifference())
          .add("user", FORMATTED, stage -> stage.user.formatRelativeChange())
          .add("system", FORMATTED, stage -> stage.system.formatRelativeChange())
          .add("wall", FORMATTED, stage -> stage.wall.formatRelativeChange())
          .add("allocated", FORMATTED, stage -> stage.allocated.formatRelativeChange())
          .add("", TEXT, stage -> stage.isSignificant() ? "" : "noise");

  private static final Schema<MetricDelta> TOTAL =
      Schema.of(MetricDelta.class)
          .add("", TEXT, delta -> delta.label)
          .add("before", FORMATTED, MetricDelta::formatBefore)
          .add("after", FORMATTED, MetricDelta::formatAfter)
          .add("change", FORMATTED, MetricDelta::formatRelativeChange);

  private final DiffReport diff;
  private final TextWriter out = new TextWriter();

  private DiffTextRenderer(DiffReport diff) {
    this.diff = diff;
  }

  public static String render(DiffReport diff) {
    return new DiffTextRenderer(diff).writeReport();
  }

  private String writeReport() {
    // The CLI's OutputSignature recognises this output by its first word.
    out.writeLine("Before: ", diff.before.title);
    out.writeLine("After:  ", diff.after.title);
    out.writeHeading("Verdict");
    out.writeLine("  ", diff.verdict);
    out.writeHeading("Findings");
    writeFindings("  new    ", diff.addedFindings);
    writeFindings("  gone   ", diff.removedFindings);
    writeFindings("  still  ", diff.unchangedFindings);
    if (diff.addedFindings.isEmpty()
        && diff.removedFindings.isEmpty()
        && diff.unchangedFindings.isEmpty()) {
      out.writeLine("  ", "None in either run.");
    }
    writeStages();
    writeStacks(StackKind.CPU, "CPU");
    writeStacks(StackKind.WAIT, "Waiting");
    writeStacks(StackKind.ALLOC, "Allocation");
    out.writeSection("Totals, not adjusted for the amount of work", TOTAL.toTable(diff.totals));
    TextTable settings = new TextTable("<setting", "<before", "<after");
    diff.settings.forEach(setting -> settings.addRow(setting.name, setting.before, setting.after));
    out.writeSection("Settings that differ", settings);
    if (!diff.caveats.isEmpty()) {
      out.writeHeading("Caveats");
      diff.caveats.forEach(caveat -> out.writeLine("  - ", caveat));
    }
    return out.toString();
  }

  private void writeFindings(String prefix, List<Finding> findings) {
    for (Finding finding : findings) {
      out.writeLine(prefix, finding.id + " (" + finding.severity.key + "): " + finding.summary);
    }
  }

  private void writeStages() {
    out.writeSection(
        "Stages, per unit of work",
        STAGE.toTable(Aggregations.limit(diff.stagesByCpuChange, MAX_STAGES)));
    out.writeOmittedCount(diff.stages.size(), MAX_STAGES, "stage");
    if (!diff.onlyBefore.isEmpty() || !diff.onlyAfter.isEmpty()) {
      out.writeHeading("Unmatched stages");
      out.writeLine("  before  ", formatUnmatchedStages(diff.onlyBefore));
      out.writeLine("  after   ", formatUnmatchedStages(diff.onlyAfter));
    }
  }

  private static String formatUnmatchedStages(List<StageSummary> stages) {
    return TerminalText.formatList(
        Aggregations.selectLargest(stages, StageSummary::getCpuNanos, stages.size()).stream()
            .map(
                stage -> stage.id + " (" + UnitFormat.formatNanos(stage.getCpuNanos()) + " of CPU)")
            .collect(toList()),
        MAX_UNMATCHED_STAGES);
  }

  private void writeStacks(StackKind kind, String title) {
    List<StackChange> changes = diff.getStacks(kind);
    if (!changes.isEmpty()) {
      out.writeHeading(title + " by stack, for the same work");
    }
    for (StackChange change : changes) {
      MetricDelta amount = change.amount;
      String range = ": from " + amount.formatBefore() + " to " + amount.formatAfter();
      String stage = diff.stages.size() > 1 ? ", largest change in stage " + change.stage : "";
      out.writeLine("  ", amount.formatDifference() + range + stage);
      out.writeStack("      ", change.stack);
    }
  }
}
