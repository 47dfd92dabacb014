package io.taskprof.agent.jvm.safepoint;

import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.ThreadClocks;
import java.lang.instrument.Instrumentation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A token bucket for the time in which the profiler's safepoints stop the task. Bracket each
 * request with {@link #beginPause} and {@link #endThreadDump} or {@link #endFlush}. Thread-safe.
 */
public final class SafepointBudget {
  /** The fraction of wall time that is credited. */
  private static final double CREDIT_RATE = 0.009;

  private static final long INITIAL_CREDIT_NANOS = 10_000_000;
  private static final long MAX_CREDIT_NANOS = 1_000_000_000;

  /**
   * The negative balances up to which requests are permitted; callers lower their rate while {@link
   * #isInDebt}. On a busy host, the frequent flushes of the first minute use most of its credit.
   */
  private static final long MAX_DUMP_DEBT_NANOS = 300_000_000;

  private static final long MAX_FLUSH_DEBT_NANOS = 400_000_000;

  /** The credit that a request needs where {@link CountedLoopDetector} predicts a stall. */
  private static final long FLUSH_RESERVE_NANOS = 500_000_000;

  private static final long DUMP_RESERVE_NANOS = 900_000_000;

  private static final long PROMPT_SAFEPOINT_NANOS = 20_000_000;

  private static final long COUNTER_STEP_NANOS = 1_000_000;

  /** The clocks at the start of a request. */
  public static final class Pause {
    private final long startNanos = System.nanoTime();
    private final boolean isGlobal;
    private final @Nullable SafepointTimer timer;
    private final long startClockNanos;
    private final long startUpperBoundNanos;
    private final long startCpuNanos;

    private Pause(boolean isGlobal, @Nullable SafepointTimer timer) {
      this.isGlobal = isGlobal;
      this.timer = timer;
      startClockNanos = readClockNanos();
      startUpperBoundNanos = readUpperBoundNanos();
      startCpuNanos = isGlobal && timer != null ? ThreadClocks.getCurrentThreadCpuNanos() : 0;
    }

    private long readUpperBoundNanos() {
      return isGlobal && timer != null ? timer.readUpperBoundNanos() : 0;
    }

    private long readClockNanos() {
      if (!isGlobal) {
        return 0;
      }
      return timer == null ? System.nanoTime() - HeapMetrics.getGcPauseNanos() : timer.readNanos();
    }
  }

  private final @Nullable CountedLoopDetector detector =
      ThreadClocks.AVAILABLE && CountedLoopDetector.isNeeded() ? new CountedLoopDetector() : null;
  private volatile @Nullable SafepointTimer timer;
  private double creditNanos = INITIAL_CREDIT_NANOS;
  private long creditedAtNanos = System.nanoTime();

  /** Until this call, and where the JVM has no counters, a request's wall time is charged. */
  public void useJvmCounters(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    timer = SafepointTimer.create(instrumentation);
  }

  public synchronized void setBusyThreads(List<Thread> threads) {
    if (detector != null) {
      detector.setBusyThreads(threads);
    }
  }

  public synchronized boolean permitsDump() {
    return getCreditNanos() > (mayStall() ? DUMP_RESERVE_NANOS : -MAX_DUMP_DEBT_NANOS);
  }

  public synchronized boolean permitsFlush() {
    return getCreditNanos() > (mayStall() ? FLUSH_RESERVE_NANOS : -MAX_FLUSH_DEBT_NANOS);
  }

  public synchronized boolean isInDebt() {
    return getCreditNanos() < 0;
  }

  /**
   * @param isGlobal false for handshakes, which stop no other thread and are not charged
   */
  public Pause beginPause(boolean isGlobal) {
    return new Pause(isGlobal, timer);
  }

  /** Charges the pause of a flush of JFR's data. */
  public void endFlush(Pause pause) {
    recordResponseTime(pause, chargePause(pause.readClockNanos() - pause.startClockNanos));
  }

  /**
   * Charges the pause of a thread dump, and returns its length. The VM thread walks the stacks in
   * less time than the requester needs to convert them, so the requester's CPU time is an upper
   * bound on that part of the pause.
   *
   * @param reachedAllThreads whether every running busy thread had to reach a safepoint poll
   */
  public long endThreadDump(Pause pause, boolean reachedAllThreads) {
    long upperBoundNanos = pause.readUpperBoundNanos() - pause.startUpperBoundNanos;
    long excessNanos =
        upperBoundNanos > COUNTER_STEP_NANOS
            ? Math.max(
                0,
                upperBoundNanos - (ThreadClocks.getCurrentThreadCpuNanos() - pause.startCpuNanos))
            : 0;
    long pauseNanos = chargePause(pause.readClockNanos() - pause.startClockNanos - excessNanos);
    if (reachedAllThreads) {
      recordResponseTime(pause, pauseNanos);
    }
    return pauseNanos;
  }

  private synchronized long chargePause(long nanos) {
    long pauseNanos = Math.max(0, nanos);
    creditNanos = getCreditNanos() - pauseNanos;
    return pauseNanos;
  }

  private void recordResponseTime(Pause pause, long pauseNanos) {
    long delayNanos = pause.isGlobal ? pauseNanos : System.nanoTime() - pause.startNanos;
    if (detector != null && delayNanos < PROMPT_SAFEPOINT_NANOS) {
      synchronized (this) {
        detector.recordPromptSafepoint();
      }
    }
  }

  private boolean mayStall() {
    return detector != null && detector.mayStall();
  }

  private double getCreditNanos() {
    long nowNanos = System.nanoTime();
    creditNanos =
        Math.min(MAX_CREDIT_NANOS, creditNanos + CREDIT_RATE * (nowNanos - creditedAtNanos));
    creditedAtNanos = nowNanos;
    return creditNanos;
  }
}
