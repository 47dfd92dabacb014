package io.taskprof.cli.jfr;

import io.taskprof.agent.jfr.parser.JfrRecord;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts the cycles of async-profiler's wall-clock sampler in one chunk. A cycle samples each
 * thread once. On a busy host, or with many threads, cycles take longer than the stated interval.
 */
final class WallClockCycles {
  private static final int MIN_CYCLE_COUNT = 10;

  private final Map<Long, Double> sampleCountByThread = new HashMap<>();
  private double cycleCount;
  private boolean includesVmThread;

  void addSamples(JfrRecord event, String threadField, double count) {
    long key = event.getLong(threadField);
    if (!sampleCountByThread.containsKey(key)) {
      JfrRecord thread = event.getRecord(threadField);
      includesVmThread |= thread != null && thread.getTextPrefix("osName").equals("VM Thread");
    }
    cycleCount = Math.max(cycleCount, sampleCountByThread.merge(key, count, Double::sum));
  }

  /** The settings do not show a thread filter that is set through async-profiler's Java API. */
  boolean isUnfiltered() {
    return includesVmThread;
  }

  /**
   * The mean duration of a cycle divided by {@code intervalNanos}; 1 if there are too few. Valid
   * only if {@link #isUnfiltered}, which guarantees a thread that lives through the whole chunk.
   */
  double getSlowdownFactor(long chunkDurationNanos, long intervalNanos) {
    return cycleCount < MIN_CYCLE_COUNT
        ? 1
        : Math.max(1, chunkDurationNanos / (cycleCount * intervalNanos));
  }
}
