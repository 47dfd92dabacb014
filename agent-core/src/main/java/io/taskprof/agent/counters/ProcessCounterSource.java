package io.taskprof.agent.counters;

import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counters;
import org.jspecify.annotations.Nullable;

/** The counters of this process and its threads. Not thread-safe. */
public abstract class ProcessCounterSource {
  public final long pid;

  /** Whether thread ids are Java's, rather than the OS's. */
  public final boolean usesJavaIds;

  ProcessCounterSource(long pid, boolean usesJavaIds) {
    this.pid = pid;
    this.usesJavaIds = usesJavaIds;
  }

  public static ProcessCounterSource create(ProcReader reader) {
    ProcStat self = ProcStat.read(reader, "/proc/self");
    if (self != null) {
      return new ProcfsCounterSource(reader, "/proc/self", self);
    }
    AgentLog.warn(
        "/proc cannot be read, so there are no run-queue waits, faults, I/O counts or child processes, and system time may be counted as user time");
    return new MxBeanCounterSource();
  }

  /** The ids of the live threads; empty if the listing fails. */
  public abstract long[] listThreadIds();

  /** Whether the thread is known to have exited. A failed read does not imply that. */
  public abstract boolean hasExited(long threadId);

  /**
   * A thread's CPU time, at a fraction of the cost of {@link #readThread}; -1 if the read fails.
   */
  public abstract long readCpuNanos(long threadId);

  /**
   * By how much {@link #readCpuNanos} may lag behind the thread's exact clock just after that was
   * read.
   */
  public abstract long getCpuResolutionNanos();

  /** Null if the thread has exited or the read fails. */
  public abstract @Nullable ThreadCounters readThread(long threadId);

  /** Returns the process's counters, which include exited threads. */
  public abstract Counters readProcessCounters();
}
