package io.taskprof.report.render.text;

import static io.taskprof.profile.Counter.INVOLUNTARY_SWITCHES;
import static io.taskprof.profile.Counter.MAJOR_FAULTS;
import static io.taskprof.profile.Counter.MINOR_FAULTS;
import static io.taskprof.profile.Counter.READ_CALLS;
import static io.taskprof.profile.Counter.RUN_QUEUE_NANOS;
import static io.taskprof.profile.Counter.VOLUNTARY_SWITCHES;
import static io.taskprof.profile.Counter.WRITE_CALLS;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatPercent;
import static io.taskprof.report.job.Aggregations.limit;
import static io.taskprof.report.model.SummaryMessages.formatAmount;
import static io.taskprof.report.model.SummaryMessages.getMetricName;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.TextTable;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.JobSchemas;
import io.taskprof.report.stacks.StackKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the CPU time by thread group and by thread, and the task threads' off-CPU time. */
final class UsageSections {
  private static final int MAX_THREADS = 10;

  private static final Schema<ThreadUsage> THREAD =
      Schema.of(ThreadUsage.class)
          .add("thread", TEXT, thread -> thread.name)
          .addAll(JobSchemas.THREAD.select("group", "count", "user", "system"))
          .addAll(thread -> thread.counters, TextSchemas.RUN_QUEUE)
          .add("switches", COUNT, thread -> sum(thread, VOLUNTARY_SWITCHES, INVOLUNTARY_SWITCHES))
          .add("faults", COUNT, thread -> sum(thread, MINOR_FAULTS, MAJOR_FAULTS))
          .add("I/O calls", COUNT, thread -> sum(thread, READ_CALLS, WRITE_CALLS));

  private UsageSections() {}

  static void write(JobReport report, TextWriter writer) {
    if (report.processCounters.has(Counter.USER_NANOS)) {
      writer.writeSection("CPU by thread group", createThreadGroupTable(report));
    }
    writeWaits(report, writer);
    List<ThreadUsage> threads = new ArrayList<>(limit(report.getThreads(), MAX_THREADS));
    threads.removeIf(thread -> thread.counters.getCpuNanos() <= 0);
    writer.writeSection("Threads with the most CPU time", THREAD.toTable(threads));
  }

  private static TextTable createThreadGroupTable(JobReport report) {
    TextTable table = new TextTable("<group", "CPU", "%", "user", "system", "run queue", "<");
    Counters total = report.processCounters;
    for (ThreadKind kind : ThreadKind.values()) {
      Counters counters = report.getThreadCounters(kind);
      if (counters.getCpuNanos() > 0) {
        addGroup(table, kind.key, counters, total, describeGroup(kind));
      }
    }
    Counters totalCpu = Counters.ofCpu(total.getUserNanos(), total.getSystemNanos());
    Counters remainder = report.getRemainderCpu();
    addGroup(
        table, "remainder", remainder, total, "threads that started and ended between snapshots");
    addGroup(table, "total", totalCpu, total, "all threads of the profiled processes");
    Counters children = report.childCounters;
    if (children.getCpuNanos() > 0) {
      Counters childCpu = Counters.ofCpu(children.getUserNanos(), children.getSystemNanos());
      addGroup(table, "children", childCpu, null, "child processes, not included in the total");
    }
    return table;
  }

  /** {@code total} is null for a group that is not part of the total. */
  private static void addGroup(
      TextTable table, String name, Counters group, @Nullable Counters total, String description) {
    table.addRow(
        name,
        formatNanos(group.getCpuNanos()),
        total == null ? "" : formatPercent(group.getCpuNanos(), total.getCpuNanos()),
        formatNanos(group.getUserNanos()),
        formatNanos(group.getSystemNanos()),
        group.has(RUN_QUEUE_NANOS) ? formatNanos(group.get(RUN_QUEUE_NANOS)) : "",
        description);
  }

  private static String describeGroup(ThreadKind kind) {
    switch (kind) {
      case TASK:
        return "threads that run attempts";
      case HELPER:
        return "spill, fetch and merge threads";
      case GC:
        return "garbage collection";
      case JIT:
        return "compilation";
      case PROFILER:
        return "taskprof and JFR";
      default:
        return "other threads of the engine and the JVM";
    }
  }

  private static void writeWaits(JobReport report, TextWriter writer) {
    long totalMicros = report.stacks.getStacks(StackKind.WAIT).getTotal();
    TextTable table = new TextTable("<waiting for", "time", "%");
    report
        .stacks
        .getWaitMicros()
        .forEach((metric, micros) ->
            table.addRow(
                getMetricName(metric),
                formatAmount(metric, micros),
                formatPercent(micros, totalMicros)));
    writer.writeSection("Wait time of task threads", table);
    if (!table.isEmpty()) {
      String wall = formatNanos(report.attemptTotals.wallNanos);
      String cpu = formatNanos(report.attemptTotals.counters.getCpuNanos());
      String caveat =
          report.coverage.jvmsWithSamples < report.jvms.size()
              ? " I/O, lock and park times cover only the JVMs that sampled stacks."
              : "";
      writer.writeLine(
          "  ", "Attempts took " + wall + " of wall time and " + cpu + " of CPU." + caveat);
    }
  }

  private static @Nullable Long sum(ThreadUsage thread, Counter first, Counter second) {
    Counters counters = thread.counters;
    return counters.has(first) ? counters.get(first) + counters.get(second) : null;
  }
}
