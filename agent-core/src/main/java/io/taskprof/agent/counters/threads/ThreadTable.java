package io.taskprof.agent.counters.threads;

import static io.taskprof.agent.counters.threads.OsThread.MIN_ACTIVE_NANOS;

import io.taskprof.agent.attempt.AttemptTracker;
import io.taskprof.agent.attempt.TaskThread;
import io.taskprof.agent.counters.ProcessCounterSource;
import io.taskprof.agent.counters.ThreadCounters;
import io.taskprof.agent.counters.threads.OsThread.ScanLevel;
import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.profile.Counters;
import io.taskprof.profile.SafeNames;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Scans the counters of the process's threads. Active threads are read in every scan and idle ones
 * round robin, so that a scan stays cheap with thousands of threads. Confined to the recorder
 * thread.
 */
public final class ThreadTable {
  /** The thread name for {@link #getRemainder}. */
  public static final String UNSCANNED_THREADS_NAME = "[between readings]";

  private static final long MAX_UNEXPLAINED_NANOS = 60_000_000;
  private static final int IDLE_THREADS_PER_SCAN = 8;

  /** With more active threads, scans other than full ones use {@link ScanLevel#CPU_ONLY}. */
  static final int MAX_BUSY_THREADS = 32;

  private final ProcessCounterSource source;
  private final AttemptTracker attempts;
  private final Map<Long, OsThread> liveThreads = new LinkedHashMap<>();
  private final ExitedThreads exitedThreads = new ExitedThreads();
  private final List<OsThread> justExited = new ArrayList<>();
  private Counters remainder = Counters.NONE;
  private long remainderAtFullScanNanos;

  private boolean isEngineless;
  private int nextIdleIndex;
  private int lastActiveCount;

  private ThreadRanking ranking = new ThreadRanking(Collections.emptyList(), false, false);

  public ThreadTable(ProcessCounterSource source, AttemptTracker attempts) {
    this.source = source;
    this.attempts = attempts;
  }

  /** Call before the task threads' intervals are aggregated. */
  public void resolveTaskThreadIds() {
    if (!source.usesJavaIds) {
      TaskThreadIdResolver.resolveIds(attempts.getThreads(), liveThreads, source);
    }
  }

  /**
   * Returns the process's counters: the sum over its threads, plus {@link #getRemainder}.
   *
   * @param isFullScan whether to read every thread
   * @param isEngineless whether the application's threads are task threads
   */
  public Counters scanThreads(boolean isFullScan, boolean isEngineless) {
    this.isEngineless = isEngineless;
    justExited.clear();

    updateThreadList();
    int index = 0;
    int activeCount = 0;
    ScanLevel level =
        isFullScan
            ? ScanLevel.FULL
            : lastActiveCount > MAX_BUSY_THREADS ? ScanLevel.CPU_ONLY : ScanLevel.NORMAL;
    int firstIdleIndex = nextIdleIndex % Math.max(1, liveThreads.size());
    nextIdleIndex = firstIdleIndex + IDLE_THREADS_PER_SCAN;
    for (OsThread thread : liveThreads.values()) {
      if (isFullScan || thread.active || (index >= firstIdleIndex && index < nextIdleIndex)) {
        thread.refreshCounters(source, level);
      }
      activeCount += thread.active ? 1 : 0;
      index++;
    }
    lastActiveCount = activeCount;
    Counters total = source.readProcessCounters();
    if (!isFullScan
        && total.getCpuNanos() - sumCounters().getCpuNanos() - remainderAtFullScanNanos
            > MAX_UNEXPLAINED_NANOS) {
      // The process used more CPU time than its active threads, so an idle thread has become
      // active.
      for (OsThread thread : liveThreads.values()) {
        if (!thread.active) {
          thread.refreshCounters(source, level);
        }
      }
      isFullScan = true;
    }
    matchJavaThreads();

    // The kernel splits each thread and the process into user and system time separately, so only
    // the totals can be compared.
    Counters sum = sumCounters();
    Counters excess = total.minus(sum);
    long excessNanos = Math.max(0, total.getCpuNanos() - sum.getCpuNanos());
    remainder =
        ThreadCounters.setCpuProportionally(excess, excessNanos, excess.toBuilder()).build();
    remainderAtFullScanNanos = isFullScan ? excessNanos : remainderAtFullScanNanos;
    ranking = new ThreadRanking(liveThreads.values(), isEngineless, source.usesJavaIds);
    return sum.plus(remainder);
  }

  /** Returns the live threads, and those whose exit the last scan detected. */
  public List<OsThread> getRecentThreads() {
    List<OsThread> threads = new ArrayList<>(liveThreads.values());
    threads.addAll(justExited);
    return threads;
  }

  public Map<ThreadKind, Counters> getCountersByKind() {
    Map<ThreadKind, Counters> countersByKind = new EnumMap<>(ThreadKind.class);
    for (ThreadUsage usage : getAllUsage()) {
      countersByKind.merge(usage.kind, usage.counters, Counters::plus);
    }
    return countersByKind;
  }

  /** Returns the threads with the most CPU time, and the sum of the others for each kind. */
  public List<ThreadUsage> getTopUsage() {
    return ThreadRanking.selectTopUsage(getAllUsage());
  }

