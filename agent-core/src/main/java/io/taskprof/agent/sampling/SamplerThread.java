package io.taskprof.agent.sampling;

import io.taskprof.agent.attempt.AttemptTracker;
import io.taskprof.agent.attempt.TaskThread;
import io.taskprof.agent.counters.threads.SampledThread;
import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.jvm.safepoint.SafepointBudget;
import io.taskprof.agent.sampling.ThreadDumper.Dump;
import io.taskprof.agent.sampling.attribution.PollWindows;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.ThreadKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Polls the busy threads at random intervals: reads their clocks, and dumps those that ran. */
final class SamplerThread extends ProfilerThread {
  /** This many of the busiest threads are in every poll. */
  private static final int FREQUENT_THREAD_COUNT = 16;

  /** This many of the others are added to each poll, round robin. */
  private static final int ROTATING_THREAD_COUNT = 8;

  /** Bounds the heap usage while flushes are postponed, or if the recorder thread hangs. */
  private static final int MAX_WINDOWS_PER_BATCH = 40_000;

  private static final long LATE_WAKE_UP_NANOS = 1_000_000;
  private static final long RETRY_NANOS = 500_000_000;

  private final AgentContext context;
  private final AttemptTracker attempts;
  private final SafepointBudget budget;
  private final PollSchedule schedule;
  private final ThreadDumper dumper;
  private final ProcReader reader = new ProcReader();
  private final AtomicReference<@Nullable List<SampledThread>> newTargets = new AtomicReference<>();
  private List<SampledThread> targets = Collections.emptyList();
  private List<ThreadPoller> pollers = new ArrayList<>();
  private int taskThreadCount;
  private int rotationIndex;
  private long pollCount;
  private long lastCpuNanos;
  private long stallCount;

  /** When the next poll is due, less the time in GC pauses. */
  private long dueNanos = System.nanoTime();

  private volatile @Nullable Sampler sampler;
  private volatile boolean stopped;

  // Guarded by the lock.
  private final Object lock = new Object();
  private Map<Long, PollWindows> windowsByThreadId = new HashMap<>();
  private int windowCount;

  SamplerThread(
      AgentContext context,
      AttemptTracker attempts,
      SafepointBudget budget,
      PollSchedule schedule) {
    super("sampler");
    this.context = context;
    this.attempts = attempts;
    this.budget = budget;
    this.schedule = schedule;
    dumper = new ThreadDumper(context.getOptions().getLineCount());
  }

  /** Sets the sampler whose {@link Sampler#poll} is called at each poll. */
  void setSampler(@Nullable Sampler next) {
    sampler = next;
  }

  /**
   * @param threads in descending order of recent CPU time
   */
  void setTargets(List<SampledThread> threads) {
    newTargets.set(threads);
  }

  void requestStop() {
    stopped = true;
    LockSupport.unpark(this);
  }

  /** Returns the windows since the last call, by Java thread id. */
  Map<Long, PollWindows> drainWindows() {
    synchronized (lock) {
      Map<Long, PollWindows> drained = windowsByThreadId;
      windowsByThreadId = new HashMap<>();
      windowCount = 0;
      return drained;
    }
  }

  @Override
  protected void runTask() throws IOException {
    try {
      budget.useJvmCounters(context.getInstrumentation());
    } catch (Throwable e) {
      AgentLog.logError("reading the JVM's safepoint counters", e);
    }
    try {
      Throwable failure = null;
      while (!stopped) {
        try {
          // Not in the handler, which must not allocate: the heap may be full.
          if (failure != null) {
            sleepNanos(RETRY_NANOS);
            AgentLog.logError("taking thread dumps", failure);
            failure = null;
          }
          runPollCycle();
        } catch (Throwable e) {
          failure = e;
        }
      }
    } finally {
      for (ThreadPoller poller : pollers) {
        poller.setFilesOpen(false);
      }
    }
  }

  private void runPollCycle() throws IOException {
    updatePollers();
    long pauseNanos = pollThreads(selectPollers());
    long cpuNanos = ThreadClocks.getCurrentThreadCpuNanos();
    // The first two polls load classes, so their cost is not representative.
    schedule.recordPoll(pollCount++ < 2 ? 0 : cpuNanos - lastCpuNanos, pauseNanos);
    lastCpuNanos = cpuNanos;
    sleepUntilNextPoll();
  }

