package io.taskprof.report.render.text;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatInstant;
import static io.taskprof.report.format.UnitFormat.formatNanos;

import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.SampleWarnings;
import io.taskprof.report.model.SummaryMessages;
import java.util.List;

/** Renders a job's report for a terminal: the findings, the totals, and then the details. */
public final class JobTextRenderer {
  private static final int MAX_DIAGNOSTICS = 20;

  private JobTextRenderer() {}

  public static String render(JobReport report) {
    TextWriter writer = new TextWriter();
    writer.writeLine("taskprof report: ", report.title);
    FindingsSection.write(report, writer);
    writeOverview(report, writer);
    UsageSections.write(report, writer);
    AttemptSections.write(report, writer);
    StackSections.write(report, writer);
    TimingSections.write(report, writer);
    UtilisationSections.write(report, writer);
    List<String> diagnostics = SummaryMessages.formatDiagnostics(report, MAX_DIAGNOSTICS);
    if (!diagnostics.isEmpty()) {
      writer.writeHeading("Notes");
      diagnostics.forEach(message -> writer.writeLine("  - ", message));
    }
    return writer.toString();
  }

  private static void writeOverview(JobReport report, TextWriter writer) {
    String period =
        formatInstant(report.startMillis) + " UTC, for " + formatNanos(report.elapsedNanos);
    String size =
        formatCount(report.jvms.size(), "JVM") + " on " + formatCount(report.hosts.size(), "host");
    writer.writeHeading("Overview");
    writer.writeLine("  Started   ", period + ": " + size);
    writer.writeLine("  Platform  ", SummaryMessages.formatEnvironment(report));
    writer.writeLine("  Attempts  ", SummaryMessages.formatAttemptCounts(report.attemptTotals));
    writer.writeLine("  Coverage  ", SummaryMessages.formatCoverage(report));
    writer.writeLine("  CPU       ", SummaryMessages.formatCpu(report.processCounters));
    writer.writeLine("  Stacks    ", SummaryMessages.formatSampleCoverage(report));
    SampleWarnings.create(report).forEach(warning -> writer.writeLine("  Warning   ", warning));
  }
}
