package io.taskprof.report.model.fleet;

import static io.taskprof.report.format.ColumnType.CORE_SECONDS;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.FRACTION;
import static io.taskprof.report.format.ColumnType.MB_SECONDS;
import static io.taskprof.report.format.ColumnType.MEGABYTES;
import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.RATIO;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;

import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.analysis.usage.WallTimeBreakdown;
import io.taskprof.report.format.Schema;
import io.taskprof.report.model.UtilisationSchemas;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The members of a fleet report in JSON, which docs/fleet.md documents. CSV and the page's data
 * reuse them.
 */
public final class FleetSchemas {
  /** Adding a member does not change the version. */
  private static final int VERSION = 1;

  private static final Schema<CpuMemoryUsage> USAGE =
      UtilisationSchemas.USAGE
          .add("idleCoreSeconds", CORE_SECONDS, usage -> usage.coreSeconds.getIdle())
          .add("idleMemoryMbSeconds", MB_SECONDS, usage -> usage.mbSeconds.getIdle());

  /** The usage columns of CSV and of the page. */
  public static final Schema<CpuMemoryUsage> USAGE_SUMMARY =
      USAGE.select(
          "reservedCoreSeconds",
          "usedCoreSeconds",
          "idleCoreSeconds",
          "coreShare",
          "reservedMemoryMbSeconds",
          "usedMemoryMbSeconds",
          "idleMemoryMbSeconds",
          "memoryShare");

  public static final Schema<UsageGroup> GROUP =
      Schema.of(UsageGroup.class)
          .add("name", TEXT, group -> group.name)
          .add("jobs", COUNT, group -> group.jobCount)
          .addAll(group -> group.usage, USAGE)
          .addAll(group -> group.wallTime, UtilisationSchemas.WALL_TIME);

  public static final Schema<FleetJob> JOB =
      Schema.of(FleetJob.class)
          .add("id", TEXT, job -> job.id)
          .add("name", TEXT, job -> job.name)
          .add("user", TEXT, job -> job.user)
          .add("queue", TEXT, job -> job.queue)
          .add("startMillis", COUNT, job -> job.startMillis)
          .add("endMillis", COUNT, job -> job.endMillis)
          .add("containers", COUNT, job -> job.containers.size())
          .add("missingAttempts", COUNT, job -> job.missingAttempts)
          .addAll(job -> job.usage, USAGE)
          .addAll(job -> job.wallTime, UtilisationSchemas.WALL_TIME);

  static final Schema<CapacityLevel> LEVEL =
      Schema.of(CapacityLevel.class)
          .add("cores", NUMBER, level -> level.cores)
          .add("memoryMb", MEGABYTES, level -> level.memoryMb);

  static final Schema<ContainerPacking> PACKING =
      Schema.of(ContainerPacking.class)
          .add("cores", NUMBER, packing -> packing.cores)
          .add("memoryMb", MEGABYTES, packing -> packing.memoryMb)
          .add("containers", COUNT, packing -> packing.containerCount)
          .add("peakMb", MEGABYTES, packing -> packing.peakMb)
          .add("nodeCores", NUMBER, packing -> packing.nodeCores)
          .add("nodeMemoryMb", MEGABYTES, packing -> packing.nodeMemoryMb)
          .add("nodes", COUNT, packing -> packing.nodeCount)
          .add("perNode", COUNT, packing -> packing.containersPerNode)
          .add("strandedCores", NUMBER, packing -> packing.strandedCores)
          .add("strandedMemoryMb", MEGABYTES, packing -> packing.strandedMb)
          .add("fittingMemoryMb", MEGABYTES, packing -> packing.proportionalMb)
          .add("advice", TEXT, packing -> packing.recommendation);

  static final Schema<UtilisationPercentiles> PERCENTILES =
      Schema.of(UtilisationPercentiles.class)
          .add("p0", FRACTION, row -> row.getPercentile(0))
          .add("p10", FRACTION, row -> row.getPercentile(10))
          .add("p50", FRACTION, row -> row.getPercentile(50))
          .add("p90", FRACTION, row -> row.getPercentile(90))
          .add("p100", FRACTION, row -> row.getPercentile(100));

