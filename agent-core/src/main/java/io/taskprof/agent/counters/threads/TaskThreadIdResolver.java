package io.taskprof.agent.counters.threads;

import io.taskprof.agent.attempt.TaskThread;
import io.taskprof.agent.counters.ProcessCounterSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the OS thread ids of task threads where /proc/thread-self is missing, as before Linux 3.17.
 * Without its id, all of a thread's CPU time would count as user time.
 */
final class TaskThreadIdResolver {
  private TaskThreadIdResolver() {}

  /** A thread whose clock matches several OS threads stays unresolved until the next call. */
  static void resolveIds(
      Collection<TaskThread> taskThreads,
      Map<Long, OsThread> knownThreads,
      ProcessCounterSource source) {
    Map<Thread, TaskThread> unresolved = new HashMap<>();
    for (TaskThread taskThread : taskThreads) {
      if (taskThread.getOsId() == 0 && taskThread.thread.isAlive()) {
        unresolved.put(taskThread.thread, taskThread);
      }
    }
    if (unresolved.isEmpty()) {
      return;
    }
    List<OsThread> candidates = new ArrayList<>();
    for (long id : source.listThreadIds()) {
      OsThread thread = knownThreads.get(id);
      boolean isOther =
          thread != null
              && (thread.javaThread == null
                  ? thread.kind != null
                  : !unresolved.containsKey(thread.javaThread));
      if (!isOther) {
        candidates.add(new OsThread(id));
      }
    }
    NativeThreadMatcher.matchThreads(candidates, new ArrayList<>(unresolved.keySet()), source);
    for (TaskThread taskThread : unresolved.values()) {
      List<OsThread> matches = new ArrayList<>(candidates);
      matches.removeIf(candidate -> !taskThread.thread.equals(candidate.javaThread));
      if (matches.size() == 1) {
        taskThread.setOsId(matches.get(0).id, true);
      }
    }
  }
}
