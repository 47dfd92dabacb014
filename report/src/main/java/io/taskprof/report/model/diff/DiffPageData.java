package io.taskprof.report.model.diff;

import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;

import io.taskprof.report.format.Row;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.model.FindingSchemas;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.page.FlameGraphData;
import io.taskprof.report.model.page.PageSchemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The data of diff.js: the columns of {@link DiffSchemas}, limited in size, and flame graphs. */
public final class DiffPageData {
  private static final int MAX_STAGES = 500;

  private static final Schema<MetricDelta> LABELED_DELTA =
      DiffSchemas.DELTA
          .add("label", TEXT, delta -> delta.label)
          .add("unit", TEXT, delta -> delta.unit.name());

  private static final Schema<StageDiff> STAGE =
      DiffSchemas.STAGE
          .select("stage", "unit", "clear", "work", "perUnit")
          .add("name", TEXT, stage -> stage.after.name);

  private static final Schema<StageSummary> UNMATCHED_STAGE =
      DiffSchemas.STAGE_SUMMARY
          .select("id", "name", "attempts")
          .add("cpu", NANOS, StageSummary::getCpuNanos);

  private static final Schema<StackChange> STACK =
      DiffSchemas.STACK
          .select("kind")
          .add(
              "frames",
              VALUE,
              change -> PageSchemas.formatFrames(change.stack, StackChange.MAX_FRAMES))
          .addAll(change -> change.amount, LABELED_DELTA);

  private DiffPageData() {}

  /** Builds the flame graphs, which no other format needs, and returns the page's data. */
  public static Row<DiffReport> create(DiffReport diff) {
    List<String> caveats = new ArrayList<>(diff.caveats);
    if (Stream.of(diff.stages, diff.onlyBefore, diff.onlyAfter)
        .anyMatch(list -> list.size() > MAX_STAGES)) {
      caveats.add(
          "The tables and flame graphs are limited to "
              + UnitFormat.formatCount(MAX_STAGES, "stage")
              + " each.");
    }
    List<StageDiff> stages = Aggregations.limit(diff.stagesByCpuChange, MAX_STAGES);
    FlameGraphData flameGraphs = new FlameGraphData("side", "stage");
    if (diff.hasStacks()) {
      addStacks(flameGraphs, "before", diff.before, stages, stage -> stage.before);
      addStacks(flameGraphs, "after", diff.after, stages, stage -> stage.after);
    }
    Object stacks = flameGraphs.toPageData(caveats);
    return DiffSchemas.DOCUMENT
        .select("verdict", "before", "after", "sameWork", "settings")
        .addTable("totals", unused -> diff.totals, LABELED_DELTA)
        .addTable("stages", unused -> stages, STAGE)
        .addTable("stagesOnlyBefore", unused -> selectLargest(diff.onlyBefore), UNMATCHED_STAGE)
        .addTable("stagesOnlyAfter", unused -> selectLargest(diff.onlyAfter), UNMATCHED_STAGE)
        .addTable("stackChanges", unused -> diff.stacks, STACK)
        .addObject(
            "findings",
            unused -> diff,
            DiffSchemas.createFindingsSchema(FindingSchemas.FINDING_CARD))
        .add("stacks", VALUE, unused -> stacks)
        .add("caveats", VALUE, unused -> caveats)
        .toRow(diff);
  }

  private static List<StageSummary> selectLargest(List<StageSummary> stages) {
    return Aggregations.selectLargest(stages, StageSummary::getCpuNanos, MAX_STAGES);
  }

  private static void addStacks(
      FlameGraphData flameGraphs,
      String side,
      JobReport run,
      List<StageDiff> stages,
      Function<StageDiff, StageSummary> toSide) {
    Map<String, StageDiff> stagesById = StageDiff.indexByStageId(stages, toSide);
    flameGraphs.add(
        run.getJob(),
        (jvm, labels) -> {
          StageDiff stage = stagesById.get(jvm.qualifyId(labels.stage));
          return stage == null ? Collections.emptyList() : Arrays.asList(side, stage.getLabel());
        });
  }
}
