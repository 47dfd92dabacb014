package io.taskprof.report.analysis.usage;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Gauge;
import java.util.ArrayList;
import java.util.List;

/**
 * A process tree's memory in MB: a snapshot, a mean, or the peak of each component. Components
 * overlap: the live heap is part of the committed heap, of which only touched pages are resident.
 */
public final class MemoryUsage {
  public static final double BYTES_PER_MB = 1 << 20;
  static final MemoryUsage NONE = new MemoryUsage(0, 0, 0, 0, 0, 0, 0, 0);

  /** The RSS of the JVM and its child processes, which YARN compares with the container's size. */
  public final double residentMb;

  /** Heap usage after the latest GC; before the first GC, the current heap usage. */
  public final double liveHeapMb;

  public final double committedHeapMb;

  /**
   * The JVM's RSS less its resident heap. Without {@link #hasNativeParts}, an estimate from the
   * retained snapshots, whose peak may be too low.
   */
  public final double offHeapMb;

  public final double childrenMb;

  /** The part of {@link #offHeapMb} that is direct buffers; NaN if it was not recorded. */
  public final double directMb;

  /** The part of {@link #offHeapMb} that is metaspace; NaN if it was not recorded. */
  public final double metaspaceMb;

  /**
   * The rest of {@link #offHeapMb}: {@code malloc}, {@code Unsafe}, thread stacks, compiled code,
   * the GC's data and mapped files. NaN if it was not recorded.
   */
  public final double otherNativeMb;

  MemoryUsage(
      double residentMb,
      double liveHeapMb,
      double committedHeapMb,
      double offHeapMb,
      double childrenMb,
      double directMb,
      double metaspaceMb,
      double otherNativeMb) {
    this.residentMb = residentMb;
    this.liveHeapMb = liveHeapMb;
    this.committedHeapMb = committedHeapMb;
    this.offHeapMb = offHeapMb;
    this.childrenMb = childrenMb;
    this.directMb = directMb;
    this.metaspaceMb = metaspaceMb;
    this.otherNativeMb = otherNativeMb;
  }

  /** Whether every JVM in this value recorded the parts of {@link #offHeapMb} and their peaks. */
  public boolean hasNativeParts() {
    return !Double.isNaN(directMb + metaspaceMb + otherNativeMb);
  }

  /** Returns one value for each of {@code snapshots}. */
  public static List<MemoryUsage> fromSnapshots(List<CounterSnapshot> snapshots) {
    List<MemoryUsage> samples = new ArrayList<>();
    if (snapshots.isEmpty()) {
      return samples;
    }
    // If the first RSS exceeds the committed heap, assume that it is pre-touched (AlwaysPreTouch).
    CounterSnapshot first = snapshots.get(0);
    long firstResident = first.getGauge(Gauge.RESIDENT_BYTES);
    long firstCommitted = first.getGauge(Gauge.HEAP_COMMITTED_BYTES);
    long touchedHeap =
        firstResident >= firstCommitted ? firstCommitted : first.getGauge(Gauge.HEAP_USED_BYTES);
    long minOffHeap = Math.max(0, firstResident - touchedHeap);
    for (CounterSnapshot snapshot : snapshots) {
      touchedHeap = Math.max(touchedHeap, snapshot.getGauge(Gauge.HEAP_USED_BYTES));
    }
    for (CounterSnapshot snapshot : snapshots) {
      long resident = snapshot.getGauge(Gauge.RESIDENT_BYTES);
      long committed = snapshot.getGauge(Gauge.HEAP_COMMITTED_BYTES);
      long children = snapshot.getGauge(Gauge.CHILD_RESIDENT_BYTES);
      long live =
          snapshot.gauges.getOrDefault(
              Gauge.HEAP_LIVE_BYTES, snapshot.getGauge(Gauge.HEAP_USED_BYTES));
      long offHeap =
          Math.max(
              snapshot.gauges.containsKey(Gauge.HEAP_RESIDENT_BYTES)
                  ? 0
                  : Math.min(resident, minOffHeap),
              snapshot.estimateOffHeapBytes(touchedHeap));
      samples.add(
          new MemoryUsage(
              (resident + children) / BYTES_PER_MB,
              live / BYTES_PER_MB,
              committed / BYTES_PER_MB,
              offHeap / BYTES_PER_MB,
              children / BYTES_PER_MB,
              getPartMb(snapshot, Gauge.DIRECT_BYTES, Gauge.PEAK_DIRECT_BYTES),
              getPartMb(snapshot, Gauge.METASPACE_BYTES, Gauge.PEAK_METASPACE_BYTES),
              getPartMb(snapshot, Gauge.OTHER_NATIVE_BYTES, Gauge.PEAK_OTHER_NATIVE_BYTES)));
    }
    return samples;
  }

