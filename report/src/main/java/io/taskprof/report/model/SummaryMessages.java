package io.taskprof.report.model;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatPercent;
import static java.util.stream.Collectors.joining;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Coverage;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.stacks.StackKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The sentences, shared by all formats, that identify a job and state its report's coverage. */
public final class SummaryMessages {
  private static final int MAX_LISTED_NAMES = 3;
  private static final int MAX_NAME_WIDTH = 60;

  /** By {@link StackMetric#ordinal}. */
  private static final String[] METRIC_NAMES = {
    "user",
    "system",
    "run queue",
    "I/O",
    "locks",
    "park or sleep",
    "GC pause",
    "unknown cause",
    "allocated",
    "explicit GC",
    "interpreted",
    "deoptimization"
  };

  private SummaryMessages() {}

  public static String getMetricName(StackMetric metric) {
    return METRIC_NAMES[metric.ordinal()];
  }

  /** Formats {@code amount}, which is in bytes for allocation and in microseconds otherwise. */
  public static String formatAmount(StackMetric metric, long amount) {
    return metric == StackMetric.ALLOCATED
        ? UnitFormat.formatBytes((double) amount)
        : formatNanos(amount * 1000);
  }

  /** Names the applications of {@code job}, or else the main classes of its JVMs. */
  public static String formatTitle(Job job) {
    if (job.applicationIds.size() > 1) {
      return formatCount(job.applicationIds.size(), "application")
          + ": "
          + TerminalText.formatList(job.applicationIds, MAX_LISTED_NAMES);
    }
    String name = job.getProperty(PropertyKeys.APPLICATION_NAME);
    String id = job.getProperty(PropertyKeys.APPLICATION_ID);
    if (name.isEmpty() && id.isEmpty()) {
      Set<String> mainClasses = new LinkedHashSet<>();
      for (JvmProfile jvm : job.jvms) {
        String mainClass = jvm.getProperty(PropertyKeys.MAIN_CLASS);
        mainClasses.add(mainClass.isEmpty() ? "a JVM" : mainClass);
      }
      return TerminalText.formatList(mainClasses, MAX_LISTED_NAMES);
    }
    return name.isEmpty() || id.isEmpty()
        ? name + id
        : TerminalText.truncate(name, MAX_NAME_WIDTH) + " (" + id + ")";
  }

  /** Lists the engines, Java versions, users and queues of the JVMs. */
  public static String formatEnvironment(JobReport report) {
    return Stream.of(
            formatPropertyValues(report, "", PropertyKeys.ENGINE),
            formatPropertyValues(report, "Java ", PropertyKeys.JAVA_VERSION),
            formatPropertyValues(report, "user ", PropertyKeys.USER),
            formatPropertyValues(report, "queue ", PropertyKeys.QUEUE))
        .filter(text -> !text.isEmpty())
        .collect(joining(", "));
  }

  private static String formatPropertyValues(JobReport report, String prefix, String key) {
    Set<String> values = new TreeSet<>();
    report.jvms.forEach(jvm -> values.add(jvm.getProperty(key)));
    values.remove("");
    return values.isEmpty() ? "" : prefix + TerminalText.formatList(values, MAX_LISTED_NAMES);
  }

  /** Returns, for example, {@code 12: 11 succeeded, 1 failed}. */
  public static String formatAttemptCounts(AttemptTotals totals) {
    StringJoiner outcomes =
        new StringJoiner(", ", formatCount(totals.count) + ": ", "").setEmptyValue("none");
    for (Outcome outcome : Outcome.values()) {
      if (totals.getCount(outcome) > 0) {
        outcomes.add(
            formatCount(totals.getCount(outcome))
                + (outcome == Outcome.UNKNOWN ? " of unknown outcome" : " " + outcome.key));
      }
    }
    return outcomes.toString();
  }

