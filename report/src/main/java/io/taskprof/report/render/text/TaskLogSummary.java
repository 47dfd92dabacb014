package io.taskprof.report.render.text;

import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.model.SummaryMessages.formatAmount;
import static io.taskprof.report.model.SummaryMessages.getMetricName;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Phase;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.TextTable;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.SampleWarnings;
import io.taskprof.report.model.StackSummaries;
import io.taskprof.report.model.SummaryMessages;
import io.taskprof.report.rules.Finding;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/**
 * Renders the end of {@code profile.out}, which is what YARN's log page shows. Every task JVM runs
 * this, so it loads no schema and requests few parts of the report. No line starts with a name from
 * the profile, or with a keyword that hprof's parsers match.
 */
public final class TaskLogSummary {
  private static final int MAX_FINDINGS = 3;
  private static final int MAX_OTHER_FINDING_IDS = 6;
  private static final int MAX_JOB_METHODS = 4;
  private static final int MAX_METHODS = 10;
  private static final int MAX_ATTEMPTS = 3;
  private static final int MAX_ID_WIDTH = 60;
  private static final int MAX_DIAGNOSTICS = 2;
  private static final int MAX_DIAGNOSTIC_WIDTH = 300;

  private final JobReport report;
  private final StringBuilder out = new StringBuilder();
  private int remainingBytes;

  private TaskLogSummary(JobReport report, int maxBytes) {
    this.report = report;
    this.remainingBytes = maxBytes;
  }

  /**
   * Returns complete lines of at most {@code maxBytes} in UTF-8. Entries that do not fit are
   * omitted.
   */
  public static String render(JobReport report, int maxBytes) {
    TaskLogSummary summary = new TaskLogSummary(report, maxBytes);
    summary.addLine("Summary of ", report.title + " on " + report.getProperty(PropertyKeys.HOST));
    summary.addFindings(maxBytes / 2);
    summary.addUsage();
    summary.addAttempts();
    summary.addLine("Stacks    ", SummaryMessages.formatSampleCoverage(report));
    for (String warning : SampleWarnings.create(report)) {
      summary.addLine("Warning   ", warning);
    }
    for (String message : SummaryMessages.formatDiagnostics(report, MAX_DIAGNOSTICS)) {
      summary.addLine("Note      ", TerminalText.truncate(message, MAX_DIAGNOSTIC_WIDTH));
    }
    if (report.hasSamples) {
      summary.addMethodTable(
          MethodTables.JOB_METHODS_TITLE, MethodTables::createJobMethodTable, MAX_JOB_METHODS);
      summary.addMethodTable(
          MethodTables.SELF_CPU_TITLE, MethodTables::createSelfCpuTable, MAX_METHODS);
    }
    return summary.out.toString();
  }

  /** Leaves {@code reservedBytes} for the entries that follow. */
  private void addFindings(int reservedBytes) {
    remainingBytes -= reservedBytes;
    List<Finding> findings = report.getFindings();
    List<String> omittedIds = new ArrayList<>();
    for (int i = 0; i < findings.size(); i++) {
      Finding finding = findings.get(i);
      String text = "[" + finding.severity.key + "] " + finding.id + ": " + finding.summary;
      if (i < MAX_FINDINGS && addLine("Finding   ", text)) {
        addLine("  remedy  ", finding.remedy);
      } else {
        omittedIds.add(finding.id);
      }
    }
    remainingBytes += reservedBytes;
    if (findings.isEmpty()) {
      addLine("Findings  ", "none in this JVM's profile");
    } else if (!omittedIds.isEmpty()) {
      addLine("Findings  ", "also " + TerminalText.formatList(omittedIds, MAX_OTHER_FINDING_IDS));
    }
  }

  private void addUsage() {
    long childNanos = report.childCounters.getCpuNanos();
    addLine(
        "Process   ",
        formatNanos(report.elapsedNanos)
            + " wall; CPU "
            + SummaryMessages.formatCpu(report.processCounters)
            + (childNanos > 0 ? "; child processes " + formatNanos(childNanos) : ""));
    StringJoiner groups = new StringJoiner(", ");
    for (ThreadKind kind : ThreadKind.values()) {
      long cpuNanos = report.getThreadCounters(kind).getCpuNanos();
      if (cpuNanos > 0) {
        groups.add(kind.key + " " + formatNanos(cpuNanos));
      }
    }
    groups.add("remainder " + formatNanos(report.getRemainderCpu().getCpuNanos()));
    addLine("Threads   ", groups.toString());
    StringJoiner waits = new StringJoiner(", ");
    for (Map.Entry<StackMetric, Long> wait : report.stacks.getWaitMicros().entrySet()) {
      waits.add(getMetricName(wait.getKey()) + " " + formatAmount(wait.getKey(), wait.getValue()));
    }
    addLine("Waiting   ", waits.toString());
  }

  private void addAttempts() {
    if (report.attempts.size() > MAX_ATTEMPTS) {
      addLine("Attempts  ", SummaryMessages.formatAttemptCounts(report.attemptTotals));
      return;
    }
    for (JobAttempt row : report.attempts) {
      StringBuilder text = new StringBuilder(TerminalText.truncate(row.id, MAX_ID_WIDTH));
      text.append(' ').append(SummaryMessages.formatOutcome(row));
      for (Phase phase : row.attempt.phases) {
        text.append(", ").append(phase.name).append(' ').append(formatNanos(phase.wallNanos));
      }
      CallStack stack = row.attempt.lastStack;
      addLine(
          "Attempt   ", text + (stack.isEmpty() ? "" : "; last recorded frame: " + stack.frame));
    }
  }

  /** Adds the table with as many methods as fit, up to {@code maxMethods}. */
  private void addMethodTable(
      String title, BiFunction<StackSummaries, Integer, TextTable> createTable, int maxMethods) {
    for (int methodCount = maxMethods; methodCount > 0; methodCount--) {
      TextTable table = createTable.apply(report.stacks, methodCount);
      StringBuilder lines = new StringBuilder(title).append('\n');
      table.appendTo(lines);
      if (table.isEmpty() || addIfFits(lines)) {
        return;
      }
    }
  }

  /** Returns false, and adds nothing, if {@code text} is empty or does not fit. */
  private boolean addLine(String prefix, String text) {
    StringBuilder lines = new StringBuilder();
    TerminalText.appendWrapped(lines, prefix, text);
    return !text.isEmpty() && addIfFits(lines);
  }

  private boolean addIfFits(StringBuilder lines) {
    int byteCount = lines.toString().getBytes(StandardCharsets.UTF_8).length;
    if (byteCount > remainingBytes) {
      return false;
    }
    remainingBytes -= byteCount;
    out.append(lines);
    return true;
  }
}