  /** Returns the running peaks in {@code lastSnapshot}, which downsampling cannot lose. */
  static MemoryUsage fromRecordedPeaks(CounterSnapshot lastSnapshot) {
    long process = lastSnapshot.getGauge(Gauge.PEAK_RESIDENT_BYTES);
    long tree = Math.max(process, lastSnapshot.getGauge(Gauge.PEAK_TREE_RESIDENT_BYTES));
    return new MemoryUsage(
        tree / BYTES_PER_MB,
        lastSnapshot.getGauge(Gauge.PEAK_HEAP_LIVE_BYTES) / BYTES_PER_MB,
        0,
        lastSnapshot.getGauge(Gauge.PEAK_OFF_HEAP_BYTES) / BYTES_PER_MB,
        Math.max(
                lastSnapshot.getGauge(Gauge.PEAK_CHILD_RESIDENT_BYTES),
                process > 0 ? tree - process : 0)
            / BYTES_PER_MB,
        getPartMb(lastSnapshot, Gauge.PEAK_DIRECT_BYTES, Gauge.PEAK_DIRECT_BYTES),
        getPartMb(lastSnapshot, Gauge.PEAK_METASPACE_BYTES, Gauge.PEAK_METASPACE_BYTES),
        getPartMb(lastSnapshot, Gauge.PEAK_OTHER_NATIVE_BYTES, Gauge.PEAK_OTHER_NATIVE_BYTES));
  }

  /** Returns NaN if the JVM does not record {@code peak}, and 0 if only this read failed. */
  private static double getPartMb(CounterSnapshot snapshot, Gauge gauge, Gauge peak) {
    return snapshot.gauges.containsKey(peak) ? snapshot.getGauge(gauge) / BYTES_PER_MB : Double.NaN;
  }

  MemoryUsage max(MemoryUsage other) {
    return new MemoryUsage(
        Math.max(residentMb, other.residentMb),
        Math.max(liveHeapMb, other.liveHeapMb),
        Math.max(committedHeapMb, other.committedHeapMb),
        Math.max(offHeapMb, other.offHeapMb),
        Math.max(childrenMb, other.childrenMb),
        Math.max(directMb, other.directMb),
        Math.max(metaspaceMb, other.metaspaceMb),
        Math.max(otherNativeMb, other.otherNativeMb));
  }

  MemoryUsage plus(MemoryUsage other, double weight) {
    return new MemoryUsage(
        residentMb + weight * other.residentMb,
        liveHeapMb + weight * other.liveHeapMb,
        committedHeapMb + weight * other.committedHeapMb,
        offHeapMb + weight * other.offHeapMb,
        childrenMb + weight * other.childrenMb,
        directMb + weight * other.directMb,
        metaspaceMb + weight * other.metaspaceMb,
        otherNativeMb + weight * other.otherNativeMb);
  }

  MemoryUsage withLiveHeap(double mb) {
    return new MemoryUsage(
        residentMb,
        mb,
        committedHeapMb,
        offHeapMb,
        childrenMb,
        directMb,
        metaspaceMb,
        otherNativeMb);
  }
}
