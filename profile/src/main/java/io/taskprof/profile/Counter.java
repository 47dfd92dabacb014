package io.taskprof.profile;

/** A cumulative quantity of a thread or a process. */
public enum Counter {
  USER_NANOS("userNanos"),
  SYSTEM_NANOS("systemNanos"),
  /** Time that was runnable but not on a CPU. Includes time throttled by a CPU quota. */
  RUN_QUEUE_NANOS("runQueueNanos"),
  VOLUNTARY_SWITCHES("voluntarySwitches"),
  INVOLUNTARY_SWITCHES("involuntarySwitches"),
  MINOR_FAULTS("minorFaults"),
  MAJOR_FAULTS("majorFaults"),
  /** System calls of the read family, on any file type. Linux does not count recv and send. */
  READ_CALLS("readCalls"),
  WRITE_CALLS("writeCalls"),
  READ_BYTES("readBytes"),
  WRITTEN_BYTES("writtenBytes"),
  /** Bytes read from storage rather than from the page cache. */
  DISK_READ_BYTES("diskReadBytes"),
  DISK_WRITTEN_BYTES("diskWrittenBytes"),
  /** Bytes allocated on the Java heap. */
  ALLOCATED_BYTES("allocatedBytes"),
  /** The JVM's GC pause time. Concurrent attempts each count the same pause. */
  GC_PAUSE_NANOS("gcPauseNanos");

  /** The name in {@code profile.jsonl}. */
  public final String key;

  Counter(String key) {
    this.key = key;
  }
}
