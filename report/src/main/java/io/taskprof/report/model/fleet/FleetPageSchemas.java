package io.taskprof.report.model.fleet;

import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.job.Aggregations.limit;
import static java.util.stream.Collectors.toList;

import io.taskprof.report.format.Schema;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.Aggregations;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The data of fleet.js: the columns of {@link FleetSchemas}, limited in size and with labels. */
public final class FleetPageSchemas {
  private static final int MAX_ROWS = 5_000;
  private static final int MAX_TRENDS = 200;
  private static final int MAX_RUNS = 200;

  private static final Schema<UsageGroup> GROUP =
      FleetSchemas.GROUP
          .select("name", "jobs")
          .addAll(group -> group.usage, FleetSchemas.USAGE_SUMMARY)
          .add("bottleneck", TEXT, group -> FleetSchemas.getBottleneckLabel(group.wallTime));

  private static final Schema<FleetJob> JOB =
      FleetSchemas.JOB
          .select("id", "name", "user", "queue")
          .addAll(job -> job.usage, FleetSchemas.USAGE_SUMMARY)
          .add("bottleneck", TEXT, job -> FleetSchemas.getBottleneckLabel(job.wallTime));

  private static final Schema<JobTrend> TREND =
      FleetSchemas.TREND
          .add("bottleneck", TEXT, JobTrend::describeBottleneck)
          .add("coreSecondsByRun", VALUE, trend -> downsampleCoreSeconds(trend.runs));

  private static final Schema<CapacityLevel> LEVEL =
      FleetSchemas.LEVEL.add("label", TEXT, level -> level.label);

  private static final Schema<ClusterCapacity> CAPACITY =
      Schema.of(ClusterCapacity.class)
          .add("nodes", NUMBER, capacity -> capacity.meanNodeCount)
          .add("fullNodes", NUMBER, capacity -> capacity.meanFullNodeCount)
          .addObject("offered", capacity -> capacity.offered, LEVEL)
          .addObject("stranded", capacity -> capacity.stranded, LEVEL)
          .addTable("levels", capacity -> capacity.levels, LEVEL)
          .addTable(
              "packings",
              capacity -> capacity.packings,
              FleetSchemas.PACKING
                  .add("containerSize", TEXT, ContainerPacking::formatContainerSize)
                  .add("nodeSize", TEXT, ContainerPacking::formatNodeSize));

  public static final Schema<FleetReport> PAGE =
      FleetSchemas.DOCUMENT
          .select("startMillis", "endMillis", "stepMillis", "timeline", "outlierHosts")
          .add("title", VALUE, FleetReport::getTitle)
          .add("notes", VALUE, FleetPageSchemas::getNotes)
          .addObject("total", fleet -> fleet.usage, FleetSchemas.USAGE_SUMMARY)
          .add(
              "capacity",
              VALUE,
              fleet -> fleet.capacity == null ? null : CAPACITY.toRow(fleet.capacity))
          .addTable(
              "percentiles",
              fleet -> fleet.percentiles,
              FleetSchemas.PERCENTILES.add("label", TEXT, row -> row.label))
          .addTable("applications", fleet -> limit(fleet.applications, MAX_ROWS), GROUP)
          .addTable("users", fleet -> limit(fleet.users, MAX_ROWS), GROUP)
          .addTable("queues", fleet -> limit(fleet.queues, MAX_ROWS), GROUP)
          .addTable("hosts", fleet -> limit(fleet.hosts, MAX_ROWS), GROUP)
          .addTable(
              "jobs",
              fleet ->
                  Aggregations.selectLargest(
                      fleet.jobs, job -> job.usage.mbSeconds.getIdle(), MAX_ROWS),
              JOB)
          .addTable("trends", fleet -> limit(fleet.trends, MAX_TRENDS), TREND);

  private FleetPageSchemas() {}

  private static List<String> getNotes(FleetReport fleet) {
    List<String> notes = new ArrayList<>(fleet.notes);
    if (fleet.jobs.size() > MAX_ROWS) {
      notes.add(
          "Each table is limited to the "
              + UnitFormat.formatCount(MAX_ROWS)
              + " rows with the most idle memory. JSON and CSV have all rows.");
    }
    return notes;
  }

  /** Returns the used core-seconds of at most {@link #MAX_RUNS} evenly spaced {@code runs}. */
  private static List<Double> downsampleCoreSeconds(List<FleetJob> runs) {
    int count = Math.min(MAX_RUNS, runs.size());
    return IntStream.range(0, count)
        .mapToObj(i -> runs.get((int) ((long) i * runs.size() / count)).usage.coreSeconds.used)
        .collect(toList());
  }
}
