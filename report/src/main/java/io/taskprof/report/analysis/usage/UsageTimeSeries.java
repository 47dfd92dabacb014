package io.taskprof.report.analysis.usage;

import io.taskprof.report.job.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** The total reservation and usage of a set of containers, as means over equal time buckets. */
public final class UsageTimeSeries {
  public final long stepMillis;
  public final List<Point> points;

  /** The means of one time bucket. */
  public static final class Point {
    public final long startMillis;
    public final double reservedCores;
    public final double usedCores;
    public final double reservedMb;
    public final MemoryUsage memory;

    private Point(long startMillis, CpuMemoryUsage perSecond, MemoryUsage memory) {
      this.startMillis = startMillis;
      reservedCores = perSecond.coreSeconds.reserved;
      usedCores = perSecond.coreSeconds.used;
      reservedMb = perSecond.mbSeconds.reserved;
      this.memory = memory;
    }
  }

  /**
   * Covers the entire {@code job} with at most {@code maxPointCount} points, for any {@code
   * containers}.
   */
  public UsageTimeSeries(Job job, Collection<ContainerUsage> containers, int maxPointCount) {
    TimeBuckets buckets = new TimeBuckets(job.startMillis, job.endMillis, maxPointCount);
    CpuMemoryUsage[] usage = buckets.createUsageArray();
    MemoryUsage[] memory = new MemoryUsage[buckets.count];
    Arrays.fill(memory, MemoryUsage.NONE);
    stepMillis = buckets.widthMillis;
    for (ContainerUsage container : containers) {
      for (ContainerUsage.UsageInterval interval : container.intervals) {
        buckets.distribute(interval.startMillis, interval.endMillis, interval.usage, usage);
        buckets.forEachOverlap(
            interval.startMillis,
            interval.endMillis,
            (bucket, fraction) -> memory[bucket] = memory[bucket].plus(interval.memory, fraction));
      }
    }
    List<Point> pointList = new ArrayList<>();
    for (int bucket = 0; bucket < buckets.count; bucket++) {
      pointList.add(
          new Point(
              buckets.getStartMillis(bucket),
              usage[bucket].times(1000.0 / stepMillis),
              memory[bucket]));
    }
    points = Collections.unmodifiableList(pointList);
  }
}
