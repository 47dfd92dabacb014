package io.taskprof.profile;

/**
 * The keys of {@link HostSnapshot#values}. Values are cumulative and host-wide unless stated
 * otherwise. A key is absent if the kernel does not expose its value.
 */
public final class HostCounterKeys {
  /** CPU time of all cores, niced processes and guests included. */
  public static final String USER_MILLIS = "userMillis";

  public static final String SYSTEM_MILLIS = "systemMillis";

  /** Hard and soft interrupts: mostly the network. */
  public static final String INTERRUPT_MILLIS = "interruptMillis";

  /** Without {@link #IOWAIT_MILLIS}. */
  public static final String IDLE_MILLIS = "idleMillis";

  public static final String IOWAIT_MILLIS = "iowaitMillis";

  /** Time in which a virtual core was runnable and the hypervisor did not schedule it. */
  public static final String STEAL_MILLIS = "stealMillis";

  /** Processes and threads started. */
  public static final String FORKS = "forks";

  /** Page allocations that stalled for direct compaction. */
  public static final String COMPACTION_STALLS = "compactionStalls";

  /** Zone reclaim scans that did not free enough pages. */
  public static final String FAILED_ZONE_RECLAIMS = "failedZoneReclaims";

  public static final String NUMA_HINT_FAULTS = "numaHintFaults";

  /** Page allocations that stalled for direct reclaim. Excludes reclaim within a cgroup. */
  public static final String ALLOCATION_STALLS = "allocationStalls";

  public static final String DIRECTLY_SCANNED_PAGES = "directlyScannedPages";
  public static final String SWAPPED_IN_PAGES = "swappedInPages";

  /** Time in which some thread was stalled for memory. */
  public static final String MEMORY_STALL_MICROS = "memoryStallMicros";

  /** Time in which some thread was stalled for block I/O. */
  public static final String IO_STALL_MICROS = "ioStallMicros";

  /** CPU quota periods in which the cgroup had a runnable thread. */
  public static final String QUOTA_PERIODS = "cgroup.periods";

  public static final String THROTTLED_PERIODS = "cgroup.throttledPeriods";

  /** Summed over cores. */
  public static final String THROTTLED_MICROS = "cgroup.throttledMicros";

  /** Times that the cgroup reached its memory limit, which a growing page cache does harmlessly. */
  public static final String MEMORY_LIMIT_HITS = "cgroup.memoryLimitHits";

  /** Processes of the cgroup that the OOM killer has killed. Absent before Linux 4.13. */
  public static final String MEMORY_KILLS = "cgroup.memoryKills";

  /** A gauge: the highest clock frequency among the first few cores. */
  public static final String MHZ = "mhz";

  /** A gauge: the latency of {@link System#nanoTime} in this JVM. */
  public static final String CLOCK_CALL_NANOS = "clockCallNanos";

  /** A gauge: the latency of a trivial system call in this JVM. */
  public static final String SYSTEM_CALL_NANOS = "systemCallNanos";

  /** Samples of the state of one of this JVM's task threads, running or blocked. */
  public static final String THREAD_SAMPLES = "threadLooks";

  /**
   * Followed by a system call and a wait channel, as in {@code blocked.read pipe_read}: the number
   * of thread samples that were blocked there. A name that could not be read is {@code ?}.
   */
  public static final String BLOCKED_PREFIX = "blocked.";

  private HostCounterKeys() {}
}
