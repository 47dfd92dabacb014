package io.taskprof.report.hprof;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Profile;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.StackQuery;
import java.util.List;

/** Writes hprof's table sections, in hprof's order. */
final class HprofSectionWriter {
  private final Job job;
  private final Profile profile;
  private final HprofFormatOptions options;
  private final HprofTraceTable traces;
  private final String date;
  private final StringBuilder out = new StringBuilder();

  HprofSectionWriter(Job job, Profile profile, HprofTraceTable traces) {
    this.job = job;
    this.profile = profile;
    this.options = new HprofFormatOptions(profile);
    this.traces = traces;
    this.date = HprofFormat.formatDate(profile.getLastSnapshot().timeMillis);
  }

  CharSequence render() {
    if (options.hasMonitors) {
      writeMonitorTime();
    }
    if (options.hasSites) {
      writeSites();
    }
    writeCpuSamples();
    if (options.timesMethods()) {
      writeCpuTime();
    }
    return out;
  }

  private void writeMonitorTime() {
    HprofTable table = new HprofTable(options);
    job.visitStacks(StackQuery.of(StackMetric.LOCK_WAIT), table);
    writeSection(
        "MONITOR TIME", (table.getTotal() + 500) / 1000 + " ms", table, "monitor", " (Java)");
  }

  private void writeSites() {
    HprofTable table = new HprofTable(options);
    for (AllocationSite site : profile.allocationSites) {
      HprofRow row = table.getObjectRow("", site.stack);
      row.amount += site.liveBytes;
      row.count += site.liveObjects;
      row.allocatedBytes += site.allocatedBytes;
      row.allocatedObjects += site.allocatedObjects;
    }
    out.append("SITES BEGIN (ordered by live bytes) ").append(date).append('\n');
    out.append("          percent          live          alloc'ed  stack class\n");
    out.append(" rank   self  accum     bytes objs     bytes  objs trace name\n");
    long total = table.getTotal();
    long accumulated = 0;
    int rank = 0;
    for (HprofRow row : table.getRankedRows()) {
      accumulated += row.amount;
      HprofFormat.appendColumn(out, ++rank, 5);
      HprofFormat.appendPercent(out, row.amount, total);
      HprofFormat.appendPercent(out, accumulated, total);
      HprofFormat.appendColumn(out, row.amount, 9);
      HprofFormat.appendColumn(out, row.count, 4);
      HprofFormat.appendColumn(out, row.allocatedBytes, 9);
      HprofFormat.appendColumn(out, row.allocatedObjects, 5);
      HprofFormat.appendColumn(out, traces.getTraceId(row), 5);
      out.append(HprofFormat.toField(row.name)).append('\n');
    }
    out.append("SITES END\n");
  }

  private void writeCpuSamples() {
    HprofTable table = new HprofTable(options);
    job.visitStacks(StackQuery.cpu(), table);
    table.convertToUnits(options.intervalMicros);
    writeSection("CPU SAMPLES", Long.toString(table.getTotal()), table, "method", "");
  }

  private void writeCpuTime() {
    HprofTable table = new HprofTable(options);
    for (MethodTiming timing : profile.methodTimings) {
      HprofRow row = table.getMethodRow("", CallStack.of(timing.method));
      row.amount += timing.selfNanos;
      row.count += timing.calls;
    }
    if (options.cpu.equals("old")) {
      writeOldFormatTable(table.getRankedRows());
    } else {
      writeSection(
          "CPU TIME (ms)", Long.toString(roundToMillis(table.getTotal())), table, "method", "");
    }
  }

  private void writeOldFormatTable(List<HprofRow> rows) {
    out.append("count callee caller time\n");
    for (HprofRow row : rows) {
      out.append(row.count).append(' ').append(HprofFormat.toField(row.name));
      out.append(" <unknown caller> ").append(roundToMillis(row.amount)).append('\n');
    }
  }

  /**
   * Unlike hprof, writes the column headings even if there is no row, because gprof2dot requires
   * them.
   */
  private void writeSection(
      String title, String formattedTotal, HprofTable table, String column, String suffix) {
    out.append(title).append(" BEGIN (total = ").append(formattedTotal).append(") ").append(date);
    out.append("\nrank   self  accum   count trace ").append(column).append('\n');
    long total = table.getTotal();
    long accumulated = 0;
    int rank = 0;
    for (HprofRow row : table.getRankedRows()) {
      accumulated += row.amount;
      HprofFormat.appendColumn(out, ++rank, 4);
      HprofFormat.appendPercent(out, row.amount, total);
      HprofFormat.appendPercent(out, accumulated, total);
      HprofFormat.appendColumn(out, row.count, 7);
      HprofFormat.appendColumn(out, traces.getTraceId(row), 5);
      out.append(HprofFormat.toField(row.name)).append(suffix).append('\n');
    }
    out.append(title).append(" END\n");
  }

  private static long roundToMillis(long nanos) {
    return (nanos + 500_000) / 1_000_000;
  }
}