  /** Returns the ranking as of the last scan. */
  public ThreadRanking getRanking() {
    return ranking;
  }

  public int getLiveCount() {
    return liveThreads.size();
  }

  public List<Long> getLiveIds(ThreadKind kind) {
    List<Long> ids = new ArrayList<>();
    for (OsThread thread : liveThreads.values()) {
      if (thread.getKind(isEngineless) == kind
          && thread.javaThread != null
          && !source.usesJavaIds) {
        ids.add(thread.id);
      }
    }
    return ids;
  }

  /** Returns the process's counters less its threads', mostly of threads that exited unscanned. */
  public Counters getRemainder() {
    return remainder;
  }

  /** The JDK has a reaper thread for each live child process, and for a minute after its exit. */
  public boolean hasStartedProcesses() {
    for (OsThread thread : liveThreads.values()) {
      if (thread.name.startsWith("process reaper")) {
        return true;
      }
    }
    return false;
  }

  private List<ThreadUsage> getAllUsage() {
    List<ThreadUsage> usages = exitedThreads.getUsage(isEngineless);
    for (OsThread thread : liveThreads.values()) {
      usages.add(new ThreadUsage(thread.name, thread.getKind(isEngineless), 1, thread.counters));
    }
    if (isEngineless && !source.usesJavaIds) {
      // The JVM's internal threads are long-lived, so the remainder is the application's. Its I/O
      // is omitted, because the kernel adds the I/O of reaped children to the process.
      Counters cpu = Counters.ofCpu(remainder.getUserNanos(), remainder.getSystemNanos());
      usages.add(new ThreadUsage(UNSCANNED_THREADS_NAME, ThreadKind.TASK, 0, cpu));
    }
    return usages;
  }

  private Counters sumCounters() {
    Counters sum = exitedThreads.getTotal();
    for (OsThread thread : liveThreads.values()) {
      sum = sum.plus(thread.counters);
    }
    return sum;
  }

  private void updateThreadList() {
    Set<Long> listed = new HashSet<>();
    for (long id : source.listThreadIds()) {
      listed.add(id);
      liveThreads.computeIfAbsent(id, OsThread::new);
    }
    for (OsThread thread : liveThreads.values()) {
      // A listing fails if no file descriptor is free, and may skip a thread while others exit.
      if (!listed.contains(thread.id) && source.hasExited(thread.id)) {
        justExited.add(thread);
      }
    }
    // Between detection and removal, so that a thread's final counters cannot add it a second time.
    attempts.drainChangedThreads().forEach(this::registerTaskThread);
    for (OsThread thread : justExited) {
      liveThreads.remove(thread.id);
      thread.exited = true;
      exitedThreads.addThread(thread);
    }
  }

  /** Copies the name, kind and counters that {@code taskThread} reported. It may have exited. */
  private void registerTaskThread(TaskThread taskThread) {
    long id = source.usesJavaIds ? taskThread.thread.getId() : taskThread.getOsId();
    if (id <= 0) {
      return;
    }
    OsThread thread = liveThreads.computeIfAbsent(id, OsThread::new);
    thread.kind = taskThread.kind;
    thread.javaThread = taskThread.thread;
    thread.name = taskThread.name;
    thread.active = true;
    if (taskThread.getLatestCounters().getCpuNanos() > thread.counters.getCpuNanos()) {
      thread.mergeCounters(taskThread.getLatestCounters());
    }
  }

  private void matchJavaThreads() {
    List<OsThread> unmatched = new ArrayList<>();
    Set<Thread> matched = new HashSet<>();
    for (OsThread thread : liveThreads.values()) {
      if (thread.javaThread != null) {
        matched.add(thread.javaThread);
      } else if ((thread.kind == null || thread.hasProvisionalKind)
          && (thread.recentCpuNanos >= MIN_ACTIVE_NANOS || thread.matchAttemptCount == 0)) {
        unmatched.add(thread);
      }
    }
    if (unmatched.isEmpty() || !ThreadClocks.AVAILABLE) {
      return;
    }
    List<Thread> candidates = new ArrayList<>(Arrays.asList(ThreadClocks.getLiveThreads()));
    candidates.removeIf(matched::contains);
    for (OsThread nativeThread : NativeThreadMatcher.matchThreads(unmatched, candidates, source)) {
      nativeThread.hasProvisionalKind = false;
      // An unnamed native thread is the launcher's primordial thread, or a GC thread of JDK 8.
      if (nativeThread.osName.equals("java")) {
        nativeThread.kind =
            nativeThread.id == source.pid || JdkInternals.getJavaVersion() > 8
                ? ThreadKind.OTHER
                : ThreadKind.GC;
      }
    }
    for (OsThread thread : unmatched) {
      thread.matchAttemptCount++;
      Thread javaThread = thread.javaThread;
      if (javaThread != null) {
        String name = javaThread.getName();
        thread.name = name.equals("DestroyJavaVM") ? "main" : SafeNames.toThreadLabel(name);
        thread.kind = ThreadClassifier.classifyJavaThread(name);
        thread.mergeCounters(thread.counters);
        TaskThread taskThread = attempts.findThread(javaThread);
        if (taskThread != null) {
          taskThread.setOsId(thread.id, !source.usesJavaIds);
        }
      }
    }
  }
}
