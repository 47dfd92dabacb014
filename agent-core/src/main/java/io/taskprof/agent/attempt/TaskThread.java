package io.taskprof.agent.attempt;

import io.taskprof.agent.counters.ProcStat;
import io.taskprof.agent.counters.ThreadCounters;
import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counters;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.ThreadKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A thread that works for attempts. Each change of attempt or phase, and each snapshot, closes a
 * {@link ThreadInterval}.
 */
public final class TaskThread {
  /** A change reads /proc at most this often, so several short attempts may share one read. */
  private static final long MIN_READ_INTERVAL_NANOS = 200_000_000;

  public final Thread thread;
  public final String name;
  public final ThreadKind kind;
  final AtomicBoolean markedChanged = new AtomicBoolean();

  /** The /proc counters before the first interval. */
  final Counters initialCounters;

  private final AttemptTracker tracker;

  private volatile long osId;
  private volatile long lastReadNanos;
  private volatile Counters latestCounters = Counters.NONE;

  /** The last values that {@link #pollClocks} read, or -1. */
  private volatile long polledCpuNanos = -1;

  private volatile long polledAllocatedBytes = -1;

  // Guarded by this, which is held only to read clocks.
  private List<ThreadInterval> intervals = new ArrayList<>();
  private @Nullable RunningAttempt attempt;
  private String phase = "";
  private long intervalStartNanos = System.nanoTime();
  private long cpuNanos;
  private long allocatedBytes;
  private long gcPauseNanos = HeapMetrics.getGcPauseNanos();

  /** Tracks the current thread from now on. */
  TaskThread(AttemptTracker tracker, ThreadKind kind) {
    this.tracker = tracker;
    this.kind = kind;
    thread = Thread.currentThread();
    name = FrameNames.getThreadPattern(thread.getName());
    cpuNanos = ThreadClocks.getCurrentThreadCpuNanos();
    allocatedBytes = ThreadClocks.getAllocatedBytes(thread.getId());
    ProcReader ownReader = new ProcReader();
    // Before Linux 3.17 this link is missing, and ThreadTable finds the id by the thread's CPU
    // clock.
    ProcStat self = ProcStat.read(ownReader, "/proc/thread-self");
    osId = self == null ? 0 : self.id;
    Counters osCounters = readCounters(ownReader);
    initialCounters = osCounters == null ? Counters.NONE : osCounters;
  }

  /** Tracks {@code helper}, which has worked for {@code attempt} since it started. */
  TaskThread(AttemptTracker tracker, Thread helper, RunningAttempt attempt) {
    this.tracker = tracker;
    this.attempt = attempt;
    kind = ThreadKind.HELPER;
    thread = helper;
    name = FrameNames.getThreadPattern(helper.getName());
    phase = attempt.getPhase();
    initialCounters = Counters.NONE;
  }

  /** Reads the clocks, which become unreadable when the thread exits. Call on one thread only. */
  public void pollClocks() {
    polledCpuNanos = Math.max(polledCpuNanos, ThreadClocks.getCpuNanos(thread.getId()));
    polledAllocatedBytes =
        Math.max(polledAllocatedBytes, ThreadClocks.getAllocatedBytes(thread.getId()));
  }

  /** Returns the kernel's thread id, or 0 while it is unknown. */
  public long getOsId() {
    return osId;
  }

  public Counters getLatestCounters() {
    return latestCounters;
  }

  /** Sets the id of a thread that could not read it. It is used only if {@code inProc}. */
  public void setOsId(long id, boolean inProc) {
    osId = inProc ? id : 0;
    tracker.markChanged(this);
  }

  /** Call on the thread itself. */
  void switchTo(@Nullable RunningAttempt next, boolean forceRead) {
    Counters osCounters =
        forceRead || System.nanoTime() - lastReadNanos > MIN_READ_INTERVAL_NANOS
            ? readOwnCounters()
            : null;
    synchronized (this) {
      closeInterval(osCounters);
      attempt = next;
      phase = next == null ? "" : next.getPhase();
    }
  }

  void enterPhase(RunningAttempt changed) {
    if (isAssignedTo(changed)) {
      if (thread.equals(Thread.currentThread())) {
        switchTo(changed, false);
      } else {
        synchronized (this) {
          closeInterval(null);
          phase = changed.equals(attempt) ? changed.getPhase() : phase;
        }
      }
    }
  }

  void leave(RunningAttempt ended) {
    boolean shouldRead =
        thread.equals(Thread.currentThread())
            && System.nanoTime() - lastReadNanos > MIN_READ_INTERVAL_NANOS;
    Counters osCounters = shouldRead ? readOwnCounters() : null;
    synchronized (this) {
      if (ended.equals(attempt)) {
        closeInterval(osCounters);
        attempt = null;
        phase = "";
      }
    }
  }

  /** Closes the current interval, then removes and returns all. Call on the recorder thread. */
  List<ThreadInterval> drainIntervals(ProcReader reader) {
    boolean idle;
    synchronized (this) {
      idle =
          intervals.isEmpty()
              && attempt == null
              && cpuNanos >= 0
              && ThreadClocks.getCpuNanos(thread.getId()) == cpuNanos;
    }
    Counters osCounters = idle || !thread.isAlive() ? null : readCounters(reader);
    synchronized (this) {
      closeInterval(osCounters);
      List<ThreadInterval> drained = intervals;
      intervals = new ArrayList<>();
      return drained;
    }
  }

  private synchronized boolean isAssignedTo(RunningAttempt other) {
    return other.equals(attempt);
  }

  private @Nullable Counters readOwnCounters() {
    Counters osCounters = readCounters(new ProcReader());
    tracker.markChanged(this);
    return osCounters;
  }

  private @Nullable Counters readCounters(ProcReader reader) {
    lastReadNanos = System.nanoTime();
    ThreadCounters osCounters =
        osId == 0 ? null : ThreadCounters.read(reader, "/proc/self/task/" + osId);
    if (osCounters == null) {
      return null;
    }
    Counters counters = ThreadCounters.mergePartial(latestCounters, osCounters.counters);
    latestCounters = counters;
    return counters;
  }

  private void closeInterval(@Nullable Counters osCounters) {
    long nowNanos = System.nanoTime();
    long id = thread.getId();
    // A thread that has exited reads -1.
    long nowCpuNanos =
        Math.max(
            Math.max(cpuNanos, polledCpuNanos),
            thread.equals(Thread.currentThread())
                ? ThreadClocks.getCurrentThreadCpuNanos()
                : ThreadClocks.getCpuNanos(id));
    long nowAllocatedBytes =
        Math.max(
            Math.max(allocatedBytes, polledAllocatedBytes), ThreadClocks.getAllocatedBytes(id));
    long nowGcPauseNanos = HeapMetrics.getGcPauseNanos();
    intervals.add(
        new ThreadInterval(
            attempt,
            phase,
            intervalStartNanos,
            nowNanos,
            nowCpuNanos < 0 ? -1 : nowCpuNanos - cpuNanos,
            nowAllocatedBytes < 0 ? -1 : nowAllocatedBytes - allocatedBytes,
            nowGcPauseNanos - gcPauseNanos,
            osCounters));
    intervalStartNanos = nowNanos;
    cpuNanos = nowCpuNanos;
    allocatedBytes = nowAllocatedBytes;
    gcPauseNanos = nowGcPauseNanos;
  }
}
