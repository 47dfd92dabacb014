package io.taskprof.agent.jfr;

import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.profile.SafeNames;
import jdk.jfr.Category;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/**
 * Maps JFR's thread key to a thread. A dump of an in-memory recording describes only the threads
 * that started since the last dump or are still alive, so the samples of other threads could not be
 * attributed.
 */
@Name(ThreadEvent.NAME)
@Label("Live Thread")
@Category("taskprof")
@StackTrace(false)
final class ThreadEvent extends jdk.jfr.Event {
  static final String NAME = "taskprof.Thread";

  @Label("Thread")
  Thread thread;

  @Label("Java Thread Id")
  long javaThreadId;

  @Label("Thread Name")
  String javaName;

  private ThreadEvent(Thread live) {
    thread = live;
    javaThreadId = live.getId();
    javaName = SafeNames.toThreadLabel(live.getName());
  }

  /** Call when the recording starts, and after each dump. */
  static void emitAll() {
    for (Thread live : ThreadClocks.getLiveThreads()) {
      new ThreadEvent(live).commit();
    }
  }
}
