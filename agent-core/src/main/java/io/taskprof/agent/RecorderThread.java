package io.taskprof.agent;

import io.taskprof.agent.spi.RecorderListener.FlushReason;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.ProfilerThread;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Schedules counter snapshots and flushes, and serves other threads' requests for them. */
final class RecorderThread extends ProfilerThread {
  /** The operations to schedule. {@code cause} is null until the JVM shuts down. */
  interface Session {
    void takeSnapshot(long ageNanos, @Nullable ShutdownCause cause);

    void flush(long ageNanos, FlushReason reason, @Nullable ShutdownCause cause);
  }

  // With these intervals a kill loses at most 2 s of counters, and 5 s (later 30 s) of stacks
  // unless the safepoint budget has postponed a flush.
  private static final long INITIAL_SNAPSHOT_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long SNAPSHOT_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);
  private static final long INITIAL_FLUSH_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(4);
  private static final long FLUSH_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(27);
  private static final long INITIAL_PERIOD_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long ERROR_BACKOFF_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Recorder recorder;
  private final long startNanos = System.nanoTime();
  private final Object requestLock = new Object();

  // Guarded by requestLock.
  private @Nullable FlushReason requestedReason;
  private CountDownLatch requestServed = new CountDownLatch(1);

  private long nextSnapshotAgeNanos;
  private long nextFlushAgeNanos = INITIAL_FLUSH_INTERVAL_NANOS;
  private long earliestFlushAgeNanos = INITIAL_FLUSH_INTERVAL_NANOS;
  private volatile boolean isSnapshotRequested;
  private volatile @Nullable ShutdownCause shutdownCause;

  RecorderThread(Recorder recorder) {
    super(RECORDER_NAME);
    this.recorder = recorder;
  }

  /** Returns a latch that opens when a flush that began after this call has ended. */
  CountDownLatch requestFlush(FlushReason reason) {
    synchronized (requestLock) {
      requestedReason = requestedReason == FlushReason.EXIT ? requestedReason : reason;
      LockSupport.unpark(this);
      return requestServed;
    }
  }

  CountDownLatch requestFinalFlush(ShutdownCause cause) {
    shutdownCause = cause;
    return requestFlush(FlushReason.EXIT);
  }

  /** Shortens the current flush interval to the initial one. Call on this thread. */
  void advanceFlush() {
    if (shutdownCause == null) {
      nextFlushAgeNanos = earliestFlushAgeNanos;
    }
  }

  void requestSnapshot() {
    isSnapshotRequested = true;
    LockSupport.unpark(this);
  }

  @Override
  protected void runTask() throws IOException {
    try {
      runLoop(new RecordingSession(recorder));
    } finally {
      synchronized (requestLock) {
        requestServed.countDown();
      }
    }
  }

  private void runLoop(Session session) {
    Throwable failure = null;
    while (true) {
      try {
        // Not in the catch block: with a full heap, even the first use of a string literal throws.
        if (failure != null) {
          LockSupport.parkNanos(ERROR_BACKOFF_NANOS);
          AgentLog.logError("recording", failure);
          failure = null;
        }
        LockSupport.parkNanos(runStep(session, System.nanoTime() - startNanos));
      } catch (Throwable e) {
        failure = e;
      }
    }
  }

  /**
   * Runs the snapshot or flush that is due or requested at {@code ageNanos}.
   *
   * @return 0 if it ran one, otherwise the nanoseconds until the next is due
   */
  long runStep(Session session, long ageNanos) {
    FlushReason reason;
    CountDownLatch served = null;
    synchronized (requestLock) {
      reason = requestedReason;
      if (reason != null) {
        served = requestServed;
        requestServed = new CountDownLatch(1);
        requestedReason = null;
      }
    }
    long delayNanos = Math.min(nextSnapshotAgeNanos, nextFlushAgeNanos) - ageNanos;
    if (reason == null && !isSnapshotRequested && delayNanos > 0) {
      return delayNanos;
    }
    isSnapshotRequested = false;
    boolean isInitial = ageNanos < INITIAL_PERIOD_NANOS;
    nextSnapshotAgeNanos =
        ageNanos + (isInitial ? INITIAL_SNAPSHOT_INTERVAL_NANOS : SNAPSHOT_INTERVAL_NANOS);
    ShutdownCause cause = shutdownCause;
    try {
      if (reason == null && ageNanos < nextFlushAgeNanos) {
        session.takeSnapshot(ageNanos, cause);
      } else {
        // No periodic flush during shutdown: the JVM may halt in it and leave temporary files.
        long intervalNanos = isInitial ? INITIAL_FLUSH_INTERVAL_NANOS : FLUSH_INTERVAL_NANOS;
        nextFlushAgeNanos = cause == null ? ageNanos + intervalNanos : Long.MAX_VALUE;
        earliestFlushAgeNanos = ageNanos + INITIAL_FLUSH_INTERVAL_NANOS;
        session.flush(ageNanos, reason == null ? FlushReason.PERIODIC : reason, cause);
      }
      return 0;
    } finally {
      if (served != null) {
        served.countDown();
      }
    }
  }
}
