package io.taskprof.report.render.text;

import static io.taskprof.report.format.ColumnType.BYTES;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.job.Aggregations.limit;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.MethodTiming;
import io.taskprof.report.format.Schema;
import io.taskprof.report.model.DurationSummary;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.StackSchemas;
import java.util.Map;

/** Writes the distributions, the instrumented methods' timings and the allocation sites. */
final class TimingSections {
  private static final int MAX_ROWS = 15;

  private static final Schema<Map.Entry<String, DurationSummary>> DISTRIBUTION =
      Schema.<Map.Entry<String, DurationSummary>>empty()
          .add("duration of", TEXT, row -> getDistributionName(row.getKey()))
          .add("count", COUNT, row -> row.getValue().count)
          .add("median", NANOS, row -> row.getValue().p50Nanos)
          .add("90%", NANOS, row -> row.getValue().p90Nanos)
          .add("99%", NANOS, row -> row.getValue().p99Nanos)
          .add("max", NANOS, row -> row.getValue().maxNanos);

  private static final Schema<MethodTiming> METHOD =
      StackSchemas.METHOD_TIMING
          .select("calls", "self", "total")
          .add("median", NANOS, timing -> DurationSummary.ofTimedCalls(timing).p50Nanos)
          .add("99%", NANOS, timing -> DurationSummary.ofTimedCalls(timing).p99Nanos)
          .add("method", TEXT, timing -> timing.method);

  private static final Schema<AllocationSite> SITE =
      Schema.of(AllocationSite.class)
          .add("live", BYTES, site -> site.liveBytes)
          .add("objects", COUNT, site -> site.liveObjects)
          .add("allocated", BYTES, site -> site.allocatedBytes)
          .add("objects", COUNT, site -> site.allocatedObjects)
          .add("class", TEXT, site -> site.stack.frame)
          .add("allocated in", TEXT, site -> site.stack.getCaller().frame);

  private TimingSections() {}

  static void write(JobReport report, TextWriter writer) {
    writer.writeSection(
        "Distributions", DISTRIBUTION.toTable(report.getDistributions().entrySet()));
    writer.writeSection(
        "Method timings", METHOD.toTable(limit(report.getMethodTimings(), MAX_ROWS)));
    writer.writeOmittedCount(report.getMethodTimings().size(), MAX_ROWS, "method");
    writer.writeSection(
        "Allocation sites (estimates, summed over JVMs)",
        SITE.toTable(limit(report.getAllocationSites(), MAX_ROWS)));
  }

  private static String getDistributionName(String key) {
    switch (key) {
      case EncodedHistogram.GC_PAUSE:
        return "GC pause";
      case EncodedHistogram.FILE_IO:
        return "slow file I/O";
      case EncodedHistogram.SOCKET_IO:
        return "slow socket I/O";
      default:
        return key;
    }
  }
}
