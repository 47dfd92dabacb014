package io.taskprof.agent;

import io.taskprof.agent.attempt.AttemptAggregator;
import io.taskprof.agent.counters.ChildProcessMonitor;
import io.taskprof.agent.counters.ProcessCounterSource;
import io.taskprof.agent.counters.memory.MemoryMonitor;
import io.taskprof.agent.counters.threads.ThreadTable;
import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.MonotonicClock;
import io.taskprof.agent.jvm.safepoint.SafepointBudget;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.ThreadKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the counters of attempts, threads, the process and its children, and the memory gauges. */
final class CounterCollector {
  final long startMillis;
  final long pid;
  final ThreadTable threads;
  final AttemptAggregator aggregator;
  final SafepointBudget safepoints = new SafepointBudget();
  private final Recorder recorder;
  private final ProcessCounterSource process;
  private final ChildProcessMonitor children;
  private final MemoryMonitor memory;

  CounterCollector(Recorder recorder, ProcReader proc) {
    this.recorder = recorder;
    process = ProcessCounterSource.create(proc);
    pid = process.pid;
    startMillis = MonotonicClock.getJvmStartMillis();
    threads = new ThreadTable(process, recorder.attempts);
    children = new ChildProcessMonitor(proc, "/proc/", pid);
    memory = new MemoryMonitor(proc, children, recorder.getInstrumentation());
    aggregator = new AttemptAggregator(recorder.attempts);
  }

  /**
   * Adds the engine's attempts and a snapshot to {@code sink}, and returns the snapshot.
   *
   * @param implicitAttempt null if an engine reports the attempts
   * @param fullScan whether to read every thread, and the last stacks of running attempts
   * @param cause null unless the JVM is shutting down
   */
  CounterSnapshot collectSnapshot(
      ProfileSink sink,
      @Nullable ImplicitAttempt implicitAttempt,
      boolean fullScan,
      @Nullable ShutdownCause cause) {
    boolean isEngineless = implicitAttempt != null;
    threads.resolveTaskThreadIds();
    if (fullScan && !isEngineless) {
      captureLastStacks(null, cause);
    }
    aggregator.aggregate(
        sink,
        cause == null ? Outcome.UNKNOWN : cause.getAttemptOutcome(),
        cause == null ? "" : cause.getAttemptFailure());
    Counters threadTotals = threads.scanThreads(fullScan, isEngineless);
    safepoints.setBusyThreads(threads.getRanking().getBusyThreads());
    Map<ThreadKind, Counters> groups = threads.getCountersByKind();
    Map<Gauge, Long> gauges = readGauges(isEngineless);
    Counters processTotals =
        threadTotals.toBuilder().set(Counter.GC_PAUSE_NANOS, HeapMetrics.getGcPauseNanos()).build();
    CounterSnapshot snapshot =
        new CounterSnapshot(
            MonotonicClock.getEpochMillis(), processTotals, children.getCounters(), groups, gauges);
    sink.addSnapshot(snapshot);
    // After the scan, which finds the busiest thread. Without a signal, the cause has the stack.
    if (fullScan && isEngineless && (cause == null || cause.bySignal)) {
      captureLastStacks(implicitAttempt, cause);
    }
    return snapshot;
  }

  /** Charges the safepoint to the budget, whose limit does not apply during shutdown. */
  private void captureLastStacks(
      @Nullable ImplicitAttempt implicitAttempt, @Nullable ShutdownCause cause) {
    if (cause != null || safepoints.permitsFlush()) {
      SafepointBudget.Pause pause = safepoints.beginPause(true);
      if (implicitAttempt == null) {
        recorder.attempts.captureLastStacks();
      } else {
        implicitAttempt.captureLastStack(
            threads.getRanking().getBusiestTaskThread(recorder.startingThread));
      }
      safepoints.endThreadDump(pause, false);
    }
  }

  private Map<Gauge, Long> readGauges(boolean isEngineless) {
    children.update(threads.hasStartedProcesses());
    Map<Gauge, Long> gauges = memory.readGauges();
    gauges.put(Gauge.THREADS, (long) threads.getLiveCount());
    gauges.put(Gauge.RUNNING_ATTEMPTS, isEngineless ? 1L : recorder.attempts.getRunningCount());
    return gauges;
  }
}
