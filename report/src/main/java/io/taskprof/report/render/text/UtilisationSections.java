package io.taskprof.report.render.text;

import static io.taskprof.report.format.ColumnType.CORE_SECONDS;
import static io.taskprof.report.format.ColumnType.FRACTION;
import static io.taskprof.report.format.ColumnType.MB_SECONDS;
import static io.taskprof.report.format.ColumnType.MEGABYTES;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.job.Aggregations.limit;

import io.taskprof.report.analysis.metrics.Bottleneck;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.analysis.usage.ResourceUsage;
import io.taskprof.report.analysis.usage.UsageBreakdown;
import io.taskprof.report.analysis.usage.UsageTimeSeries;
import io.taskprof.report.analysis.usage.WallTimeBreakdown;
import io.taskprof.report.format.ColumnType;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.UtilisationReport;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * Writes the reserved and used resources: in total, by stage, host and container, and over time.
 */
final class UtilisationSections {
  private static final int MAX_ROWS = 10;
  private static final int POINT_COUNT = 8;

  /** A smaller use above the reservation, as a fraction of the reservation, is not mentioned. */
  private static final double MIN_EXCESS_FRACTION = 0.01;

  private static final Schema<MemoryUsage> MEMORY_PARTS =
      Schema.of(MemoryUsage.class)
          .add("live heap", MEGABYTES, memory -> omitBelowOneMb(memory.liveHeapMb))
          .add("committed", MEGABYTES, memory -> omitBelowOneMb(memory.committedHeapMb))
          .add("off-heap", MEGABYTES, memory -> omitBelowOneMb(memory.offHeapMb))
          .add("children", MEGABYTES, memory -> omitBelowOneMb(memory.childrenMb));

  private static final Schema<ContainerUsage> CONTAINER =
      Schema.of(ContainerUsage.class)
          .add("container", TEXT, row -> row.name)
          .add("cores", NUMBER, row -> omitZero(row.allocation.cores))
          .add("used", NUMBER, row -> row.usage.coreSeconds.used / row.seconds)
          .add("memory", MEGABYTES, row -> omitBelowOneMb(row.allocation.memoryMb))
          .add("peak", MEGABYTES, row -> omitBelowOneMb(row.peak.residentMb))
          .add("%", FRACTION, row -> row.peak.residentMb / row.allocation.memoryMb)
          .addAll(row -> row.peak, MEMORY_PARTS);

  private UtilisationSections() {}

  static void write(JobReport report, TextWriter writer) {
    UtilisationReport utilisation = report.getUtilisation();
    writer.writeHeading("Reserved and used resources");
    writeTotals(utilisation.total.usage, writer);
    if (utilisation.containers.size() > 1) {
      writeBreakdown("stage", utilisation.stages, writer);
      writeBreakdown("host", utilisation.hosts, writer);
    }
    writer.writeSection(
        "Containers with the highest memory utilisation (peak of each memory area)",
        CONTAINER.toTable(utilisation.getFullestContainers(MAX_ROWS)));
    writer.writeOmittedCount(utilisation.containers.size(), MAX_ROWS, "container");
    writeTimeSeries(utilisation.createTimeSeries(POINT_COUNT).points, report.startMillis, writer);
    writeBottlenecks(utilisation, writer);
  }

  /** Writes one line for CPU and one for memory. */
  static void writeTotals(CpuMemoryUsage usage, TextWriter writer) {
    ResourceUsage cpu = usage.coreSeconds;
    ResourceUsage memory = usage.mbSeconds;
    writer.writeLine(
        "  CPU     ",
        formatUsage(
            cpu, value -> UnitFormat.formatCoreSeconds(value, Math.max(cpu.used, cpu.reserved))));
    writer.writeLine(
        "  Memory  ",
        formatUsage(
            memory,
            value -> UnitFormat.formatMbSeconds(value, Math.max(memory.used, memory.reserved))));
  }

