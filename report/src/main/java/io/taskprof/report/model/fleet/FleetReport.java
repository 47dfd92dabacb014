package io.taskprof.report.model.fleet;

import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.toList;

import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.analysis.usage.TimeBuckets;
import io.taskprof.report.format.UnitFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The aggregate of any number of jobs, from which every output format is rendered. Immutable. */
public final class FleetReport {
  private static final int MAX_TIME_BUCKETS = 96;

  public final long containerCount;
  public final long startMillis;
  public final long endMillis;
  public final CpuMemoryUsage usage;

  /** Sorted by start time. */
  public final List<FleetJob> jobs;

  // Each sorted by descending idle memory.
  public final List<UsageGroup> applications;
  public final List<UsageGroup> users;
  public final List<UsageGroup> queues;
  public final List<UsageGroup> hosts;

  /** The width of each bucket of {@link #timeline}. */
  public final long bucketMillis;

  public final List<Bucket> timeline;
  public final List<UtilisationPercentiles> percentiles;
  public final List<RecurringHostOutlier> outliers;
  public final List<JobTrend> trends;

  /** Null without node snapshots, because unprofiled containers would count as free capacity. */
  public final @Nullable ClusterCapacity capacity;

  /** Sentences on missing data and on assumptions. */
  public final List<String> notes;

  /** The usage of all containers in one interval of the timeline. */
  public static final class Bucket {
    public final long startMillis;
    public final CpuMemoryUsage usage;

    private Bucket(long startMillis, CpuMemoryUsage usage) {
      this.startMillis = startMillis;
      this.usage = usage;
    }
  }

  /** {@code containers} must be sorted by start time. */
  FleetReport(List<ContainerSummary> containers, List<ClusterNodesSnapshot> snapshots) {
    containerCount = containers.size();
    jobs = unmodifiableList(FleetJob.groupByJob(containers));
    startMillis = jobs.isEmpty() ? 0 : jobs.get(0).startMillis;
    endMillis = jobs.stream().mapToLong(job -> job.endMillis).max().orElse(0);
    usage = jobs.stream().map(job -> job.usage).reduce(CpuMemoryUsage.NONE, CpuMemoryUsage::plus);
    applications = UsageGroup.groupBy(jobs, (job, container) -> job.normalizedName);
    users = UsageGroup.groupBy(jobs, (job, container) -> job.user);
    queues = UsageGroup.groupBy(jobs, (job, container) -> job.queue);
    hosts = UsageGroup.groupBy(jobs, (job, container) -> container.host);
    TimeBuckets buckets = new TimeBuckets(startMillis, endMillis, MAX_TIME_BUCKETS);
    CpuMemoryUsage[] sums = buckets.createUsageArray();
    containers.forEach(container -> container.addUsageTo(buckets, sums));
    bucketMillis = buckets.widthMillis;
    timeline =
        unmodifiableList(
            IntStream.range(0, sums.length)
                .mapToObj(index -> new Bucket(buckets.getStartMillis(index), sums[index]))
                .collect(toList()));
    percentiles =
        unmodifiableList(UtilisationPercentiles.computeAll(hosts, Arrays.asList(sums), snapshots));
    outliers = unmodifiableList(RecurringHostOutlier.findAll(jobs));
    trends = unmodifiableList(JobTrend.findTrends(jobs));
    capacity = snapshots.isEmpty() ? null : new ClusterCapacity(snapshots, containers);
    notes = unmodifiableList(createNotes());
  }

  public String getTitle() {
    return UnitFormat.formatCount(jobs.size(), "job")
        + ", "
        + UnitFormat.formatCount(containerCount, "container")
        + " on "
        + UnitFormat.formatCount(hosts.size(), "host");
  }

  private List<String> createNotes() {
    List<String> sentences = new ArrayList<>();
    if (capacity == null) {
      sentences.add(
          "Cluster capacity and stranded capacity are omitted, because unprofiled containers would count as free capacity."
              + " Save the ResourceManager's /ws/v1/cluster/nodes as JSON, and pass the file with --nodes.");
    } else {
      sentences.addAll(capacity.notes);
    }
    long partialJobCount = jobs.stream().filter(job -> job.missingAttempts > 0).count();
    if (partialJobCount > 0) {
      sentences.add(
          "In "
              + UnitFormat.formatCount(partialJobCount, "job")
              + ", some attempts have no profile. Only profiled containers are counted.");
    }
    return sentences;
  }
}
