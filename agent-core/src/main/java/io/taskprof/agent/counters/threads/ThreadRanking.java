package io.taskprof.agent.counters.threads;

import io.taskprof.profile.Counters;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Selects threads by CPU time, for sampling and for the profile's table of threads. */
public final class ThreadRanking {
  private static final int MAX_USAGE_ROWS = 40;
  private static final long MIN_USAGE_ROW_NANOS = 1_000_000;
  private static final long MIN_SIGNIFICANT_NANOS = 20_000_000;

  /** The task threads and all other active Java threads, by descending recent CPU time. */
  public final List<SampledThread> sampledThreads = new ArrayList<>();

  private final List<OsThread> rankedThreads;
  private final boolean isEngineless;
  private final long significantNanos;

  ThreadRanking(Collection<OsThread> liveThreads, boolean isEngineless, boolean usesJavaIds) {
    this.isEngineless = isEngineless;
    long applicationNanos = 0;
    for (OsThread thread : liveThreads) {
      applicationNanos += thread.kind == null ? thread.counters.getCpuNanos() : 0;
    }
    significantNanos = Math.max(MIN_SIGNIFICANT_NANOS, applicationNanos / 200);
    rankedThreads = new ArrayList<>(liveThreads);
    rankedThreads.removeIf(thread -> !isTaskThread(thread) && !isActive(thread));
    rankedThreads.sort(Comparator.comparingLong(thread -> -thread.recentCpuNanos));
    for (OsThread thread : rankedThreads) {
      if (thread.javaThread != null && !ThreadClassifier.isCarrier(thread.javaThread)) {
        long osId = usesJavaIds ? 0 : thread.id;
        sampledThreads.add(new SampledThread(thread.javaThread, osId, isTaskThread(thread)));
      }
    }
  }

  /**
   * Whether the waits of {@code thread} are recorded in an engineless JVM. The waits of idle thread
   * pools and selectors would dominate those of the threads that do the work.
   */
  public boolean isSignificant(OsThread thread) {
    return thread.javaThread != null
        && (thread.name.equals("main") || thread.counters.getCpuNanos() >= significantNanos);
  }

  /** Returns the first {@link ThreadTable#MAX_BUSY_THREADS} of {@link #sampledThreads}. */
  public List<Thread> getBusyThreads() {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < Math.min(sampledThreads.size(), ThreadTable.MAX_BUSY_THREADS); i++) {
      threads.add(sampledThreads.get(i).thread);
    }
    return threads;
  }

  /**
   * Returns the task thread with the highest recent CPU time, or {@code fallback} if all are idle.
   */
  public Thread getBusiestTaskThread(Thread fallback) {
    for (OsThread thread : rankedThreads) {
      if (thread.getKind(isEngineless) == ThreadKind.TASK
          && thread.javaThread != null
          && thread.recentCpuNanos > OsThread.MIN_ACTIVE_NANOS) {
        return thread.javaThread;
      }
    }
    return fallback;
  }

  /**
   * Sorts {@code rows} by CPU time. Returns the top rows, and a sum of the others for each kind.
   */
  static List<ThreadUsage> selectTopUsage(List<ThreadUsage> rows) {
    rows.sort(Comparator.comparingLong(row -> -row.counters.getCpuNanos()));
    List<ThreadUsage> topRows = new ArrayList<>();
    Map<ThreadKind, ThreadUsage> sumsByKind = new EnumMap<>(ThreadKind.class);
    for (ThreadUsage row : rows) {
      ThreadUsage sum = sumsByKind.get(row.kind);
      if (topRows.size() < MAX_USAGE_ROWS && row.counters.getCpuNanos() >= MIN_USAGE_ROW_NANOS) {
        topRows.add(row);
      } else {
        long count = sum == null ? row.count : sum.count + row.count;
        Counters counters = sum == null ? row.counters : sum.counters.plus(row.counters);
        sumsByKind.put(row.kind, new ThreadUsage("[minor threads]", row.kind, count, counters));
      }
    }
    topRows.addAll(sumsByKind.values());
    return topRows;
  }

  private boolean isTaskThread(OsThread thread) {
    return thread.getKind(isEngineless) == ThreadKind.TASK
        && (!isEngineless || isSignificant(thread));
  }

  private static boolean isActive(OsThread thread) {
    return thread.kind != ThreadKind.PROFILER && thread.recentCpuNanos >= OsThread.MIN_ACTIVE_NANOS;
  }
}
