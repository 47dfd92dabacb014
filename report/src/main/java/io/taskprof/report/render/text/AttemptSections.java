package io.taskprof.report.render.text;

import static io.taskprof.profile.TaskMetricKeys.BYTES_IN;
import static io.taskprof.profile.TaskMetricKeys.RECORDS_IN;
import static io.taskprof.report.format.ColumnType.BYTES;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.FORMATTED;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatPercent;
import static io.taskprof.report.job.Aggregations.limit;
import static io.taskprof.report.render.text.TextSchemas.RUN_QUEUE;
import static io.taskprof.report.render.text.TextSchemas.USER_SYSTEM;
import static io.taskprof.report.render.text.TextSchemas.USER_SYSTEM_PERCENT;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Phase;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.Table;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.TextTable;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.JobSchemas;
import io.taskprof.report.model.StageData;
import io.taskprof.report.model.SummaryMessages;
import io.taskprof.report.stacks.CallTree;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes the attempts by stage, phase and host, and the slowest and unsuccessful attempts. */
final class AttemptSections {
  private static final int MAX_STAGES = 20;
  private static final int MAX_HOSTS = 20;
  private static final int MAX_ATTEMPTS = 10;

  private static final Schema<Host> HOST =
      Schema.of(Host.class)
          .add("host", TEXT, host -> host.name)
          .add("JVMs", COUNT, host -> host.jvms.size())
          .addAll(host -> host.processCounters, USER_SYSTEM_PERCENT)
          .addAll(JobSchemas.HOST.select("attempts", "wall"))
          .addAll(host -> host.attemptTotals.counters, RUN_QUEUE)
          .add("records in", COUNT, host -> host.attemptTotals.getTaskMetrics().get(RECORDS_IN));

  private static final Schema<JobAttempt> ATTEMPT =
      Schema.of(JobAttempt.class)
          .add("attempt", TEXT, row -> row.attempt.id)
          .addAll(JobSchemas.ATTEMPT.select("stage", "host", "outcome", "wall"))
          .addAll(row -> row.attempt.counters, USER_SYSTEM)
          .add("records in", COUNT, row -> row.attempt.taskMetrics.get(RECORDS_IN));

  private AttemptSections() {}

  static void write(JobReport report, TextWriter writer) {
    List<StageData> stages = report.getLongestStages(MAX_STAGES);
    writer.writeSection("Stages", createStageSchema(report.hasSamples).toTable(stages));
    writer.writeOmittedCount(report.getStages().size(), MAX_STAGES, "stage");
    writeStageDescriptions(stages, writer);
    writer.writeSection("Phases", createPhaseTable(stages));
    writer.writeSection(
        "Hosts (process totals, then attempt totals)",
        HOST.toTable(report.getBusiestHosts(MAX_HOSTS)));
    writer.writeOmittedCount(report.hosts.size(), MAX_HOSTS, "host");
    writer.writeSection(
        "Slowest attempts", ATTEMPT.toTable(report.getSlowestAttempts(MAX_ATTEMPTS)));
    writeUnsuccessfulAttempts(report.getUnsuccessfulAttempts(), writer);
  }

  private static Schema<StageData> createStageSchema(boolean hasSamples) {
    Schema<StageData> measured =
        JobSchemas.STAGE
            .select("wall")
            .add("median", NANOS, data -> data.getAttemptTime().p50Nanos)
            .add("max", NANOS, data -> data.getAttemptTime().maxNanos)
            .addAll(data -> data.totals.counters, USER_SYSTEM_PERCENT)
            .add("samples", COUNT, data -> hasSamples ? data.sampleCount : null)
            .addAll(data -> data.totals.counters, RUN_QUEUE)
            .add("records in", COUNT, data -> data.totals.getTaskMetrics().get(RECORDS_IN))
            .add("bytes in", BYTES, data -> data.totals.getTaskMetrics().get(BYTES_IN));
    return Schema.of(StageData.class)
        .add("stage", TEXT, data -> data.stage.id)
        .add("attempts", FORMATTED, data -> formatAttemptCount(data.stage))
        .addAll(measured.onlyIf(data -> data.totals.count > 0));
  }

  private static String formatAttemptCount(JobStage stage) {
    return formatCount(stage.attemptTotals.count)
        + (stage.getMissingAttempts() > 0 ? " of " + formatCount(stage.startedAttempts) : "");
  }

  private static void writeStageDescriptions(List<StageData> stages, TextWriter writer) {
    TextTable table = new TextTable("<stage", "<description");
    for (StageData data : stages) {
      StringJoiner description = new StringJoiner("; ");
      if (!data.stage.id.endsWith(data.stage.name)) {
        description.add(data.stage.name);
      }
      data.stage.details.forEach((key, value) -> description.add(key + ": " + value));
      if (description.length() > 0) {
        table.addRow(data.stage.id, description.toString());
      }
    }
    if (!table.isEmpty()) {
      table.appendTo(writer.out.append('\n'));
    }
  }

  private static Table<?> createPhaseTable(List<StageData> stages) {
    List<Map.Entry<StageData, Phase>> rows = new ArrayList<>();
    for (StageData data : stages) {
      data.getPhases().forEach(phase -> rows.add(new SimpleImmutableEntry<>(data, phase)));
    }
    return Schema.<Map.Entry<StageData, Phase>>empty()
        .add("stage", TEXT, row -> row.getKey().stage.id)
        .add("phase", TEXT, row -> row.getValue().name)
        .add("wall", NANOS, row -> row.getValue().wallNanos)
        .add(
            "of stage",
            FORMATTED,
            row -> formatPercent(row.getValue().wallNanos, row.getKey().totals.wallNanos))
        .addAll(row -> row.getValue().counters, USER_SYSTEM.addAll(RUN_QUEUE))
        .toTable(rows);
  }

  private static void writeUnsuccessfulAttempts(List<JobAttempt> attempts, TextWriter writer) {
    if (!attempts.isEmpty()) {
      writer.writeHeading("Attempts that did not succeed");
    }
    for (JobAttempt row : limit(attempts, MAX_ATTEMPTS)) {
      writer.writeLine("  ", row.id + " on " + row.host + " " + SummaryMessages.formatOutcome(row));
      CallStack stack = row.attempt.lastStack;
      if (!stack.isEmpty()) {
        String prefix = "    last recorded frame: ";
        writer.writeLine(
            prefix, TerminalText.truncate(stack.frame, TerminalText.MAX_WIDTH - prefix.length()));
        CallTreeText.write(CallTree.fromStack(stack), line -> "      ", writer);
      }
    }
    writer.writeOmittedCount(attempts.size(), MAX_ATTEMPTS, "attempt");
  }
}