  static final Schema<JobTrend> TREND =
      Schema.of(JobTrend.class)
          .add("name", TEXT, trend -> trend.name)
          .add("user", TEXT, trend -> trend.user)
          .add("runs", COUNT, trend -> trend.runs.size())
          .add("cpuRatio", RATIO, trend -> trend.cpuRatio)
          .add("workRatio", RATIO, trend -> trend.workRatio)
          .add("cpuPerWorkRatio", RATIO, trend -> trend.cpuPerWorkRatio)
          .add("reservedMemoryRatio", RATIO, trend -> trend.reservedMemoryRatio)
          .add("characterBefore", VALUE, trend -> trend.bottleneckBefore.key)
          .add("characterAfter", VALUE, trend -> trend.bottleneckAfter.key);

  private static final Schema<RecurringHostOutlier> OUTLIER =
      Schema.of(RecurringHostOutlier.class)
          .add("host", TEXT, outlier -> outlier.host)
          .add("jobs", COUNT, outlier -> outlier.outlierJobs)
          .add("comparedJobs", COUNT, outlier -> outlier.comparedJobs)
          .add("costRatio", RATIO, outlier -> outlier.costRatio)
          .add("excessCoreSeconds", CORE_SECONDS, outlier -> outlier.excessCoreSeconds)
          .add("systemShare", FRACTION, outlier -> outlier.systemFraction)
          .add("usualSystemShare", FRACTION, outlier -> outlier.baselineSystemFraction)
          .add("sinceMillis", COUNT, outlier -> outlier.sinceMillis);

  private static final Schema<FleetReport.Bucket> BUCKET =
      Schema.of(FleetReport.Bucket.class)
          .add("startMillis", COUNT, bucket -> bucket.startMillis)
          .addAll(bucket -> bucket.usage, UtilisationSchemas.USAGE);

  private static final Schema<ClusterCapacity> STRANDED =
      Schema.of(ClusterCapacity.class)
          .add("fullNodes", NUMBER, capacity -> capacity.meanFullNodeCount)
          .addAll(capacity -> capacity.stranded, LEVEL)
          .addTable("shapes", capacity -> capacity.packings, PACKING);

  public static final Schema<FleetReport> DOCUMENT =
      Schema.of(FleetReport.class)
          .add("version", COUNT, fleet -> VERSION)
          .add("startMillis", COUNT, fleet -> fleet.startMillis)
          .add("endMillis", COUNT, fleet -> fleet.endMillis)
          .add("containers", COUNT, fleet -> fleet.containerCount)
          .add("notes", VALUE, fleet -> fleet.notes)
          .addObject("utilisation", fleet -> fleet.usage, UtilisationSchemas.USAGE)
          .add("funnel", VALUE, fleet -> fleet.capacity == null ? null : toMembers(fleet.capacity))
          .add(
              "stranded",
              VALUE,
              fleet -> fleet.capacity == null ? null : STRANDED.toRow(fleet.capacity))
          .add("distribution", VALUE, fleet -> toMembers(fleet.percentiles))
          .addTable("outlierHosts", fleet -> fleet.outliers, OUTLIER)
          .addTable("drifts", fleet -> fleet.trends, TREND)
          .addTable("applications", fleet -> fleet.applications, GROUP)
          .addTable("users", fleet -> fleet.users, GROUP)
          .addTable("queues", fleet -> fleet.queues, GROUP)
          .addTable("hosts", fleet -> fleet.hosts, GROUP)
          .add("stepMillis", COUNT, fleet -> fleet.bucketMillis)
          .addTable("timeline", fleet -> fleet.timeline, BUCKET)
          .addTable("jobs", fleet -> fleet.jobs, JOB);

  private FleetSchemas() {}

  /** Returns the label of the bottleneck, or the empty string if there is no wall time. */
  public static String getBottleneckLabel(WallTimeBreakdown wallTime) {
    return wallTime.getTotalSeconds() > 0 ? wallTime.getBottleneck().label : "";
  }

  private static Map<String, Object> toMembers(ClusterCapacity capacity) {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("nodes", capacity.meanNodeCount);
    capacity.levels.forEach(level -> members.put(level.key, LEVEL.toRow(level)));
    return members;
  }

  private static Map<String, Object> toMembers(List<UtilisationPercentiles> percentiles) {
    Map<String, Object> members = new LinkedHashMap<>();
    percentiles.forEach(row -> members.put(row.key, PERCENTILES.toRow(row)));
    return members;
  }
}
