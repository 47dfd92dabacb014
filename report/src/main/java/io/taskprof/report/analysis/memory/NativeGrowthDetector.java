package io.taskprof.report.analysis.memory;

import io.taskprof.profile.Gauge;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.MemoryUsage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Detects memory outside the heap that grows throughout a JVM's life, unlike its warm-up. */
public final class NativeGrowthDetector {
  private static final double MIN_INCREASE_MB = 128;
  private static final double MIN_SECONDS = 5;

  /** The JVM's life is divided into this many periods. The first is its start-up. */
  private static final int PERIOD_COUNT = 5;

  /** Loading classes also adds symbols, compiled code and compiler arenas. */
  private static final double NATIVE_MB_PER_METASPACE_MB = 3;

  /** The collector's tables become resident with the heap. */
  private static final double NATIVE_MB_PER_HEAP_MB = 0.1;

  /** An engine loads up to this much in addition to its start-up. */
  private static final double ENGINE_METASPACE_MB = 128;

  private final MemoryTimeline timeline;

  /** The first snapshot of each period, and the end of the last. */
  private final int[] boundaries = new int[PERIOD_COUNT + 1];

  private NativeGrowthDetector(ContainerUsage container) {
    timeline = new MemoryTimeline(container);
    long firstMillis = timeline.getMillis(0);
    for (int i = 0; i <= PERIOD_COUNT; i++) {
      boundaries[i] =
          timeline.findIndex(
              firstMillis + (container.jvm.endMillis - firstMillis) * i / PERIOD_COUNT);
    }
  }

  /**
   * Returns the part with the largest steady increase, or null.
   *
   * @param reservedMb native memory that the engine was configured to fill
   */
  public static @Nullable MemoryGrowth detect(ContainerUsage container, double reservedMb) {
    // Without the resident heap, pages that the heap touches later would look like native growth.
    if (container.seconds < MIN_SECONDS
        || container.peak.offHeapMb < MIN_INCREASE_MB
        || !container.jvm.lastSnapshot.gauges.containsKey(Gauge.HEAP_RESIDENT_BYTES)) {
      return null;
    }
    return new NativeGrowthDetector(container).findLargestGrowth(reservedMb);
  }

  private @Nullable MemoryGrowth findLargestGrowth(double reservedMb) {
    double[] other = computeMedians(MemoryPart.OTHER_NATIVE);
    double[] direct = computeMedians(MemoryPart.DIRECT);
    double[] metaspace = computeMedians(MemoryPart.METASPACE);
    double explainedMb =
        reservedMb
            + NATIVE_MB_PER_METASPACE_MB * Math.max(0, getIncreaseMb(metaspace))
            + NATIVE_MB_PER_HEAP_MB
                * Math.max(0, getIncreaseMb(computeMedians(MemoryPart.RESIDENT_HEAP)));
    double otherMb = getSteadyIncreaseMb(other) - explainedMb;
    double directMb = getSteadyIncreaseMb(direct);
    double metaspaceMb = getSteadyIncreaseMb(metaspace) - ENGINE_METASPACE_MB;
    double largestMb = Math.max(otherMb, Math.max(directMb, metaspaceMb));
    if (largestMb < MIN_INCREASE_MB) {
      return null;
    }
    MemoryPart part =
        largestMb == otherMb
            ? MemoryPart.OTHER_NATIVE
            : largestMb == directMb ? MemoryPart.DIRECT : MemoryPart.METASPACE;
    int peakIndex =
        timeline.findPeakIndex(part::getMb, boundaries[PERIOD_COUNT - 1], boundaries[PERIOD_COUNT]);
    return timeline.measureGrowth(part, peakIndex);
  }

  /** Returns the median of each period after the first. It ignores spikes and mapped files. */
  private double[] computeMedians(MemoryPart part) {
    double[] medians = new double[PERIOD_COUNT - 1];
    for (int period = 1; period < PERIOD_COUNT; period++) {
      double[] values = new double[Math.max(1, boundaries[period + 1] - boundaries[period] + 1)];
      for (int i = 0; i < values.length; i++) {
        int index = boundaries[period] + i;
        long fileBytes =
            part == MemoryPart.OTHER_NATIVE
                ? timeline.container.jvm.snapshots.get(index).getGauge(Gauge.FILE_RESIDENT_BYTES)
                : 0;
        values[i] = timeline.getMb(part, index) - fileBytes / MemoryUsage.BYTES_PER_MB;
      }
      Arrays.sort(values);
      medians[period - 1] = (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
    }
    return medians;
  }

  private static double getIncreaseMb(double[] medians) {
    return medians[medians.length - 1] - medians[0];
  }

  /** Returns 0 unless each period adds at least 40% of the mean increase per period. */
  private static double getSteadyIncreaseMb(double[] medians) {
    double increaseMb = getIncreaseMb(medians);
    for (int i = 1; i < medians.length; i++) {
      if (medians[i] - medians[i - 1] < 0.4 * increaseMb / (medians.length - 1)) {
        return 0;
      }
    }
    return increaseMb;
  }
}
