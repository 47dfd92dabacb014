package io.taskprof.agent.jfr;

import io.taskprof.agent.counters.threads.OsThread;
import io.taskprof.profile.Counter;
import jdk.jfr.Category;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** A thread's cumulative CPU and run-queue time, for external JFR tools. */
@Name(ThreadCpuEvent.NAME)
@Label("Thread CPU")
@Category("taskprof")
@StackTrace(false)
final class ThreadCpuEvent extends jdk.jfr.Event {
  static final String NAME = "taskprof.ThreadCpu";

  @Label("Thread Name")
  String name;

  @Label("OS Thread Id")
  long osThreadId;

  @Label("User CPU")
  @Timespan
  long user;

  @Label("System CPU")
  @Timespan
  long system;

  @Label("Run Queue Wait")
  @Timespan
  long runQueue;

  ThreadCpuEvent(OsThread thread) {
    name = thread.getName();
    osThreadId = thread.id;
    user = thread.getCounters().getUserNanos();
    system = thread.getCounters().getSystemNanos();
    runQueue = thread.getCounters().get(Counter.RUN_QUEUE_NANOS);
  }
}
