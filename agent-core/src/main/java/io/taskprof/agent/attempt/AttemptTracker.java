package io.taskprof.agent.attempt;

import io.taskprof.agent.spi.AttemptRegistry;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ThreadKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Tracks the running attempts and their threads, and queues ended ones for aggregation. */
public final class AttemptTracker implements AttemptRegistry {
  /** If the recorder thread hangs, attempts beyond this backlog are dropped to bound heap use. */
  private static final int MAX_BACKLOG = 20_000;

  private final Map<Thread, TaskThread> threads = new ConcurrentHashMap<>();
  private final Set<RunningAttempt> runningAttempts = ConcurrentHashMap.newKeySet();
  private final Queue<RunningAttempt> endedAttempts = new ConcurrentLinkedQueue<>();
  private final Queue<TaskThread> changedThreads = new ConcurrentLinkedQueue<>();
  private final AtomicInteger backlogSize = new AtomicInteger();
  private final AtomicLong begunCount = new AtomicLong();

  private volatile @Nullable MemoryFailureKind memoryFailure;

  /** Threads that an attempt starts inherit it. */
  @SuppressWarnings("ThreadLocalUsage") // There is one instance in a JVM, outside tests.
  private final ThreadLocal<@Nullable RunningAttempt> currentAttempt =
      new InheritableThreadLocal<>();

  @Override
  public RunningAttempt begin(String id, String stage) {
    RunningAttempt attempt = getCurrentAttempt();
    if (attempt != null && attempt.id.equals(id)) {
      return attempt;
    }
    TaskThread taskThread = registerCurrentThread(ThreadKind.TASK);
    if (attempt != null && attempt.runsOn(taskThread)) {
      // The engine did not report its end, so it would otherwise count as running forever.
      attempt.end(Outcome.UNKNOWN, null);
    }
    attempt = new RunningAttempt(this, taskThread, id, stage, begunCount.getAndIncrement() == 0);
    if (backlogSize.get() < MAX_BACKLOG) {
      runningAttempts.add(attempt);
      taskThread.switchTo(attempt, false);
    } else {
      AgentLog.warn(
          "the recorder's backlog is full, so some attempts are missing; the JVM's totals include them");
    }
    currentAttempt.set(attempt);
    return attempt;
  }

  @Override
  public @Nullable RunningAttempt getCurrentAttempt() {
    RunningAttempt attempt = currentAttempt.get();
    return attempt == null || attempt.hasEnded() ? null : attempt;
  }

  @Override
  public void beginHelping() {
    RunningAttempt attempt = getCurrentAttempt();
    Object[] candidates = runningAttempts.toArray();
    if (attempt == null && candidates.length == 1) {
      attempt = (RunningAttempt) candidates[0];
    }
    TaskThread taskThread = registerCurrentThread(ThreadKind.HELPER);
    if (taskThread.kind == ThreadKind.HELPER) {
      taskThread.switchTo(attempt, false);
    }
  }

  @Override
  public void endHelping() {
    TaskThread taskThread = threads.get(Thread.currentThread());
    if (taskThread != null && taskThread.kind == ThreadKind.HELPER) {
      taskThread.switchTo(null, true);
    }
  }

  @Override
  public boolean addHelper(Thread helper, String attemptId) {
    for (RunningAttempt attempt : runningAttempts) {
      if (attempt.id.equals(attemptId)) {
        TaskThread taskThread = new TaskThread(this, helper, attempt);
        return threads.putIfAbsent(helper, taskThread) == null;
      }
    }
    return false;
  }

  @Override
  public void pollHelper(Thread helper) {
    TaskThread taskThread = threads.get(helper);
    if (taskThread != null) {
      taskThread.pollClocks();
    }
  }

  /** Stores the current stack of each running attempt. Each one takes a safepoint. */
  public void captureLastStacks() {
    for (RunningAttempt attempt : runningAttempts) {
      attempt.captureLastStack();
    }
  }

  /** Returns the kind of the latest {@link OutOfMemoryError} that failed an attempt, or null. */
  public @Nullable MemoryFailureKind getMemoryFailure() {
    return memoryFailure;
  }

  void recordFailure(Throwable failure) {
    MemoryFailureKind kind = MemoryFailureKind.fromThrowable(failure);
    if (kind != null) {
      memoryFailure = kind;
    }
  }

  public boolean hasBegunAny() {
    return begunCount.get() > 0;
  }

  @Override
  public long getRunningCount() {
    return runningAttempts.size();
  }

  public @Nullable TaskThread findThread(Thread thread) {
    return threads.get(thread);
  }

  /** Returns the threads that have registered or read their own counters since the last call. */
  public List<TaskThread> drainChangedThreads() {
    List<TaskThread> drained = new ArrayList<>();
    for (TaskThread thread = changedThreads.poll();
        thread != null;
        thread = changedThreads.poll()) {
      thread.markedChanged.set(false);
      drained.add(thread);
    }
    return drained;
  }

  public Collection<TaskThread> getThreads() {
    return threads.values();
  }

  void markChanged(TaskThread thread) {
    if (thread.markedChanged.compareAndSet(false, true)) {
      changedThreads.add(thread);
    }
  }

  void onAttemptEnded(RunningAttempt attempt) {
    if (runningAttempts.remove(attempt)) {
      backlogSize.incrementAndGet();
      endedAttempts.add(attempt);
    }
  }

  List<RunningAttempt> drainEndedAttempts() {
    List<RunningAttempt> attempts = new ArrayList<>();
    for (int remaining = backlogSize.get();
        remaining > 0 && !endedAttempts.isEmpty();
        remaining--) {
      attempts.add(endedAttempts.remove());
    }
    backlogSize.addAndGet(-attempts.size());
    return attempts;
  }

  Collection<RunningAttempt> getRunningAttempts() {
    return runningAttempts;
  }

  private TaskThread registerCurrentThread(ThreadKind kind) {
    TaskThread taskThread = threads.get(Thread.currentThread());
    if (taskThread == null) {
      taskThread = new TaskThread(this, kind);
      threads.put(taskThread.thread, taskThread);
      markChanged(taskThread);
    }
    return taskThread;
  }
}
