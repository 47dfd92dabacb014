package io.taskprof.report.model.diff;

import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.FRACTION;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;

import io.taskprof.report.format.Schema;
import io.taskprof.report.model.CommonSchemas;
import io.taskprof.report.model.FindingSchemas;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.diff.MetricDelta.Unit;
import io.taskprof.report.rules.Finding;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The members of a diff in JSON, which docs/diff.md documents. The page's data reuses them. */
public final class DiffSchemas {
  /** Adding a member does not change the version. */
  private static final int VERSION = 1;

  /** Durations are in seconds. */
  static final Schema<MetricDelta> DELTA =
      Schema.of(MetricDelta.class)
          .add("before", NUMBER, delta -> delta.before / (delta.unit == Unit.NANOS ? 1e9 : 1))
          .add("after", NUMBER, delta -> delta.after / (delta.unit == Unit.NANOS ? 1e9 : 1))
          .add("change", FRACTION, MetricDelta::getRelativeChange);

  static final Schema<StageSummary> STAGE_SUMMARY =
      Schema.of(StageSummary.class)
          .add("id", TEXT, stage -> stage.id)
          .add("name", TEXT, stage -> stage.name)
          .add("attempts", COUNT, stage -> stage.attemptTotals.count)
          .add("wall", NANOS, stage -> stage.attemptTotals.wallNanos)
          .addAll(stage -> stage.attemptTotals.counters, CommonSchemas.COUNTERS);

  static final Schema<StageDiff> STAGE =
      Schema.of(StageDiff.class)
          .add("stage", TEXT, StageDiff::getLabel)
          .add("unit", TEXT, stage -> stage.unit.noun)
          .add("clear", VALUE, StageDiff::isSignificant)
          .addObject("before", stage -> stage.before, STAGE_SUMMARY)
          .addObject("after", stage -> stage.after, STAGE_SUMMARY)
          .addObject("work", stage -> stage.work, DELTA)
          .add("perUnit", VALUE, stage -> toMembers(stage.getCosts()));

  static final Schema<StackChange> STACK =
      Schema.of(StackChange.class)
          .add("kind", TEXT, change -> change.kind.key)
          .add("stage", TEXT, change -> change.stage)
          .add("frames", VALUE, change -> change.stack.getFrames())
          .add(
              "amountSeconds",
              VALUE,
              change -> change.amount.unit == Unit.NANOS ? DELTA.toRow(change.amount) : null)
          .add(
              "amountBytes",
              VALUE,
              change -> change.amount.unit == Unit.BYTES ? DELTA.toRow(change.amount) : null);

  private static final Schema<JobReport> RUN =
      Schema.of(JobReport.class)
          .add("title", TEXT, job -> job.title)
          .add("applications", VALUE, job -> job.applicationIds)
          .add("startMillis", COUNT, job -> job.startMillis)
          .add("endMillis", COUNT, job -> job.endMillis);

  private static final Schema<SettingChange> SETTING =
      Schema.of(SettingChange.class)
          .add("name", TEXT, setting -> setting.name)
          .add("before", TEXT, setting -> setting.before)
          .add("after", TEXT, setting -> setting.after);

  public static final Schema<DiffReport> DOCUMENT =
      Schema.of(DiffReport.class)
          .add("version", COUNT, diff -> VERSION)
          .add("verdict", VALUE, diff -> diff.verdict)
          .addObject("before", diff -> diff.before, RUN)
          .addObject("after", diff -> diff.after, RUN)
          .add(
              "sameWork", VALUE, diff -> toMembers(Arrays.asList(diff.cpu, diff.system, diff.wall)))
          .add("totals", VALUE, diff -> toMembers(diff.totals))
          .addTable("stages", diff -> diff.stages, STAGE)
          .addTable("stagesOnlyBefore", diff -> diff.onlyBefore, STAGE_SUMMARY)
          .addTable("stagesOnlyAfter", diff -> diff.onlyAfter, STAGE_SUMMARY)
          .addTable("stacks", diff -> diff.stacks, STACK)
          .addObject("findings", diff -> diff, createFindingsSchema(FindingSchemas.FINDING))
          .addTable("settings", diff -> diff.settings, SETTING)
          .add("caveats", VALUE, diff -> diff.caveats);

  private DiffSchemas() {}

  static Schema<DiffReport> createFindingsSchema(Schema<Finding> findingSchema) {
    return Schema.of(DiffReport.class)
        .addTable("new", diff -> diff.addedFindings, findingSchema)
        .addTable("gone", diff -> diff.removedFindings, findingSchema)
        .addTable("still", diff -> diff.unchangedFindings, findingSchema);
  }

  /** Keys each delta by its key and unit, as in {@code cpuSeconds}. */
  private static Map<String, Object> toMembers(List<MetricDelta> deltas) {
    Map<String, Object> members = new LinkedHashMap<>();
    for (MetricDelta delta : deltas) {
      String suffix =
          delta.unit == Unit.NANOS ? "Seconds" : delta.unit == Unit.BYTES ? "Bytes" : "";
      members.put(delta.key + suffix, DELTA.toRow(delta));
    }
    return members;
  }
}
