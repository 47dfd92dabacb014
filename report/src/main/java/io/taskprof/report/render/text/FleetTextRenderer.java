package io.taskprof.report.render.text;

import static io.taskprof.report.format.ColumnType.CORE_SECONDS;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.FORMATTED;
import static io.taskprof.report.format.ColumnType.FRACTION;
import static io.taskprof.report.format.ColumnType.MB_SECONDS;
import static io.taskprof.report.format.ColumnType.MEGABYTES;
import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.RATIO;
import static io.taskprof.report.format.ColumnType.TEXT;

import io.taskprof.report.format.Schema;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.model.fleet.CapacityLevel;
import io.taskprof.report.model.fleet.ClusterCapacity;
import io.taskprof.report.model.fleet.ContainerPacking;
import io.taskprof.report.model.fleet.FleetReport;
import io.taskprof.report.model.fleet.FleetSchemas;
import io.taskprof.report.model.fleet.JobTrend;
import io.taskprof.report.model.fleet.RecurringHostOutlier;
import io.taskprof.report.model.fleet.UsageGroup;
import io.taskprof.report.model.fleet.UtilisationPercentiles;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Renders a {@link FleetReport} for a terminal. */
public final class FleetTextRenderer {
  private static final int MAX_ROWS = 10;
  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final Schema<ContainerPacking> PACKING =
      Schema.of(ContainerPacking.class)
          .add("container", TEXT, ContainerPacking::formatContainerSize)
          .add("node", TEXT, ContainerPacking::formatNodeSize)
          .add("per node", COUNT, packing -> packing.containersPerNode)
          .add("free cores", COUNT, packing -> packing.strandedCores)
          .add("free memory", MEGABYTES, packing -> packing.strandedMb)
          .add("recommended size", TEXT, packing -> packing.recommendation);

  private static final Schema<UtilisationPercentiles> PERCENTILES =
      Schema.of(UtilisationPercentiles.class)
          .add("", TEXT, row -> row.label)
          .add("min", FRACTION, row -> row.getPercentile(0))
          .add("p10", FRACTION, row -> row.getPercentile(10))
          .add("median", FRACTION, row -> row.getPercentile(50))
          .add("p90", FRACTION, row -> row.getPercentile(90))
          .add("max", FRACTION, row -> row.getPercentile(100));

  private static final Schema<RecurringHostOutlier> OUTLIER =
      Schema.of(RecurringHostOutlier.class)
          .add("host", TEXT, outlier -> outlier.host)
          .add(
              "jobs",
              FORMATTED,
              outlier ->
                  UnitFormat.formatCount(outlier.outlierJobs)
                      + " of "
                      + UnitFormat.formatCount(outlier.comparedJobs))
          .add("CPU for the same work", RATIO, outlier -> outlier.costRatio)
          .add("system fraction", FRACTION, outlier -> outlier.systemFraction)
          .add("baseline", FRACTION, outlier -> outlier.baselineSystemFraction)
          .add("excess CPU", CORE_SECONDS, outlier -> outlier.excessCoreSeconds)
          .add("since", TEXT, outlier -> formatTime(outlier.sinceMillis));

  private static final Schema<JobTrend> TREND =
      Schema.of(JobTrend.class)
          .add("application", TEXT, trend -> trend.name)
          .add("user", TEXT, trend -> trend.user)
          .add("runs", COUNT, trend -> trend.runs.size())
          .add("CPU", RATIO, trend -> trend.cpuRatio)
          .add("input", RATIO, trend -> trend.workRatio)
          .add("CPU per input", RATIO, trend -> trend.cpuPerWorkRatio)
          .add("memory reserved", RATIO, trend -> trend.reservedMemoryRatio)
          .add("bottleneck", TEXT, JobTrend::describeBottleneck);

  private final FleetReport fleet;
  private final TextWriter out = new TextWriter();

  private FleetTextRenderer(FleetReport fleet) {
    this.fleet = fleet;
  }

  public static String render(FleetReport fleet) {
    return new FleetTextRenderer(fleet).writeReport();
  }

