package io.taskprof.agent.counters.threads;

import io.taskprof.agent.counters.ProcessCounterSource;
import io.taskprof.agent.counters.ThreadCounters;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.SafeNames;
import io.taskprof.profile.ThreadKind;
import org.jspecify.annotations.Nullable;

/** One thread of the process, as of the last scan. Confined to the recorder thread. */
public final class OsThread {
  /** The CPU time delta from which a thread is read in full and matched with its Java thread. */
  static final long MIN_ACTIVE_NANOS = 4_000_000;

  private static final long HIGH_CPU_NANOS = 60_000_000;

  /** Selects the CPU time delta from which all counters of a thread are read. */
  enum ScanLevel {
    /** From {@link #HIGH_CPU_NANOS}; for other threads only the CPU time is updated. */
    CPU_ONLY,
    /** From {@link #MIN_ACTIVE_NANOS}. */
    NORMAL,
    /** From an eighth of {@link #MIN_ACTIVE_NANOS}, or if the counters are stale. */
    FULL
  }

  public final long id;
  String osName = "";

  /** Without the job's data. */
  String name = "";

  Counters counters = Counters.NONE;

  /** Null for an application thread that has never run an attempt. */
  @Nullable ThreadKind kind;

  /**
   * Whether {@link #kind} rests on {@link #osName} alone, which an application's thread may have
   * too.
   */
  boolean hasProvisionalKind;

  @Nullable Thread javaThread;

  /** Whether the counters other than CPU time are from an earlier scan. */
  private boolean hasStaleCounters;

  boolean active = true;
  boolean exited;
  int matchAttemptCount;

  /** The CPU time deltas, exponentially decayed by half at each read. */
  long recentCpuNanos;

  OsThread(long id) {
    this.id = id;
  }

  public boolean hasExited() {
    return exited;
  }

  /** Whether it is new, or {@link #recentCpuNanos} is at least {@link #MIN_ACTIVE_NANOS}. */
  public boolean isActive() {
    return active;
  }

  public String getName() {
    return name;
  }

  public Counters getCounters() {
    return counters;
  }

  /** Null if it is not a Java thread, or has used too little CPU time to be matched. */
  public @Nullable Thread getJavaThread() {
    return javaThread;
  }

  public ThreadKind getKind(boolean isEngineless) {
    return kind != null ? kind : isEngineless ? ThreadKind.TASK : ThreadKind.OTHER;
  }

  void refreshCounters(ProcessCounterSource source, ScanLevel level) {
    long deltaNanos = readCpuNanos(source, level) - counters.getCpuNanos();
    recentCpuNanos = recentCpuNanos / 2 + Math.max(0, deltaNanos);
    boolean isNew = osName.isEmpty();
    active = isNew || recentCpuNanos >= MIN_ACTIVE_NANOS;
    if (isNew || needsFullRead(level, deltaNanos)) {
      readAllCounters(source);
    } else if (deltaNanos >= MIN_ACTIVE_NANOS) {
      counters =
          ThreadCounters.setCpuProportionally(
                  counters, counters.getCpuNanos() + deltaNanos, counters.toBuilder())
              .build();
      hasStaleCounters = true;
    }
  }

  void mergeCounters(Counters latest) {
    long allocatedBytes =
        javaThread == null ? -1 : ThreadClocks.getAllocatedBytes(javaThread.getId());
    if (counters.has(Counter.ALLOCATED_BYTES)) {
      allocatedBytes = Math.max(allocatedBytes, counters.get(Counter.ALLOCATED_BYTES));
    }
    counters =
        ThreadCounters.mergePartial(counters, latest).toBuilder()
            .set(Counter.ALLOCATED_BYTES, allocatedBytes)
            .build();
  }

  /**
   * The JVM reads the same clock without opening a file. JDK 8 searches all threads for each read,
   * so idle threads, of which there may be thousands, are read from {@code source}.
   */
  private long readCpuNanos(ProcessCounterSource source, ScanLevel level) {
    long nanos =
        level == ScanLevel.CPU_ONLY && active && javaThread != null
            ? ThreadClocks.getCpuNanos(javaThread.getId())
            : -1;
    return nanos >= 0 ? nanos : source.readCpuNanos(id);
  }

  private boolean needsFullRead(ScanLevel level, long deltaNanos) {
    if (level == ScanLevel.FULL) {
      return hasStaleCounters || deltaNanos >= MIN_ACTIVE_NANOS / 8;
    }
    return deltaNanos >= (level == ScanLevel.CPU_ONLY ? HIGH_CPU_NANOS : MIN_ACTIVE_NANOS);
  }

  private void readAllCounters(ProcessCounterSource source) {
    ThreadCounters latest = source.readThread(id);
    if (latest == null) {
      return;
    }
    hasStaleCounters = false;
    mergeCounters(latest.counters);
    if (javaThread == null && !latest.name.equals(osName)) {
      name = SafeNames.toThreadLabel(latest.name);
      kind = ThreadClassifier.classifyOsThread(latest.name);
      hasProvisionalKind = kind != null;
    }
    osName = latest.name;
  }
}