  /** Returns the time for which a safepoint stopped the JVM. */
  private long pollThreads(List<ThreadPoller> selected) {
    // Checked first, to minimise the delay between a thread's scheduler state and its stack.
    boolean dumpPermitted = budget.permitsDump() || ThreadDumper.USES_HANDSHAKES;
    SafepointBudget.Pause pause = budget.beginPause(!ThreadDumper.USES_HANDSHAKES);
    long gcPauseNanos = HeapMetrics.getGcPauseNanos();
    long nowNanos = System.nanoTime() - gcPauseNanos;
    stallCount += nowNanos - dueNanos > PollWindows.MIN_GAP_NANOS ? 1 : 0;
    dueNanos = nowNanos;
    List<ThreadPoller> dumped = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (ThreadPoller poller : selected) {
      poller.readClocks(gcPauseNanos, stallCount);
      if (dumpPermitted && poller.needsDump()) {
        dumped.add(poller);
        threads.add(poller.target.thread);
      }
    }
    long pauseNanos = 0;
    if (!threads.isEmpty()) {
      @Nullable Dump[] dumps = dumper.dumpThreads(threads);
      for (int i = 0; i < dumps.length; i++) {
        dumped.get(i).setDump(dumps[i]);
      }
      boolean reachedAllThreads =
          !ThreadDumper.USES_HANDSHAKES || selected.size() == pollers.size();
      pauseNanos = budget.endThreadDump(pause, reachedAllThreads);
    }
    endWindows(selected, dumpPermitted);
    Sampler current = sampler;
    if (current != null) {
      current.poll();
    }
    return pauseNanos;
  }

  private void endWindows(List<ThreadPoller> selected, boolean dumpPermitted) {
    synchronized (lock) {
      for (ThreadPoller poller : selected) {
        PollWindows windows =
            windowsByThreadId.computeIfAbsent(
                poller.target.thread.getId(), unused -> new PollWindows());
        if (windowCount < MAX_WINDOWS_PER_BATCH) {
          windowCount++;
          poller.endWindow(windows, dumpPermitted);
        }
      }
    }
  }

  private List<ThreadPoller> selectPollers() {
    int otherCount = pollers.size() - FREQUENT_THREAD_COUNT;
    if (otherCount <= ROTATING_THREAD_COUNT) {
      return pollers;
    }
    List<ThreadPoller> selected = new ArrayList<>(pollers.subList(0, FREQUENT_THREAD_COUNT));
    for (int i = 0; i < ROTATING_THREAD_COUNT; i++) {
      rotationIndex = (rotationIndex + 1) % otherCount;
      selected.add(pollers.get(FREQUENT_THREAD_COUNT + rotationIndex));
    }
    return selected;
  }

  /** Applies {@link #setTargets}, and adds new task threads without waiting for the next scan. */
  private void updatePollers() throws IOException {
    List<SampledThread> latest = newTargets.getAndSet(null);
    Collection<TaskThread> taskThreads = attempts.getThreads();
    if (latest == null && taskThreads.size() == taskThreadCount) {
      return;
    }
    taskThreadCount = taskThreads.size();
    targets = latest == null ? targets : latest;
    Map<Thread, SampledThread> merged = new LinkedHashMap<>();
    targets.forEach(target -> merged.put(target.thread, target));
    for (TaskThread taskThread : taskThreads) {
      boolean isTask = taskThread.kind == ThreadKind.TASK;
      merged.put(
          taskThread.thread, new SampledThread(taskThread.thread, taskThread.getOsId(), isTask));
    }

    Map<Thread, ThreadPoller> obsolete = new HashMap<>();
    pollers.forEach(poller -> obsolete.put(poller.target.thread, poller));
    List<ThreadPoller> next = new ArrayList<>();
    for (SampledThread target : merged.values()) {
      ThreadPoller poller = obsolete.remove(target.thread);
      poller = poller == null ? new ThreadPoller(target, reader) : poller;
      poller.target = target;
      poller.setFilesOpen(next.size() < FREQUENT_THREAD_COUNT);
      next.add(poller);
    }
    pollers = next;
    for (ThreadPoller poller : obsolete.values()) {
      poller.setFilesOpen(false);
    }
  }

  /** The intervals are random, to avoid aliasing with periodic behaviour of the task. */
  private void sleepUntilNextPoll() {
    long gcPauseNanos = HeapMetrics.getGcPauseNanos();
    long intervalNanos = schedule.getIntervalNanos(budget.isInDebt());
    long lateNanos =
        sleepNanos(intervalNanos / 2 + ThreadLocalRandom.current().nextLong(intervalNanos));
    if (lateNanos > LATE_WAKE_UP_NANOS && HeapMetrics.getGcPauseNanos() != gcPauseNanos) {
      // Right after a collection, a dump would show the allocation that caused it.
      sleepNanos(ThreadLocalRandom.current().nextLong(intervalNanos / 2));
    }
  }

  /** Returns the time by which the sleep exceeded {@code nanos}. */
  private long sleepNanos(long nanos) {
    dueNanos += nanos;
    long deadlineNanos = System.nanoTime() + nanos;
    long remainingNanos = nanos;
    while (remainingNanos > 0 && !stopped) {
      LockSupport.parkNanos(remainingNanos);
      remainingNanos = deadlineNanos - System.nanoTime();
    }
    return -remainingNanos;
  }
}
