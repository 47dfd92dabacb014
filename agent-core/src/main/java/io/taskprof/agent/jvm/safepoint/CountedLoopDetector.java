package io.taskprof.agent.jvm.safepoint;

import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.support.ProfilerThread;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Predicts, without a safepoint, whether a safepoint may stall other threads. On JDK 8, and with
 * the serial and parallel collectors on any JDK, C2 compiles counted loops without safepoint polls,
 * and a safepoint stops all other threads until such a loop ends. A running thread is assumed to be
 * outside such a loop if it has recently allocated, been in native code or reached a safepoint
 * promptly. Not thread-safe.
 */
final class CountedLoopDetector {
  private static final long POLL_VALIDITY_NANOS = 250_000_000;
  private static final long ACTIVITY_LIFETIME_NANOS = 5_000_000_000L;
  private static final long ACTIVITY_SCAN_NANOS = 500_000_000;

  /** JDK 8 searches all threads for each clock that is read. */
  private static final int MAX_SCANNED_THREADS = 200;

  private static final class ThreadState {
    final Thread thread;
    long cpuNanos;
    long allocatedBytes;
    long lastPollNanos = System.nanoTime() - POLL_VALIDITY_NANOS;

    /** Whether it allocated between the last two updates. */
    boolean hasAllocated;

    boolean isRunning;
    boolean mayBeInLoop;

    ThreadState(Thread thread) {
      this.thread = thread;
    }
  }

  private final Map<Thread, ThreadState> states = new HashMap<>();
  private Map<Long, Long> cpuNanosByThreadId = new HashMap<>();
  private long lastScanNanos = System.nanoTime() - ACTIVITY_LIFETIME_NANOS;
  private long lastActivityNanos = lastScanNanos;

  static boolean isNeeded() {
    String collectors = HeapMetrics.getCollectorNames();
    return JdkInternals.getJavaVersion() == 8
        || !(collectors.contains("G1")
            || collectors.contains("ZGC")
            || collectors.contains("Shenandoah"));
  }

  /**
   * Also reads the threads' clocks: the prediction needs consecutive reads, and calls of {@link
   * #mayStall} may be rare.
   */
  void setBusyThreads(List<Thread> threads) {
    states.keySet().retainAll(threads);
    threads.forEach(thread -> states.computeIfAbsent(thread, ThreadState::new));
    findLoopingThreads().forEach(this::scanOtherThreads);
  }

  /** Whether a busy thread may be in a loop without polls while another thread has work to do. */
  boolean mayStall() {
    List<Thread> loopingThreads = findLoopingThreads();
    if (loopingThreads.size() != 1 || ThreadClocks.getLiveThreadCount() > MAX_SCANNED_THREADS) {
      return !loopingThreads.isEmpty();
    }
    scanOtherThreads(loopingThreads.get(0));
    return System.nanoTime() - lastActivityNanos < ACTIVITY_LIFETIME_NANOS;
  }

  private List<Thread> findLoopingThreads() {
    long nowNanos = System.nanoTime();
    List<Thread> loopingThreads = new ArrayList<>(0);
    for (ThreadState state : states.values()) {
      updateState(state, nowNanos);
      if (state.mayBeInLoop) {
        loopingThreads.add(state.thread);
      }
    }
    return loopingThreads;
  }

  /** Records that all threads that ran at the last {@link #mayStall} have polled promptly. */
  void recordPromptSafepoint() {
    long nowNanos = System.nanoTime();
    for (ThreadState state : states.values()) {
      if (state.isRunning || state.mayBeInLoop) {
        state.lastPollNanos = nowNanos;
        state.mayBeInLoop = false;
      }
    }
  }

  /**
   * Updates {@link ThreadState#mayBeInLoop}, which stays as it is while the thread does not run.
   */
  private static void updateState(ThreadState state, long nowNanos) {
    long id = state.thread.getId();
    long cpuNanos = ThreadClocks.getCpuNanos(id);
    state.isRunning = cpuNanos != state.cpuNanos;
    if (!state.isRunning) {
      state.hasAllocated &= state.thread.getState() == Thread.State.RUNNABLE;
      return;
    }
    state.cpuNanos = cpuNanos;
    long allocatedBytes = ThreadClocks.getAllocatedBytes(id);
    if (allocatedBytes != state.allocatedBytes) {
      // One allocation may precede a long loop, so two consecutive intervals must have one.
      state.lastPollNanos = state.hasAllocated ? nowNanos : state.lastPollNanos;
    }
    state.hasAllocated = allocatedBytes != state.allocatedBytes;
    state.allocatedBytes = allocatedBytes;
    state.mayBeInLoop =
        nowNanos - state.lastPollNanos >= POLL_VALIDITY_NANOS && isInJavaCode(state.thread);
  }

  private static boolean isInJavaCode(Thread thread) {
    if (thread.getState() != Thread.State.RUNNABLE) {
      return false;
    }
    // Without a stack depth this needs no safepoint.
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
    return info != null && !info.isInNative();
  }

  /**
   * Updates {@link #lastActivityNanos} from the clocks of all threads but {@code loopingThread}.
   */
  private void scanOtherThreads(Thread loopingThread) {
    long nowNanos = System.nanoTime();
    if (nowNanos - lastScanNanos >= ACTIVITY_SCAN_NANOS
        && ThreadClocks.getLiveThreadCount() <= MAX_SCANNED_THREADS) {
      boolean hasBaseline = nowNanos - lastScanNanos < ACTIVITY_LIFETIME_NANOS;
      Map<Long, Long> previous = cpuNanosByThreadId;
      cpuNanosByThreadId = new HashMap<>();
      lastScanNanos = nowNanos;
      for (Thread thread : ThreadClocks.getLiveThreads()) {
        if (!thread.equals(loopingThread) && !isServiceThread(thread)) {
          Long cpuNanos = ThreadClocks.getCpuNanos(thread.getId());
          cpuNanosByThreadId.put(thread.getId(), cpuNanos);
          if (!hasBaseline) {
            // Another thread counts as active until the next scan.
            lastActivityNanos = nowNanos - ACTIVITY_LIFETIME_NANOS + ACTIVITY_SCAN_NANOS;
          } else if (!cpuNanos.equals(previous.get(thread.getId()))) {
            lastActivityNanos = nowNanos;
          }
        }
      }
    }
  }

  /** Whether the thread belongs to the JVM, JFR or the profiler. */
  private static boolean isServiceThread(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    return group == null
        || thread.getName().startsWith("JFR ")
        || group.equals(ProfilerThread.getRootGroup())
        || group.getName().equals("InnocuousThreadGroup");
  }
}
