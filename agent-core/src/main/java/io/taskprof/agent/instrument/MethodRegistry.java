package io.taskprof.agent.instrument;

import java.util.HashMap;
import java.util.Map;

/**
 * Assigns ids to instrumented methods. Classes with the same name share ids across class loaders.
 */
final class MethodRegistry {
  static final int MAX_METHODS = 20_000;
  static final int MAX_COUNTERS = 3_000;
  static final int NONE = -1;

  private static final MethodStats[] BY_ID = new MethodStats[MAX_METHODS];
  private static final Map<String, Integer> IDS = new HashMap<>();

  /** A dummy method id, for linking the timed code path at start-up. */
  static final int WARM_UP_ID = register("");

  private static int reservedCounters;

  private MethodRegistry() {}

  /** Returns the id of {@code pkg.Class.method}, or {@link #NONE} if no id is left. */
  static synchronized int register(String method) {
    Integer id = IDS.get(method);
    if (id == null) {
      if (IDS.size() == MAX_METHODS) {
        return NONE;
      }
      id = IDS.size();
      BY_ID[id] = new MethodStats(method);
      IDS.put(method, id);
    }
    return id;
  }

  /**
   * Returns the counter index of the trivial method {@code id}, or {@link #NONE} if none is left.
   */
  static synchronized int registerTrivial(int id) {
    MethodStats stats = BY_ID[id];
    if (stats.counterIndex == NONE) {
      stats.counterIndex = reserveCounters(1);
    }
    return stats.counterIndex;
  }

  /**
   * Returns the first of {@code count} consecutive counter indexes, or {@link #NONE} if too few are
   * left.
   */
  static synchronized int reserveCounters(int count) {
    if (reservedCounters + count > MAX_COUNTERS) {
      return NONE;
    }
    reservedCounters += count;
    return reservedCounters - count;
  }

  static synchronized int findId(String method) {
    return IDS.getOrDefault(method, NONE);
  }

  static synchronized int size() {
    return IDS.size();
  }

  static MethodStats get(int id) {
    return BY_ID[id];
  }
}
