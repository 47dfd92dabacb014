package io.taskprof.agent.hprof;

import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.CounterSnapshot;
import java.lang.management.ManagementFactory;

/**
 * Determines the flushes at which hprof would have dumped its data: at the end, unless {@code
 * doe=n}, and on SIGQUIT. It must be registered before the listeners that query it.
 *
 * <p>Java code cannot handle SIGQUIT. The JVM's signal dispatcher thread sleeps until a signal
 * arrives, so an increase of its CPU time reveals one.
 */
final class DumpTrigger implements RecorderListener {
  private static final String MAPREDUCE_TASK_MAIN_CLASS = "org.apache.hadoop.mapred.YarnChild";

  private final AgentContext context;
  private boolean dispatcherSearched;
  private long dispatcherId;
  private long dispatcherCpuNanos;
  private boolean signalled;
  private boolean ended;
  private boolean isFinalFlush;
  private boolean due;

  DumpTrigger(AgentContext context) {
    this.context = context;
  }

  /** Returns whether the current flush is a dump. */
  boolean isDue() {
    return due;
  }

  /** Returns whether the current flush is the dump at the end. True for at most one flush. */
  boolean isFinalDump() {
    return due && isFinalFlush;
  }

  boolean isMapReduceTask() {
    return context.getMainClass().equals(MAPREDUCE_TASK_MAIN_CLASS);
  }

  @Override
  public void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
    if (!dispatcherSearched && JdkInternals.hasClass("java.lang.management.ManagementFactory")) {
      dispatcherId = findSignalDispatcherId();
    }
    dispatcherSearched = true;
    if (dispatcherId > 0) {
      long nanos = ManagementFactory.getThreadMXBean().getThreadCpuTime(dispatcherId);
      if (dispatcherCpuNanos > 0 && nanos > dispatcherCpuNanos) {
        signalled = true;
        context.requestFlush();
      }
      dispatcherCpuNanos = nanos;
    }
  }

  @Override
  public void onFlush(FlushContext recording, FlushReason reason) {
    // A MapReduce task flushes before it reports success, after which it may be killed at once.
    boolean taskDone = reason == FlushReason.REQUESTED && !signalled && isMapReduceTask();
    isFinalFlush = !ended && (reason == FlushReason.EXIT || taskDone);
    ended |= isFinalFlush;
    boolean isSignalFlush = signalled && reason == FlushReason.REQUESTED;
    signalled &= !isSignalFlush;
    due = isSignalFlush || (isFinalFlush && context.getOptions().is(AgentOption.DOE, "y"));
  }

  private static long findSignalDispatcherId() {
    Thread[] threads = new Thread[64];
    for (int i = ProfilerThread.getRootGroup().enumerate(threads, false) - 1; i >= 0; i--) {
      if (threads[i].getName().equals("Signal Dispatcher")) {
        return threads[i].getId();
      }
    }
    return 0;
  }
}
