package io.taskprof.profile.compact;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.Profile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Reduces a profile's snapshots to ones that are evenly spaced in time. It always retains the
 * first, the last, and those at which memory peaked, on which sizing recommendations depend.
 */
public final class SnapshotDownsampler {
  private SnapshotDownsampler() {}

  /**
   * Downsampling in several steps selects the same snapshots as downsampling in one.
   *
   * @param maxSnapshots at least 2; up to 11 snapshots at and next to memory peaks are retained in
   *     addition
   * @param maxHostSnapshots at least 2
   */
  public static Profile downsample(Profile profile, int maxSnapshots, int maxHostSnapshots) {
    List<CounterSnapshot> snapshots = profile.snapshots;
    List<HostSnapshot> hostSnapshots = profile.hostSnapshots;
    if (snapshots.size() <= maxSnapshots && hostSnapshots.size() <= maxHostSnapshots) {
      return profile;
    }
    BitSet selected = selectEvenly(snapshots, snapshot -> snapshot.timeMillis, maxSnapshots);
    selectMemoryPeaks(snapshots, selected);
    BitSet selectedHostSnapshots =
        selectEvenly(hostSnapshots, snapshot -> snapshot.timeMillis, maxHostSnapshots);
    return profile.withSnapshots(
        filter(snapshots, selected), filter(hostSnapshots, selectedHostSnapshots));
  }

  /** Selects the last point, and the first of each interval of 2ⁿ milliseconds. */
  private static <T> BitSet selectEvenly(List<T> points, ToLongFunction<T> getMillis, int limit) {
    BitSet selected = new BitSet();
    if (points.size() <= limit) {
      selected.set(0, points.size());
      return selected;
    }
    int lastIndex = points.size() - 1;
    long firstMillis = getMillis.applyAsLong(points.get(0));
    long spanMillis = 0;
    for (T point : points.subList(0, lastIndex)) {
      spanMillis = Math.max(spanMillis, getMillis.applyAsLong(point) - firstMillis);
    }
    int shift = 0;
    while (spanMillis >> shift >= Math.max(1, limit - 1)) {
      shift++;
    }
    long previousInterval = -1;
    for (int i = 0; i < lastIndex; i++) {
      long interval = (getMillis.applyAsLong(points.get(i)) - firstMillis) >> shift;
      if (interval > previousInterval) {
        selected.set(i);
        previousInterval = interval;
      }
    }
    selected.set(lastIndex);
    return selected;
  }

  private static void selectMemoryPeaks(List<CounterSnapshot> snapshots, BitSet selected) {
    long peakHeapUsedBytes =
        selectPeak(snapshots, snapshot -> snapshot.getGauge(Gauge.HEAP_USED_BYTES), 0, selected);
    selectPeak(snapshots, snapshot -> snapshot.getGauge(Gauge.HEAP_COMMITTED_BYTES), 0, selected);
    // Without its neighbours, a spike of resident memory would raise the mean of an entire
    // interval.
    selectPeak(snapshots, snapshot -> snapshot.getGauge(Gauge.CHILD_RESIDENT_BYTES), 1, selected);
    selectPeak(
        snapshots,
        snapshot ->
            snapshot.getGauge(Gauge.RESIDENT_BYTES) + snapshot.getGauge(Gauge.CHILD_RESIDENT_BYTES),
        1,
        selected);
    selectPeak(
        snapshots, snapshot -> snapshot.estimateOffHeapBytes(peakHeapUsedBytes), 1, selected);
  }

  /**
   * Selects the first snapshot with the highest positive value, and {@code radius} snapshots on
   * each side. Returns that value, or 0 if none is positive.
   */
  private static long selectPeak(
      List<CounterSnapshot> snapshots,
      ToLongFunction<CounterSnapshot> getValue,
      int radius,
      BitSet selected) {
    long peak = 0;
    int peakIndex = 0;
    for (int i = 0; i < snapshots.size(); i++) {
      long value = getValue.applyAsLong(snapshots.get(i));
      if (value > peak) {
        peak = value;
        peakIndex = i;
      }
    }
    if (peak > 0) {
      selected.set(
          Math.max(0, peakIndex - radius), Math.min(snapshots.size(), peakIndex + radius + 1));
    }
    return peak;
  }

  private static <T> List<T> filter(List<T> points, BitSet selected) {
    List<T> retained = new ArrayList<>(selected.cardinality());
    selected.stream().forEach(index -> retained.add(points.get(index)));
    return retained;
  }
}
