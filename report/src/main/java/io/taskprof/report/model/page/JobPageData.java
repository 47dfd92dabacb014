package io.taskprof.report.model.page;

import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.JsonWriter.truncateName;
import static io.taskprof.report.model.CommonSchemas.ATTEMPT_COUNTS;
import static io.taskprof.report.model.CommonSchemas.COUNTERS;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.format.Schema;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.model.FindingSchemas;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.SampleWarnings;
import io.taskprof.report.model.SummaryMessages;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The data of a job's page. Its size is bounded, whatever the size of the job. */
public final class JobPageData {
  private static final int MAX_DIAGNOSTICS = 20;
  private static final int MAX_TREE_LINES = 30;

  private static final Schema<JobReport> TOTALS =
      Schema.of(JobReport.class)
          .add("wall", NANOS, report -> Math.max(0, report.elapsedNanos))
          .add("jvms", COUNT, report -> report.jvms.size())
          .add("stages", COUNT, report -> report.getStages().size())
          .addAll(report -> report.attemptTotals, ATTEMPT_COUNTS)
          .addAll(report -> report.processCounters, COUNTERS);

  private JobPageData() {}

  /** Returns the members of the scripts' {@code data} object. */
  public static Map<String, Object> create(JobReport report) {
    RowSelection selection = new RowSelection(report);
    StageHostTables stageHostTables = new StageHostTables(report, selection);
    DetailTables detailTables = new DetailTables(report, selection);
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("title", getTitle(report));
    data.put("subtitles", createSubtitles(report));
    data.put("startMillis", report.startMillis);
    data.put("hasSamples", report.hasSamples);
    data.put("totals", TOTALS.toRow(report));
    data.put("findings", FindingSchemas.FINDING_CARD.toTable(report.getFindings()));
    data.put("notMeasured", report.getNotMeasured());
    data.put("coverage", createCoverageMessages(report));
    data.put(
        "callTree",
        FindingSchemas.toTable(report.stacks.buildAttemptCallTree(MAX_TREE_LINES), false));
    data.put("taskTime", computeTaskThreadMicros(report));
    data.put("processCpu", computeProcessCpuMicros(report));
    data.put("stages", stageHostTables.createStages());
    data.put("hosts", stageHostTables.createHosts());
    data.put("hostStages", stageHostTables.createHostStages());
    data.put("settings", stageHostTables.createSettings());
    AttemptStacks attemptStacks = new AttemptStacks(report, selection);
    data.put("attempts", attemptStacks.createAttempts());
    data.put("stacks", attemptStacks.flameGraphs.toPageData(selection.omissions));
    data.put("threads", detailTables.createThreads());
    data.put("series", TimeSeries.create(report, selection.timelineHosts));
    data.put("percentiles", DetailTables.PERCENTILES);
    data.put("distributions", detailTables.createDistributions());
    data.put("timings", detailTables.createMethodTimings());
    data.put("sites", detailTables.createAllocationSites());
    data.put("utilisation", detailTables.createUtilisation());
    data.put("memory", MemoryCharts.create(report));
    data.put("omissions", selection.omissions);
    return data;
  }

  private static String getTitle(JobReport report) {
    String name =
        report.applicationIds.size() == 1 ? report.getProperty(PropertyKeys.APPLICATION_NAME) : "";
    return truncateName(name.isEmpty() ? report.title : name);
  }

  private static List<String> createSubtitles(JobReport report) {
    return Stream.of(
            formatProperty(report, "", PropertyKeys.APPLICATION_ID),
            formatProperty(report, "", PropertyKeys.ENGINE),
            formatProperty(report, "user ", PropertyKeys.USER),
            formatProperty(report, "queue ", PropertyKeys.QUEUE))
        .filter(text -> !text.isEmpty() && !text.equals(getTitle(report)))
        .collect(toList());
  }

  private static String formatProperty(JobReport report, String prefix, String key) {
    String value = report.applicationIds.size() <= 1 ? report.getProperty(key) : "";
    return value.isEmpty() ? "" : prefix + truncateName(value);
  }

  private static List<String> createCoverageMessages(JobReport report) {
    List<String> messages = new ArrayList<>();
    messages.add(SummaryMessages.formatCoverage(report));
    messages.add(
        report.hasSamples
            ? SummaryMessages.formatSampleCoverage(report)
            : "No stacks were sampled; the profiles have counters only");
    messages.addAll(SampleWarnings.create(report));
    messages.removeIf(String::isEmpty);
    messages.replaceAll(text -> text + ".");
    messages.addAll(SummaryMessages.formatDiagnostics(report, MAX_DIAGNOSTICS));
    return messages;
  }

  /** Returns the wall time of the attempts' task threads, by {@link StackMetric#key}. */
  private static Map<String, Double> computeTaskThreadMicros(JobReport report) {
    Map<String, Double> micros = new LinkedHashMap<>();
    report
        .getJob()
        .visitStacks(
            StackQuery.cpu().withThreadKinds(ThreadKind.TASK).inAttempts(),
            (jvm, labels, metric, stack, amount, samples) ->
                micros.merge(metric.key, amount, Double::sum));
    report
        .stacks
        .getWaitMicros()
        .forEach((metric, total) -> micros.put(metric.key, (double) total));
    AttemptTotals totals = report.attemptTotals;
    micros.putIfAbsent(StackMetric.GC_PAUSE.key, totals.counters.get(Counter.GC_PAUSE_NANOS) / 1e3);
    double attributed = micros.values().stream().mapToDouble(Double::doubleValue).sum();
    micros.merge(
        StackMetric.UNKNOWN_WAIT.key,
        Math.max(0, totals.wallNanos / 1e3 - attributed),
        Double::sum);
    return micros;
  }

  /** Returns the CPU time of the processes and their children, by the keys in overview.js. */
  private static Map<String, Long> computeProcessCpuMicros(JobReport report) {
    Map<String, Long> micros = new LinkedHashMap<>();
    Counters application = report.processCounters;
    for (ThreadKind kind : EnumSet.of(ThreadKind.GC, ThreadKind.JIT, ThreadKind.PROFILER)) {
      Counters counters = report.getThreadCounters(kind);
      micros.put(kind.key, counters.getCpuNanos() / 1000);
      application = application.minus(counters);
    }
    micros.put("user", application.getUserNanos() / 1000);
    micros.put("system", application.getSystemNanos() / 1000);
    micros.put("children", report.childCounters.getCpuNanos() / 1000);
    return micros;
  }
}
