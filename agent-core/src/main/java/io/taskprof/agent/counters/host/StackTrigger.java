package io.taskprof.agent.counters.host;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conditions of the options {@code hosts} and {@code trigger}, which start stack sampling. */
final class StackTrigger {
  /** Longer than the system time peaks of class loading and of first touching a new heap. */
  private static final long SUSTAINED_MILLIS = 3_000;

  private static final long MIN_INTERVAL_MILLIS = 500;

  /** Below this CPU usage, the split into user and system time is mostly noise. */
  private static final double MIN_BUSY_CORES = 0.1;

  private @Nullable CounterSnapshot previous;
  private long highMillis;

  /** Whether {@code names} contains {@code host}, ignoring case and an omitted domain. */
  static boolean isListedHost(String host, List<String> names) {
    for (String name : names) {
      if (isNamePrefix(name.trim(), host) || isNamePrefix(host, name.trim())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isNamePrefix(String prefix, String hostName) {
    return !prefix.isEmpty()
        && (hostName + ".").regionMatches(true, 0, prefix + ".", 0, prefix.length() + 1);
  }

  /**
   * Whether system time has been at least {@code percent} of the process's CPU time for {@link
   * #SUSTAINED_MILLIS} without interruption.
   */
  boolean hasSustainedSystemTime(CounterSnapshot snapshot, double percent) {
    CounterSnapshot before = previous;
    if (before == null) {
      previous = snapshot;
    } else if (snapshot.timeMillis - before.timeMillis >= MIN_INTERVAL_MILLIS) {
      previous = snapshot;
      long intervalMillis = snapshot.timeMillis - before.timeMillis;
      Counters delta = snapshot.process.minus(before.process);
      boolean high =
          delta.getCpuNanos() >= MIN_BUSY_CORES * 1e6 * intervalMillis
              && 100.0 * delta.getSystemNanos() >= percent * delta.getCpuNanos();
      highMillis = high ? highMillis + intervalMillis : 0;
    }
    return highMillis >= SUSTAINED_MILLIS;
  }
}
