package io.taskprof.report.analysis.memory;

import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.MemoryUsage;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A container's memory in each of its snapshots, of which it must have at least one. */
final class MemoryTimeline {
  /** The start of an increase is its last snapshot within this fraction of its lowest value. */
  private static final double ONSET_FRACTION = 0.02;

  /** The part that caused a kill is the one that added most to this last fraction of the RSS. */
  private static final double DECISIVE_FRACTION = 0.25;

  final ContainerUsage container;
  final List<MemoryUsage> samples;

  MemoryTimeline(ContainerUsage container) {
    this.container = container;
    samples = MemoryUsage.fromSnapshots(container.jvm.snapshots);
  }

  long getMillis(int index) {
    return container.jvm.snapshots.get(index).timeMillis;
  }

  double getMb(MemoryPart part, int index) {
    return part.getMb(samples.get(index));
  }

  /** Returns the index of the last snapshot up to {@code millis}, else 0. */
  int findIndex(long millis) {
    int index = samples.size() - 1;
    while (index > 0 && getMillis(index) > millis) {
      index--;
    }
    return index;
  }

  /** Returns the first index in [{@code fromIndex}, {@code toIndex}] with the highest value. */
  int findPeakIndex(ToDoubleFunction<MemoryUsage> getMb, int fromIndex, int toIndex) {
    int peakIndex = fromIndex;
    for (int i = fromIndex; i <= toIndex; i++) {
      if (getMb.applyAsDouble(samples.get(i)) > getMb.applyAsDouble(samples.get(peakIndex))) {
        peakIndex = i;
      }
    }
    return peakIndex;
  }

  /**
   * Returns the increase of {@code part} up to {@code endIndex}. It excludes the time before the
   * part began to grow and after it had stopped, which would understate the rate.
   */
  MemoryGrowth measureGrowth(MemoryPart part, int endIndex) {
    double endMb = getMb(part, endIndex);
    // The first snapshot precedes the JVM's start-up, after which a part may have stayed constant.
    int firstIndex = endIndex > 4 ? endIndex / 4 : 0;
    double lowestMb = getMb(part, findPeakIndex(usage -> -part.getMb(usage), firstIndex, endIndex));
    int startIndex = findOnsetIndex(part, lowestMb, endIndex);
    if (startIndex == firstIndex || lowestMb > (1 - DECISIVE_FRACTION) * endMb) {
      lowestMb = getMb(part, findPeakIndex(usage -> -part.getMb(usage), 0, endIndex));
      startIndex = findOnsetIndex(part, lowestMb, endIndex);
    }
    int stopIndex = startIndex;
    while (getMb(part, stopIndex) < endMb - ONSET_FRACTION * (endMb - lowestMb)) {
      stopIndex++;
    }
    return new MemoryGrowth(this, part, startIndex, stopIndex);
  }

  private int findOnsetIndex(MemoryPart part, double lowestMb, int endIndex) {
    double thresholdMb = lowestMb + ONSET_FRACTION * (getMb(part, endIndex) - lowestMb);
    int index = endIndex;
    while (index > 0 && getMb(part, index) > thresholdMb) {
      index--;
    }
    return index;
  }

  /** Returns the part that contributed most to the final increase of the RSS. */
  MemoryPart findGrowingPart(int endIndex) {
    double startMb = (1 - DECISIVE_FRACTION) * samples.get(endIndex).residentMb;
    int startIndex = endIndex;
    while (startIndex > 0 && samples.get(startIndex).residentMb > startMb) {
      startIndex--;
    }
    MemoryPart largest = MemoryPart.RESIDENT_HEAP;
    for (MemoryPart part : MemoryPart.values()) {
      if (part != MemoryPart.LIVE_HEAP
          && getMb(part, endIndex) - getMb(part, startIndex)
              > getMb(largest, endIndex) - getMb(largest, startIndex)) {
        largest = part;
      }
    }
    return largest;
  }
}