  private String writeReport() {
    String period =
        ", from " + formatTime(fleet.startMillis) + " to " + formatTime(fleet.endMillis);
    // The CLI's OutputSignature recognises this output by its first two words.
    out.writeLine("taskprof fleet: ", fleet.getTitle() + period + " UTC");
    out.writeHeading("Profiled containers");
    UtilisationSections.writeTotals(fleet.usage, out);
    if (fleet.capacity != null) {
      writeCapacity(fleet.capacity);
    }
    out.writeSection(
        "Utilisation over hosts, and over time in intervals of "
            + UnitFormat.formatNanos(1e6 * fleet.bucketMillis),
        PERCENTILES.toTable(fleet.percentiles));
    if (fleet.usage.mbSeconds.reserved + fleet.usage.coreSeconds.reserved > 0) {
      writeGroups("application", fleet.applications);
      writeGroups("user", fleet.users);
      writeGroups("queue", fleet.queues);
    }
    writeRanking(
        "Recurring outlier hosts",
        OUTLIER,
        fleet.outliers,
        "host",
        "No host is a recurring outlier (minimum: 3 jobs).");
    writeRanking(
        "Drift of recurring jobs: the latest runs relative to the earliest",
        TREND,
        fleet.trends,
        "application",
        "No recurring job has changed (minimum: 6 runs).");
    if (!fleet.notes.isEmpty()) {
      out.writeHeading("Notes");
      fleet.notes.forEach(note -> out.writeLine("  - ", note));
    }
    return out.toString();
  }

  private void writeCapacity(ClusterCapacity capacity) {
    Schema<CapacityLevel> schema =
        Schema.of(CapacityLevel.class)
            .add(
                "",
                TEXT,
                level -> (level.equals(capacity.stranded) ? "stranded: " : "") + level.label)
            .add("cores", NUMBER, level -> level.cores)
            .add("of offered", FRACTION, level -> level.cores / capacity.offered.cores)
            .add("memory", MEGABYTES, level -> level.memoryMb)
            .add("of offered", FRACTION, level -> level.memoryMb / capacity.offered.memoryMb);
    List<CapacityLevel> levels = new ArrayList<>(capacity.levels);
    levels.add(capacity.stranded);
    String nodes = UnitFormat.formatCount(Math.round(capacity.meanNodeCount), "node");
    out.writeSection(
        "Cluster capacity and usage, on "
            + nodes
            + " ("
            + Math.round(capacity.meanFullNodeCount)
            + " full)",
        schema.toTable(levels));
    out.writeSection(
        "Stranded capacity on a node filled with one size of container",
        PACKING.toTable(capacity.packings));
  }

  private void writeGroups(String noun, List<UsageGroup> groups) {
    double totalIdle = fleet.usage.mbSeconds.getIdle();
    Schema<UsageGroup> schema =
        Schema.of(UsageGroup.class)
            .add(noun, TEXT, group -> group.name)
            .add("jobs", COUNT, group -> group.jobCount)
            .add("idle memory", MB_SECONDS, group -> group.usage.mbSeconds.getIdle())
            .add("of total", FRACTION, group -> group.usage.mbSeconds.getIdle() / totalIdle)
            .add("memory used", FRACTION, group -> group.usage.mbSeconds.getUsedFraction())
            .add("idle CPU", CORE_SECONDS, group -> group.usage.coreSeconds.getIdle())
            .add("CPU used", FRACTION, group -> group.usage.coreSeconds.getUsedFraction())
            .add("bottleneck", TEXT, group -> FleetSchemas.getBottleneckLabel(group.wallTime));
    writeRanking("Idle resources by " + noun, schema, groups, noun, "");
  }

  /**
   * Writes the first {@link #MAX_ROWS} of {@code rows}, or {@code emptyMessage} if there are none.
   */
  private <T> void writeRanking(
      String title, Schema<T> schema, List<T> rows, String noun, String emptyMessage) {
    if (rows.isEmpty()) {
      out.writeHeading(title);
      out.writeLine("  ", emptyMessage);
    } else {
      out.writeSection(title, schema.toTable(Aggregations.limit(rows, MAX_ROWS)));
      out.writeOmittedCount(rows.size(), MAX_ROWS, noun);
    }
  }

  private static String formatTime(long epochMillis) {
    return TIME_FORMAT.format(Instant.ofEpochMilli(epochMillis));
  }
}
