package io.taskprof.report.analysis.memory;

import io.taskprof.report.analysis.usage.ContainerUsage;

/** The increase of one part of a container's memory between two snapshots. */
public final class MemoryGrowth {
  public final ContainerUsage container;
  public final MemoryPart part;
  public final long startMillis;
  public final long endMillis;
  public final double startMb;
  public final double endMb;

  MemoryGrowth(MemoryTimeline timeline, MemoryPart part, int startIndex, int endIndex) {
    container = timeline.container;
    this.part = part;
    startMillis = timeline.getMillis(startIndex);
    endMillis = timeline.getMillis(endIndex);
    startMb = timeline.getMb(part, startIndex);
    endMb = timeline.getMb(part, endIndex);
  }

  public double getIncreaseMb() {
    return endMb - startMb;
  }

  /** Returns 0 if both snapshots have the same time. */
  public double getMbPerSecond() {
    return endMillis > startMillis ? 1000 * getIncreaseMb() / (endMillis - startMillis) : 0;
  }
}
