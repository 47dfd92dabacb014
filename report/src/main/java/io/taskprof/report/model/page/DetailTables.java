package io.taskprof.report.model.page;

import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.job.Aggregations.getPercentile;
import static io.taskprof.report.model.UtilisationSchemas.BREAKDOWN;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.analysis.usage.UsageBreakdown;
import io.taskprof.report.format.Row;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.Table;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.job.Host;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.JobSchemas;
import io.taskprof.report.model.StackSchemas;
import io.taskprof.report.model.StageData;
import io.taskprof.report.model.UtilisationReport;
import io.taskprof.report.model.UtilisationSchemas;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * The page's tables of threads, distributions, method timings, allocation sites and utilisation.
 */
final class DetailTables {
  /** The percentiles that a distribution's {@code values} hold. */
  static final List<Double> PERCENTILES =
      DoubleStream.concat(IntStream.range(0, 100).asDoubleStream(), DoubleStream.of(99.9, 100))
          .boxed()
          .collect(toList());

  private static final int MAX_THREADS = 3_000;
  private static final int MAX_METHODS = 1_000;
  private static final int MAX_SITES = 500;
  private static final int MAX_SITE_FRAMES = 4;
  private static final int MAX_UTILISATION_ROWS = 500;

  private final JobReport report;
  private final RowSelection selection;

  /** The wall times of a stage's attempts, or a named distribution of the job, in microseconds. */
  private static final class Distribution {
    final String stageId;
    final String name;
    final long count;
    final long mean;
    final long[] values;

    Distribution(String stageId, String name, Histogram micros) {
      this.stageId = stageId;
      this.name = name;
      this.count = micros.getTotalCount();
      this.mean = Math.round(micros.getMean());
      this.values = PERCENTILES.stream().mapToLong(rank -> getPercentile(micros, rank)).toArray();
    }
  }

  DetailTables(JobReport report, RowSelection selection) {
    this.report = report;
    this.selection = selection;
  }

  /** Returns a row for the threads of one host whose names differ only in numbers. */
  Table<?> createThreads() {
    List<Map.Entry<String, ThreadUsage>> threads = new ArrayList<>();
    for (Host host : report.hosts) {
      Aggregations.mergeThreads(host.jvms)
          .forEach(thread -> threads.add(new SimpleImmutableEntry<>(host.name, thread)));
    }
    return Schema.<Map.Entry<String, ThreadUsage>>empty()
        .add("host", TEXT, Map.Entry::getKey)
        .addAll(Map.Entry::getValue, JobSchemas.THREAD)
        .toTable(
            selection.selectFirst(
                "thread groups",
                threads,
                comparingLong(row -> -row.getValue().counters.getCpuNanos()),
                MAX_THREADS));
  }

  Table<?> createDistributions() {
    List<Distribution> rows = new ArrayList<>();
    for (StageData data : selection.stages) {
      rows.add(new Distribution(data.stage.id, "", data.totals.createWallTimeHistogram()));
    }
    report
        .getJob()
        .mergeHistograms()
        .forEach((key, micros) -> rows.add(new Distribution("", key, micros)));
    rows.removeIf(row -> row.count == 0);
    return Schema.of(Distribution.class)
        .add("stage", TEXT, row -> row.stageId)
        .add("name", TEXT, row -> row.name)
        .add("count", COUNT, row -> row.count)
        .add("mean", VALUE, row -> row.mean)
        .add("values", VALUE, row -> row.values)
        .toTable(rows);
  }

  Table<MethodTiming> createMethodTimings() {
    return StackSchemas.METHOD_TIMING.toTable(
        selection.selectFirst(
            "timed methods",
            report.getMethodTimings(),
            comparingLong(timing -> -timing.selfNanos),
            MAX_METHODS));
  }

  Table<AllocationSite> createAllocationSites() {
    return StackSchemas.ALLOCATION_SITE
        .select("liveBytes", "liveObjects", "allocatedBytes", "allocatedObjects")
        .add("frames", VALUE, site -> PageSchemas.formatFrames(site.stack, MAX_SITE_FRAMES))
        .toTable(
            selection.selectFirst(
                "allocation sites",
                report.getAllocationSites(),
                comparingLong(site -> -site.liveBytes),
                MAX_SITES));
  }

  /** Returns the JSON report's {@code utilisation}, with fewer rows and no per-host time series. */
  Row<UtilisationReport> createUtilisation() {
    UtilisationReport utilisation = report.getUtilisation();
    List<UsageBreakdown> stages =
        selectLargestReservations("stage reservations", utilisation.stages, row -> row.usage);
    List<UsageBreakdown> hosts =
        selectLargestReservations("host reservations", utilisation.hosts, row -> row.usage);
    List<ContainerUsage> containers =
        selectLargestReservations("containers", utilisation.containers, row -> row.usage);
    return Schema.of(UtilisationReport.class)
        .addAll(row -> row.total, BREAKDOWN)
        .addAll(row -> row.timeSeries, UtilisationSchemas.TIME_SERIES)
        .addTable(
            "stages",
            unused -> stages,
            UtilisationSchemas.createStageSchema(utilisation)
                .add("bottleneck", TEXT, row -> utilisation.getWallTime(row).getBottleneck().label))
        .addTable("hosts", unused -> hosts, BREAKDOWN.add("id", TEXT, host -> host.name))
        .addTable("containers", unused -> containers, UtilisationSchemas.CONTAINER)
        .toRow(utilisation);
  }

  private <T> List<T> selectLargestReservations(
      String noun, List<T> rows, Function<T, CpuMemoryUsage> getUsage) {
    return selection.selectFirst(
        noun,
        rows,
        comparingDouble(row -> -getUsage.apply(row).mbSeconds.reserved),
        MAX_UTILISATION_ROWS);
  }
}
