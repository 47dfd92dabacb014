package io.taskprof.agent.attempt;

import io.taskprof.agent.jvm.MonotonicClock;
import io.taskprof.agent.spi.AttemptHandle;
import io.taskprof.agent.spi.TaskMetricsSource;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counters;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Phase;
import io.taskprof.profile.TaskAttempt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The state of one attempt, from its beginning until it is recorded as ended. */
public final class RunningAttempt implements AttemptHandle {

  public final String id;
  public final String stage;

  private final AttemptTracker tracker;
  private final TaskThread taskThread;
  private final boolean firstInJvm;
  private final long startMillis = MonotonicClock.getEpochMillis();
  private final long startNanos = System.nanoTime();
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile String phase = "";
  private volatile @Nullable TaskMetricsSource metricsSource;
  private volatile boolean stacksEnabled = true;
  private volatile long wallNanos = -1;
  private volatile Outcome outcome = Outcome.UNKNOWN;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable Throwable outOfMemoryError;

  // Confined to the recorder thread.
  private final List<Phase> phases = new ArrayList<>(0);
  private Counters counters = Counters.NONE;
  private Map<String, Long> taskMetrics = Collections.emptyMap();
  private CallStack lastStack = CallStack.EMPTY;
  private boolean recorded;

  RunningAttempt(
      AttemptTracker tracker, TaskThread taskThread, String id, String stage, boolean firstInJvm) {
    this.tracker = tracker;
    this.taskThread = taskThread;
    this.id = id;
    this.stage = stage;
    this.firstInJvm = firstInJvm;
  }

  @Override
  public void setMetricsSource(TaskMetricsSource metricsSource) {
    this.metricsSource = metricsSource;
  }

  @Override
  public void disableStacks() {
    stacksEnabled = false;
  }

  @Override
  public void enterPhase(String name) {
    if (!hasEnded() && !name.equals(phase)) {
      phase = name;
      for (TaskThread thread : tracker.getThreads()) {
        thread.enterPhase(this);
      }
    }
  }

  @Override
  public void end(Outcome outcome, @Nullable Throwable failure) {
    if (ended.compareAndSet(false, true)) {
      this.outcome = outcome;
      this.failure = failure;
      wallNanos = System.nanoTime() - startNanos;
      taskThread.leave(this);
      tracker.onAttemptEnded(this);
    }
  }

  @Override
  public void recordThrown(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      outOfMemoryError = thrown;
    }
  }

  public boolean hasEnded() {
    return ended.get();
  }

  boolean runsOn(TaskThread thread) {
    return taskThread.equals(thread);
  }

  String getPhase() {
    return phase;
  }

  /**
   * Whether it has ended within {@code nanos}. False for the JVM's first attempt, which may be the
   * only one.
   */
  boolean isShorterThan(long nanos) {
    return wallNanos >= 0 && wallNanos < nanos && !firstInJvm;
  }

  boolean areStacksEnabled() {
    return stacksEnabled;
  }

  /** Returns false after {@link #toEndedAttempt}: helper threads may outlive the attempt. */
  boolean addUsage(ThreadInterval interval, Counters usage, boolean byTaskThread) {
    if (recorded) {
      return false;
    }
    counters = counters.plus(usage);
    if (!interval.phase.isEmpty()) {
      int index = 0;
      while (index < phases.size() && !phases.get(index).name.equals(interval.phase)) {
        index++;
      }
      long intervalStartMillis = startMillis + (interval.startNanos - startNanos) / 1_000_000;
      if (index == phases.size()) {
        phases.add(new Phase(interval.phase, intervalStartMillis, 0, Counters.NONE));
      }
      Phase accumulated = phases.get(index);
      long intervalNanos = byTaskThread ? interval.endNanos - interval.startNanos : 0;
      phases.set(
          index,
          new Phase(
              accumulated.name,
              Math.min(accumulated.startMillis, intervalStartMillis),
              accumulated.wallNanos + intervalNanos,
              accumulated.counters.plus(usage)));
    }
    return true;
  }

  void captureLastStack() {
    CallStack stack = FrameNames.toStack(taskThread.thread.getStackTrace());
    if (!hasEnded() && !stack.isEmpty()) {
      lastStack = stack;
    }
  }

  TaskAttempt toRunningAttempt(Outcome assumedOutcome, String jvmFailure) {
    TaskAttempt.Builder attempt = createBuilder(System.nanoTime() - startNanos);
    Throwable cause = outOfMemoryError;
    if (cause != null && assumedOutcome != Outcome.UNKNOWN) {
      return addFailure(attempt, cause).outcome(Outcome.FAILED).build();
    }
    return attempt.outcome(assumedOutcome).failure(jvmFailure).lastStack(lastStack).build();
  }

  TaskAttempt toEndedAttempt(String jvmFailure) {
    recorded = true;
    TaskAttempt.Builder attempt = createBuilder(wallNanos).outcome(outcome);
    Throwable cause = failure;
    if (cause != null) {
      addFailure(attempt, cause);
    } else if (outcome != Outcome.SUCCEEDED) {
      attempt
          .outcome(jvmFailure.isEmpty() ? outcome : Outcome.FAILED)
          .failure(jvmFailure)
          .lastStack(lastStack);
    }
    // Threads that the attempt created still refer to it, and must not retain the engine's objects.
    metricsSource = null;
    failure = null;
    outOfMemoryError = null;
    return attempt.build();
  }

  private TaskAttempt.Builder addFailure(TaskAttempt.Builder attempt, Throwable cause) {
    tracker.recordFailure(cause);
    return attempt
        .failure(cause.getClass().getName())
        .lastStack(FrameNames.toStack(cause.getStackTrace()));
  }

  private TaskAttempt.Builder createBuilder(long elapsedNanos) {
    TaskMetricsSource source = metricsSource;
    try {
      taskMetrics = source == null ? taskMetrics : source.readMetrics();
    } catch (Throwable e) {
      metricsSource = null;
      AgentLog.logError("reading an attempt's task metrics", e);
    }
    return TaskAttempt.builder(id, stage)
        .time(startMillis, elapsedNanos)
        .counters(counters)
        .phases(phases)
        .taskMetrics(taskMetrics);
  }
}
