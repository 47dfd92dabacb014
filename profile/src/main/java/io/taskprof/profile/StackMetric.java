package io.taskprof.profile;

/** The quantity that weights a stack. The unit is microseconds, except for {@link #ALLOCATED}. */
public enum StackMetric {
  USER("user"),
  SYSTEM("system"),
  /** Runnable, but not on a CPU. */
  RUN_QUEUE("runQueue"),
  /** Blocked in a native call on files, sockets, pipes or selectors. */
  IO_WAIT("ioWait"),
  /** Blocked on a monitor or a {@code java.util.concurrent} lock. */
  LOCK_WAIT("lockWait"),
  /** Parked, sleeping or in {@code Object.wait}. */
  PARK("park"),
  GC_PAUSE("gcPause"),
  /** Off the CPU with no evidence of the cause, as after SIGSTOP or in a JNI library. */
  UNKNOWN_WAIT("unknownWait"),
  /** Bytes of Java heap. */
  ALLOCATED("allocated"),
  /**
   * The part of {@link #GC_PAUSE} that {@code System.gc} caused, by its caller's stack if known.
   */
  EXPLICIT_GC("explicitGc"),
  /** The part of the CPU time that the interpreter used. A stack is only the running method. */
  INTERPRETED("interpreted"),
  /**
   * The part of the CPU time that went into deoptimizations after which the JVM kept the compiled
   * code, estimated from their count. A stack is only the method of the uncommon trap.
   */
  DEOPTIMIZATION("deoptimization");

  /** The name in {@code profile.jsonl}. */
  public final String key;

  StackMetric(String key) {
    this.key = key;
  }

  public boolean isWait() {
    return this != USER && this != SYSTEM && this != ALLOCATED && !isJvmOverhead();
  }

  /** Whether this is a part of another metric's time, so that the two must not be summed. */
  public boolean isJvmOverhead() {
    return this == EXPLICIT_GC || this == INTERPRETED || this == DEOPTIMIZATION;
  }
}
