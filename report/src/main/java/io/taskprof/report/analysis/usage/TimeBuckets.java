package io.taskprof.report.analysis.usage;

import java.util.Arrays;

/** A time interval, divided into buckets of equal width. */
public final class TimeBuckets {
  private static final long DEFAULT_MIN_WIDTH_MILLIS = 1000;

  public final int count;
  public final long widthMillis;
  private final long startMillis;

  /** Receives the fraction of a bucket, in [0, 1], that an interval covers. */
  public interface OverlapConsumer {
    void accept(int bucket, double fraction);
  }

  public TimeBuckets(long startMillis, long endMillis, int maxCount) {
    this(startMillis, endMillis, maxCount, DEFAULT_MIN_WIDTH_MILLIS);
  }

  /** Creates at least 1 and at most {@code maxCount} buckets. */
  public TimeBuckets(long startMillis, long endMillis, int maxCount, long minWidthMillis) {
    long durationMillis = Math.max(1, endMillis - startMillis);
    this.startMillis = startMillis;
    count = (int) Math.max(1, Math.min(maxCount, durationMillis / minWidthMillis));
    widthMillis = (durationMillis - 1) / count + 1;
  }

  public long getStartMillis(int bucket) {
    return startMillis + bucket * widthMillis;
  }

  /** Returns a zero usage for each bucket, for {@link #distribute}. */
  public CpuMemoryUsage[] createUsageArray() {
    CpuMemoryUsage[] sums = new CpuMemoryUsage[count];
    Arrays.fill(sums, CpuMemoryUsage.NONE);
    return sums;
  }

  /** Adds {@code usage} to {@code sums}, evenly over [{@code fromMillis}, {@code toMillis}). */
  public void distribute(
      long fromMillis, long toMillis, CpuMemoryUsage usage, CpuMemoryUsage[] sums) {
    double lengthInBuckets = Math.max(1, toMillis - fromMillis) / (double) widthMillis;
    forEachOverlap(
        fromMillis,
        toMillis,
        (bucket, fraction) ->
            sums[bucket] = sums[bucket].plus(usage.times(fraction / lengthInBuckets)));
  }

  public void forEachOverlap(long fromMillis, long toMillis, OverlapConsumer consumer) {
    int first = (int) Math.min(count, Math.max(0, fromMillis - startMillis) / widthMillis);
    for (int bucket = first; bucket < count && getStartMillis(bucket) < toMillis; bucket++) {
      long overlapMillis =
          Math.min(toMillis, getStartMillis(bucket + 1))
              - Math.max(fromMillis, getStartMillis(bucket));
      consumer.accept(bucket, overlapMillis / (double) widthMillis);
    }
  }
}
