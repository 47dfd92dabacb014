package io.taskprof.report.model;

import static io.taskprof.report.format.ColumnType.CORE_SECONDS;
import static io.taskprof.report.format.ColumnType.FRACTION;
import static io.taskprof.report.format.ColumnType.MB_SECONDS;
import static io.taskprof.report.format.ColumnType.MEGABYTES;
import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;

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
import io.taskprof.report.format.Table;

/** The tables of reserved and used resources. docs/utilisation.md lists the keys. */
public final class UtilisationSchemas {
  private static final int MAX_POINTS_PER_HOST = 12;

  public static final Schema<CpuMemoryUsage> USAGE =
      Schema.of(CpuMemoryUsage.class)
          .addAll(usage -> usage.coreSeconds, createResourceUsage("CoreSeconds", CORE_SECONDS))
          .add("coreShare", FRACTION, usage -> usage.coreSeconds.getUsedFraction())
          .addAll(usage -> usage.mbSeconds, createResourceUsage("MemoryMbSeconds", MB_SECONDS))
          .add("memoryShare", FRACTION, usage -> usage.mbSeconds.getUsedFraction());

  /** The bottleneck, and the seconds of each kind. All are absent if the total is 0. */
  public static final Schema<WallTimeBreakdown> WALL_TIME = createWallTime();

  private static final Schema<MemoryUsage> MEMORY =
      Schema.of(MemoryUsage.class)
          .add("residentMb", MEGABYTES, memory -> Math.round(memory.residentMb))
          .add("liveHeapMb", MEGABYTES, memory -> Math.round(memory.liveHeapMb))
          .add("committedHeapMb", MEGABYTES, memory -> Math.round(memory.committedHeapMb))
          .add("offHeapMb", MEGABYTES, memory -> Math.round(memory.offHeapMb))
          .add("childrenMb", MEGABYTES, memory -> Math.round(memory.childrenMb));

  public static final Schema<UsageBreakdown> BREAKDOWN =
      Schema.of(UsageBreakdown.class)
          .addAll(breakdown -> breakdown.usage, USAGE)
          .addObject("peak", breakdown -> breakdown.peak, MEMORY);

  public static final Schema<ContainerUsage> CONTAINER =
      Schema.of(ContainerUsage.class)
          .add("id", TEXT, container -> container.name)
          .add("jvm", TEXT, container -> container.jvm.id)
          .add("host", TEXT, container -> container.jvm.host)
          .add("seconds", NUMBER, container -> container.seconds)
          .add("reservedCores", NUMBER, container -> container.allocation.cores)
          .add("reservedMemoryMb", MEGABYTES, container -> container.allocation.memoryMb)
          .addAll(container -> container.usage, USAGE)
          .addObject("peak", container -> container.peak, MEMORY);

  public static final Schema<UsageTimeSeries> TIME_SERIES =
      Schema.of(UsageTimeSeries.class)
          .add("stepMillis", VALUE, series -> series.stepMillis)
          .addTable(
              "timeline",
              series -> series.points,
              Schema.of(UsageTimeSeries.Point.class)
                  .add("startMillis", VALUE, point -> point.startMillis)
                  .add("reservedCores", NUMBER, point -> point.reservedCores)
                  .add("usedCores", NUMBER, point -> point.usedCores)
                  .add("reservedMb", MEGABYTES, point -> Math.round(point.reservedMb))
                  .addAll(point -> point.memory, MEMORY));

  /** The {@code utilisation} object of the JSON report. */
  public static final Schema<UtilisationReport> UTILISATION =
      Schema.of(UtilisationReport.class)
          .addAll(report -> report.total, BREAKDOWN)
          .add("stages", VALUE, report -> createStageSchema(report).toTable(report.stages))
          .add("hosts", VALUE, UtilisationSchemas::createHostTable)
          .addTable("containers", report -> report.containers, CONTAINER)
          .addAll(report -> report.timeSeries, TIME_SERIES);

  private UtilisationSchemas() {}

  /** Returns the columns of {@code report.stages}. */
  public static Schema<UsageBreakdown> createStageSchema(UtilisationReport report) {
    return Schema.of(UsageBreakdown.class)
        .add("id", TEXT, stage -> stage.name)
        .addAll(BREAKDOWN)
        .addAll(report::getWallTime, WALL_TIME);
  }

  private static Table<UsageBreakdown> createHostTable(UtilisationReport report) {
    return Schema.of(UsageBreakdown.class)
        .add("name", TEXT, host -> host.name)
        .addAll(BREAKDOWN)
        .addAll(host -> report.createHostTimeSeries(host.name, MAX_POINTS_PER_HOST), TIME_SERIES)
        .toTable(report.hosts);
  }

  private static Schema<ResourceUsage> createResourceUsage(String unit, ColumnType type) {
    return Schema.of(ResourceUsage.class)
        .add("reserved" + unit, type, usage -> usage.reserved)
        .add("used" + unit, type, usage -> usage.used)
        .add("aboveReservation" + unit, type, usage -> usage.aboveReservation)
        .add("withoutReservation" + unit, type, usage -> usage.withoutReservation);
  }

  private static Schema<WallTimeBreakdown> createWallTime() {
    Schema<WallTimeBreakdown> schema =
        Schema.of(WallTimeBreakdown.class)
            .add("character", VALUE, wallTime -> wallTime.getBottleneck().key);
    for (Bottleneck kind : Bottleneck.values()) {
      schema = schema.add(kind.key + "Seconds", NUMBER, wallTime -> wallTime.getSeconds(kind));
    }
    return schema.onlyIf(wallTime -> wallTime.getTotalSeconds() > 0);
  }
}
