package io.taskprof.report.model.page;

import static io.taskprof.report.format.ColumnType.BYTES;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.job.Aggregations.limit;
import static java.util.stream.Collectors.toSet;

import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.format.Table;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.JobSchemas;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** The page's attempts, and its flame graphs by host, stage, phase and attempt. */
final class AttemptStacks {
  private static final int MAX_ATTEMPTS_WITH_STACKS = 300;
  private static final int MAX_LAST_STACK_FRAMES = 10;

  final FlameGraphData flameGraphs = new FlameGraphData("host", "stage", "phase", "attempt");

  private final long originMillis;
  private final RowSelection selection;

  /** The attempts that keep their last stack, and whose samples are not merged with others. */
  private final Set<JobAttempt> detailedAttempts;

  /** The ids of the {@link #detailedAttempts} that have samples. */
  private final Set<String> sampledIds = new HashSet<>();

  AttemptStacks(JobReport report, RowSelection selection) {
    this.originMillis = report.startMillis;
    this.selection = selection;
    detailedAttempts = new HashSet<>(limit(selection.attempts, MAX_ATTEMPTS_WITH_STACKS));
    if (report.hasSamples && report.attempts.size() > detailedAttempts.size()) {
      selection.omissions.add(
          "Only the first " + MAX_ATTEMPTS_WITH_STACKS + " attempts have individual flame graphs.");
    }
    Set<String> detailedIds = detailedAttempts.stream().map(row -> row.id).collect(toSet());
    flameGraphs.add(
        report.getJob(),
        (jvm, labels) -> {
          String attemptId = jvm.qualifyId(labels.attempt);
          boolean isDetailed = detailedIds.contains(attemptId);
          if (isDetailed) {
            sampledIds.add(attemptId);
          }
          String stageId = selection.mapStage(jvm.qualifyId(labels.stage));
          return Arrays.asList(jvm.host, stageId, labels.phase, isDetailed ? attemptId : "");
        });
  }

  Table<JobAttempt> createAttempts() {
    return JobSchemas.ATTEMPT
        .select("id", "host", "outcome", "failure", "wall", "allocatedBytes")
        .addAll(row -> row.attempt.counters, PageSchemas.TIMES)
        .add("stage", TEXT, row -> selection.mapStage(row.stage))
        .add("count", COUNT, row -> row.attempt.count)
        .add("start", VALUE, row -> row.attempt.startMillis - originMillis)
        .add("end", VALUE, row -> row.attempt.endMillis - originMillis)
        .add(
            "work",
            COUNT,
            row ->
                selection
                    .getWorkUnit(row.stage)
                    .getAmount(row.attempt.taskMetrics, row.attempt.count))
        .add("recordsIn", COUNT, row -> row.attempt.taskMetrics.get(TaskMetricKeys.RECORDS_IN))
        .add("bytesIn", BYTES, row -> row.attempt.taskMetrics.get(TaskMetricKeys.BYTES_IN))
        .add("phases", VALUE, row -> PageSchemas.encodePhases(row.attempt.phases, originMillis))
        .add("hasStacks", VALUE, row -> sampledIds.contains(row.id))
        .add(
            "lastStack",
            VALUE,
            row ->
                PageSchemas.formatFrames(
                    row.attempt.lastStack,
                    detailedAttempts.contains(row) ? MAX_LAST_STACK_FRAMES : 0))
        .toTable(selection.attempts);
  }
}
