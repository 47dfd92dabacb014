package io.taskprof.agent.counters.memory;

import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.support.ProcReader;

/**
 * Tracks the heap's part of the RSS. The committed size overstates it, because pages become
 * resident only when they are touched. The used size understates it, because they stay resident
 * after a collection.
 */
final class ResidentHeapMonitor {
  private static final int MAX_MEASUREMENTS = 3;
  private static final long MAX_DRIFT_BYTES = 8 << 20;

  private final ProcReader reader;
  private final HeapPageSampler sampler = new HeapPageSampler();
  private final boolean isSharedMemory = HeapMetrics.getCollectorNames().startsWith("ZGC");
  private long sampledBytes = -1;
  private long residentBytesAtSample;
  private long committedBytesAtSample;
  private long touchedBytes;

  ResidentHeapMonitor(ProcReader reader) {
    this.reader = reader;
  }

  /**
   * Returns the resident bytes of the heap, or a lower bound if they cannot be measured. On return,
   * {@code reader} has the content of {@code /proc/self/status} that corresponds to the result.
   */
  long readResidentBytes(long usedBytes, long committedBytes) {
    long residentBytes = readStatus();
    if (isSharedMemory && reader.getValue("RssShmem") >= 0) {
      return reader.getValue("RssShmem") * 1024;
    }
    boolean isStale =
        sampledBytes < 0
            || committedBytes != committedBytesAtSample
            || Math.abs(residentBytes - residentBytesAtSample) > 2 * sampler.strideBytes;
    // Heap pages that are touched after their sample would count as native memory.
    for (int i = 0; isStale && i < MAX_MEASUREMENTS; i++) {
      sampledBytes = sampler.measureResidentBytes();
      committedBytesAtSample = committedBytes;
      residentBytesAtSample = readStatus();
      isStale = Math.abs(residentBytesAtSample - residentBytes) > MAX_DRIFT_BYTES;
      residentBytes = residentBytesAtSample;
    }
    touchedBytes = Math.min(committedBytes, Math.max(touchedBytes, usedBytes));
    // The RSS excludes the pages of -XX:+UseLargePages.
    long excludedBytes = Math.max(0, reader.getValue("HugetlbPages")) * 1024;
    return Math.max(0, (sampledBytes < 0 ? touchedBytes : sampledBytes) - excludedBytes);
  }

  /** Whether the last result of {@link #readResidentBytes} was more than a lower bound. */
  boolean isMeasured() {
    return isSharedMemory || sampledBytes >= 0;
  }

  private long readStatus() {
    reader.readFile("/proc/self/status");
    return reader.getValue("VmRSS") * 1024;
  }
}
