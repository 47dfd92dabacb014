package io.taskprof.profile;

/** An instantaneous value. The peaks are running maxima, so downsampling preserves them. */
public enum Gauge {
  RESIDENT_BYTES("residentBytes"),
  /** The kernel's high-water mark for this process, which includes spikes between snapshots. */
  PEAK_RESIDENT_BYTES("peakResidentBytes"),
  /** The sum over all live descendant processes. */
  CHILD_RESIDENT_BYTES("childResidentBytes"),
  /** The maximum over all snapshots so far of the sum of this process and its descendants. */
  PEAK_TREE_RESIDENT_BYTES("peakTreeResidentBytes"),
  /** The high-water mark of this process's address space, which YARN limits too. */
  PEAK_VIRTUAL_BYTES("peakVirtualBytes"),
  HEAP_USED_BYTES("heapUsedBytes"),
  /** Heap used after the latest GC, an upper bound of the live size. Absent before the first GC. */
  HEAP_LIVE_BYTES("heapLiveBytes"),
  PEAK_HEAP_LIVE_BYTES("peakHeapLiveBytes"),
  HEAP_COMMITTED_BYTES("heapCommittedBytes"),
  /** The heap's part of the RSS. Absent if its pages could not be sampled. */
  HEAP_RESIDENT_BYTES("heapResidentBytes"),

  /** The capacity of all direct buffers, which {@code -XX:MaxDirectMemorySize} limits. */
  DIRECT_BYTES("directBytes"),
  PEAK_DIRECT_BYTES("peakDirectBytes"),

  /** The committed metaspace, including the compressed class space. */
  METASPACE_BYTES("metaspaceBytes"),
  PEAK_METASPACE_BYTES("peakMetaspaceBytes"),

  /**
   * The RSS less the resident heap, direct buffers and metaspace. An upper bound without {@link
   * #HEAP_RESIDENT_BYTES}. Its peak includes spikes between snapshots.
   */
  OTHER_NATIVE_BYTES("otherNativeBytes"),
  PEAK_OTHER_NATIVE_BYTES("peakOtherNativeBytes"),

  /** The part of {@link #OTHER_NATIVE_BYTES} that is mapped files. Absent before Linux 4.5. */
  FILE_RESIDENT_BYTES("fileResidentBytes"),

  /** The peak of the RSS less the resident heap, including spikes between snapshots. */
  PEAK_OFF_HEAP_BYTES("peakOffHeapBytes"),
  PEAK_CHILD_RESIDENT_BYTES("peakChildResidentBytes"),

  /** The peak of the descendants' total virtual size. */
  PEAK_CHILD_VIRTUAL_BYTES("peakChildVirtualBytes"),
  THREADS("threads"),
  RUNNING_ATTEMPTS("runningAttempts");

  /** The name in {@code profile.jsonl}. */
  public final String key;

  Gauge(String key) {
    this.key = key;
  }
}
