package io.taskprof.agent.counters.threads;

import io.taskprof.profile.Counters;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.ThreadUsage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The final counters of exited threads, aggregated by name pattern to bound the memory. */
final class ExitedThreads {
  private static final int MAX_NAMES = 200;

  private final Map<String, OsThread> aggregatesByKey = new LinkedHashMap<>();
  private final Map<String, Long> countsByKey = new HashMap<>();
  private Counters total = Counters.NONE;

  void addThread(OsThread thread) {
    String name = FrameNames.getThreadPattern(thread.name);
    if (aggregatesByKey.size() >= MAX_NAMES && !aggregatesByKey.containsKey(thread.kind + name)) {
      name = SampleLabels.OTHER_THREADS;
    }
    String key = thread.kind + name;
    OsThread aggregate = aggregatesByKey.computeIfAbsent(key, unused -> new OsThread(0));
    aggregate.name = name;
    aggregate.kind = thread.kind;
    aggregate.counters = aggregate.counters.plus(thread.counters);
    countsByKey.merge(key, 1L, Long::sum);
    total = total.plus(thread.counters);
  }

  Counters getTotal() {
    return total;
  }

  List<ThreadUsage> getUsage(boolean isEngineless) {
    List<ThreadUsage> usage = new ArrayList<>();
    aggregatesByKey.forEach((key, sum) -> {
      long threadCount = countsByKey.getOrDefault(key, 0L);
      usage.add(new ThreadUsage(sum.name, sum.getKind(isEngineless), threadCount, sum.counters));
    });
    return usage;
  }
}
