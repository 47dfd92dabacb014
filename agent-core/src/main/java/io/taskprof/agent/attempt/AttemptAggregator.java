package io.taskprof.agent.attempt;

import io.taskprof.agent.counters.ThreadCounters;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Apportions the task threads' counters to attempts, and records those. Confined to the recorder
 * thread.
 */
public final class AttemptAggregator {
  /** Receives each thread's aggregated intervals in chronological order, and each ended attempt. */
  public interface Listener {
    void onInterval(
        TaskThread thread, AttemptContext context, long startNanos, long endNanos, Counters usage);

    void onAttemptEnded(TaskAttempt attempt);
  }

  private final AttemptTracker attempts;
  private final ProcReader reader = new ProcReader();
  private final Map<TaskThread, Counters> lastOsCounters = new HashMap<>();
  private @Nullable Listener listener;

  public AttemptAggregator(AttemptTracker attempts) {
    this.attempts = attempts;
  }

  public void setListener(@Nullable Listener listener) {
    this.listener = listener;
  }

  /**
   * Adds all running and newly ended attempts to {@code sink}.
   *
   * @param runningOutcome the outcome to record for attempts that are still running
   * @param jvmFailure the class of the error that is ending the JVM and its attempts, or empty
   */
  public void aggregate(ProfileSink sink, Outcome runningOutcome, String jvmFailure) {
    // Drained first, so that the loop below includes all their intervals.
    List<RunningAttempt> ended = attempts.drainEndedAttempts();
    for (Iterator<TaskThread> iterator = attempts.getThreads().iterator(); iterator.hasNext(); ) {
      TaskThread thread = iterator.next();
      boolean alive = thread.thread.isAlive();
      aggregateThread(thread, thread.drainIntervals(reader));
      if (!alive) {
        iterator.remove();
        lastOsCounters.remove(thread);
      }
    }
    for (RunningAttempt attempt : ended) {
      TaskAttempt result = attempt.toEndedAttempt(jvmFailure);
      sink.putAttempt(result);
      if (listener != null) {
        listener.onAttemptEnded(result);
      }
    }
    for (RunningAttempt attempt : attempts.getRunningAttempts()) {

      sink.putAttempt(attempt.toRunningAttempt(runningOutcome, jvmFailure));
    }
  }

  /**
   * Apportions the difference between two reads of /proc to the intervals between them, by CPU
   * time.
   */
  private void aggregateThread(TaskThread thread, List<ThreadInterval> intervals) {
    int startIndex = 0;
    for (int endIndex = 1; endIndex <= intervals.size(); endIndex++) {
      Counters osCounters = intervals.get(endIndex - 1).osCounters;
      if (osCounters != null || endIndex == intervals.size()) {
        Counters before = lastOsCounters.getOrDefault(thread, thread.initialCounters);
        Counters after =
            osCounters == null || osCounters.getCpuNanos() < before.getCpuNanos()
                ? before
                : osCounters;
        lastOsCounters.put(thread, after);
        apportion(thread, intervals.subList(startIndex, endIndex), after.minus(before), after);
        startIndex = endIndex;
      }
    }
  }

  private void apportion(
      TaskThread thread, List<ThreadInterval> intervals, Counters delta, Counters lifetime) {
    long totalWeight = 0;
    for (ThreadInterval interval : intervals) {
      totalWeight += getWeight(interval);
    }
    for (ThreadInterval interval : intervals) {
      Counters portion =
          delta.times(
              totalWeight == 0
                  ? 1.0 / intervals.size()
                  : getWeight(interval) / (double) totalWeight);
      Counters.Builder usage =
          portion.toBuilder().set(Counter.ALLOCATED_BYTES, interval.allocatedBytes);
      if (interval.cpuNanos >= 0) {
        ThreadCounters.setCpuProportionally(
            delta.getCpuNanos() > 0 ? delta : lifetime, interval.cpuNanos, usage);
      }
      boolean isTask = thread.kind == ThreadKind.TASK;
      if (isTask) {
        usage.set(Counter.GC_PAUSE_NANOS, interval.gcPauseNanos);
      }
      Counters counters = usage.build();
      boolean attributed =
          interval.attempt != null && interval.attempt.addUsage(interval, counters, isTask);
      if (listener != null) {
        listener.onInterval(
            thread,
            AttemptContext.of(attributed ? interval.attempt : null, interval.phase),
            interval.startNanos,
            interval.endNanos,
            counters);
      }
    }
  }

  private static long getWeight(ThreadInterval interval) {
    return interval.cpuNanos >= 0 ? interval.cpuNanos : interval.endNanos - interval.startNanos;
  }
}
