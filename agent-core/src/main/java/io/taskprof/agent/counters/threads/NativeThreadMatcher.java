package io.taskprof.agent.counters.threads;

import io.taskprof.agent.counters.ProcessCounterSource;
import io.taskprof.agent.jvm.ThreadClocks;
import java.util.ArrayList;
import java.util.List;

/**
 * Matches OS threads with Java threads, for which no API exists. Reading a thread's CPU clock makes
 * the kernel update its run time, so the value in /proc lies between two reads of the Java thread's
 * clock around it, to the nanosecond.
 */
final class NativeThreadMatcher {
  private NativeThreadMatcher() {}

  /**
   * Sets the Java thread of each of {@code osThreads} that matches exactly one of {@code
   * candidates}. Returns those that match none.
   */
  static List<OsThread> matchThreads(
      List<OsThread> osThreads, List<Thread> candidates, ProcessCounterSource source) {
    long[] beforeNanos = readCpuClocks(candidates);
    long[] osCpuNanos = new long[osThreads.size()];
    for (int i = 0; i < osCpuNanos.length; i++) {
      osCpuNanos[i] = source.readCpuNanos(osThreads.get(i).id);
    }
    long[] afterNanos = readCpuClocks(candidates);
    long toleranceNanos = source.getCpuResolutionNanos();

    List<OsThread> unmatched = new ArrayList<>();
    for (int i = 0; i < osCpuNanos.length; i++) {
      OsThread thread = osThreads.get(i);
      Thread match = null;
      int matchCount = 0;
      for (int j = 0; j < beforeNanos.length; j++) {
        boolean isMatch =
            source.usesJavaIds
                ? candidates.get(j).getId() == thread.id
                : osCpuNanos[i] > 0
                    && osCpuNanos[i] >= beforeNanos[j] - toleranceNanos
                    && osCpuNanos[i] <= afterNanos[j];
        if (isMatch && isCompatible(candidates.get(j), thread, toleranceNanos)) {
          match = candidates.get(j);
          matchCount++;
        }
      }
      if (matchCount == 1) {
        thread.javaThread = match;
      } else if (matchCount == 0 && osCpuNanos[i] > 0) {
        unmatched.add(thread);
      }
    }
    return unmatched;
  }

  /** A thread with a provisional kind matches only an application's thread of the same name. */
  private static boolean isCompatible(Thread javaThread, OsThread thread, long toleranceNanos) {
    String name = javaThread.getName();
    if (thread.hasProvisionalKind) {
      return name.startsWith(thread.osName) && ThreadClassifier.classifyJavaThread(name) == null;
    }
    return toleranceNanos == 0 || thread.osName.equals("java") || name.startsWith(thread.osName);
  }

  private static long[] readCpuClocks(List<Thread> threads) {
    long[] nanos = new long[threads.size()];
    for (int i = 0; i < nanos.length; i++) {
      nanos[i] = ThreadClocks.getCpuNanos(threads.get(i).getId());
    }
    return nanos;
  }
}