  /** Returns a predicate such as {@code failed with java.io.IOException after 4.00 s}. */
  public static String formatOutcome(JobAttempt jobAttempt) {
    TaskAttempt attempt = jobAttempt.attempt;
    String outcome =
        attempt.outcome == Outcome.UNKNOWN ? "had no recorded end" : attempt.outcome.key;
    return (jobAttempt.hasUnknownExitStatus() ? "exited with an unknown status" : outcome)
        + (attempt.failure.isEmpty() ? "" : " with " + attempt.failure)
        + " after "
        + formatNanos(attempt.wallNanos);
  }

  public static String formatCpu(Counters counters) {
    if (!counters.has(Counter.USER_NANOS)) {
      return "not measured";
    }
    return formatNanos(counters.getCpuNanos())
        + (": " + formatNanos(counters.getUserNanos()) + " user")
        + (", " + formatNanos(counters.getSystemNanos()) + " system")
        + (" (" + formatPercent(counters.getSystemNanos(), counters.getCpuNanos()) + ")");
  }

  /**
   * States which fraction of the application threads' CPU time has stacks. For a job without
   * attempts it also warns of a low sample count; {@link SampleWarnings} does that for stages.
   */
  public static String formatSampleCoverage(JobReport report) {
    if (!report.hasSamples) {
      return "none were sampled; the profiles have counters only";
    }
    StackQueryResult cpu = report.stacks.getStacks(StackKind.CPU);
    long sampledMicros = cpu.getSampledTotal();
    long unsampledMicros = 0;
    for (StackQueryResult.Row row : cpu.rows) {
      unsampledMicros += StackSummaries.isUnsampled(row.stack) ? row.getAmount() : 0;
    }
    String text =
        formatCount(cpu.getSampleCount(), "CPU sample")
            + " cover "
            + formatPercent(sampledMicros, sampledMicros + unsampledMicros)
            + " of the application threads' CPU";
    if (report.coverage.jvmsWithSamples < report.jvms.size()) {
      text += "; " + formatCount(report.coverage.jvmsWithSamples);
      text += " of " + formatCount(report.jvms.size()) + " JVMs sampled stacks";
    }
    return report.attempts.isEmpty() && cpu.getSampleCount() < Coverage.MIN_RELIABLE_SAMPLES
        ? text + ". Too few samples for reliable per-method percentages"
        : text;
  }

  /** States how many attempts and hosts were profiled. Empty for JVMs without an engine. */
  public static String formatCoverage(JobReport report) {
    Coverage coverage = report.coverage;
    String onHosts =
        " profiled, on "
            + (coverage.totalHosts > 0 ? coverage.profiledHosts + " of " : "")
            + formatCount(Math.max(coverage.profiledHosts, coverage.totalHosts), "host");
    if (!coverage.isAttemptCountKnown) {
      return report.getProperty(PropertyKeys.ENGINE).isEmpty()
          ? ""
          : formatCount(coverage.profiledAttempts, "attempt")
              + onHosts
              + "; the total attempt count is unknown";
    }
    String missing =
        "; "
            + formatCount(coverage.missingAttempts)
            + " missing. All values cover only the profiled attempts";
    return formatCount(coverage.profiledAttempts)
        + " of "
        + formatCount(coverage.profiledAttempts + coverage.missingAttempts, "attempt")
        + onHosts
        + (coverage.missingAttempts > 0 ? missing : "");
  }

  /** Returns the first {@code maxCount} diagnostic messages, and the count of the others. */
  public static List<String> formatDiagnostics(JobReport report, int maxCount) {
    Map<String, Integer> jvmCounts = report.getDiagnosticCounts();
    List<String> messages = new ArrayList<>();
    for (Map.Entry<String, Integer> entry : jvmCounts.entrySet()) {
      if (messages.size() == maxCount) {
        String omitted = formatCount(jvmCounts.size() - maxCount, "more note");
        messages.add("And " + omitted + "; --format json lists all.");
        break;
      }
      messages.add(
          entry.getKey()
              + (report.jvms.size() > 1 ? " (" + formatCount(entry.getValue(), "JVM") + ")" : ""));
    }
    return messages;
  }
}