  private static String formatUsage(ResourceUsage usage, DoubleFunction<String> format) {
    if (usage.reserved == 0) {
      return format.apply(usage.used) + " used; no engine or cgroup reports a reservation";
    }
    String text = format.apply(usage.used - usage.withoutReservation) + " used of ";
    text += format.apply(usage.reserved) + " reserved";
    text += " (" + UnitFormat.formatRoundedPercent(usage.getUsedFraction()) + ")";
    if (usage.aboveReservation >= MIN_EXCESS_FRACTION * usage.reserved) {
      text += ", " + format.apply(usage.aboveReservation) + " of it above the reservation";
    }
    if (usage.withoutReservation > 0) {
      text +=
          "; JVMs without a reservation used " + format.apply(usage.withoutReservation) + " more";
    }
    return text;
  }

  private static void writeBreakdown(String noun, List<UsageBreakdown> rows, TextWriter writer) {
    if (rows.size() > 1) {
      writer.writeSection(
          "Reserved and used resources by " + noun,
          Schema.of(UsageBreakdown.class)
              .add(noun, TEXT, row -> row.name)
              .addAll(row -> row.usage.coreSeconds, createUsageSchema("CPU", CORE_SECONDS))
              .addAll(row -> row.usage.mbSeconds, createUsageSchema("memory", MB_SECONDS))
              .toTable(UtilisationReport.rankByMemory(rows, MAX_ROWS)));
      writer.writeOmittedCount(rows.size(), MAX_ROWS, noun);
    }
  }

  private static Schema<ResourceUsage> createUsageSchema(String resource, ColumnType type) {
    return Schema.of(ResourceUsage.class)
        .add(resource + " reserved", type, row -> omitZero(row.reserved))
        .add("used", type, row -> row.reserved > 0 ? row.used - row.withoutReservation : row.used)
        .add("%", FRACTION, ResourceUsage::getUsedFraction);
  }

  private static void writeTimeSeries(
      List<UsageTimeSeries.Point> points, long startMillis, TextWriter writer) {
    if (points.size() == POINT_COUNT) {
      writer.writeSection(
          "Reserved and used resources over time",
          Schema.of(UsageTimeSeries.Point.class)
              .add("from", NANOS, point -> 1e6 * (point.startMillis - startMillis))
              .add("cores", NUMBER, point -> omitZero(point.reservedCores))
              .add("used", NUMBER, point -> point.usedCores)
              .add("memory", MEGABYTES, point -> omitBelowOneMb(point.reservedMb))
              .add("resident", MEGABYTES, point -> omitBelowOneMb(point.memory.residentMb))
              .addAll(point -> point.memory, MEMORY_PARTS)
              .toTable(points));
    }
  }

  private static void writeBottlenecks(UtilisationReport utilisation, TextWriter writer) {
    List<UsageBreakdown> stages = utilisation.rankStagesByWallTime();
    Schema<WallTimeBreakdown> wallTime =
        Schema.of(WallTimeBreakdown.class)
            .add("bottleneck", TEXT, row -> row.getBottleneck().label)
            .add("attempt time", NANOS, row -> 1e9 * row.getTotalSeconds())
            .add("compute", FRACTION, row -> row.getFraction(Bottleneck.COMPUTE))
            .add("GC", FRACTION, row -> row.getFraction(Bottleneck.MEMORY))
            .add("storage", FRACTION, row -> row.getFraction(Bottleneck.STORAGE))
            .add("network", FRACTION, row -> row.getFraction(Bottleneck.NETWORK))
            .add("other waits", FRACTION, row -> row.getFraction(Bottleneck.WAITING));
    writer.writeSection(
        "Bottleneck of each stage",
        Schema.of(UsageBreakdown.class)
            .add("stage", TEXT, stage -> stage.name)
            .addAll(utilisation::getWallTime, wallTime)
            .toTable(limit(stages, MAX_ROWS)));
    writer.writeOmittedCount(stages.size(), MAX_ROWS, "stage");
  }

  private static double omitZero(double value) {
    return value > 0 ? value : Double.NaN;
  }

  private static double omitBelowOneMb(double megabytes) {
    return megabytes >= 1 ? megabytes : Double.NaN;
  }
}
