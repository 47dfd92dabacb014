package io.taskprof.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.taskprof.agent.spi.RecorderListener.FlushReason;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Steps the schedule with a simulated clock. The thread is never started. */
class RecorderThreadTest implements RecorderThread.Session {
  private static final ShutdownCause SIGNAL =
      new ShutdownCause(true, Outcome.KILLED, "", CallStack.EMPTY);

  private final RecorderThread thread = new Recorder("Main", null).thread;
  private final List<String> calls = new ArrayList<>();
  private Runnable duringFlush = () -> {};
  private long nowNanos;

  @Override
  public void takeSnapshot(long ageNanos, ShutdownCause cause) {
    calls.add(ageNanos / 1_000_000 + " snapshot" + (cause == null ? "" : " in shutdown"));
  }

  @Override
  public void flush(long ageNanos, FlushReason reason, ShutdownCause cause) {
    calls.add(ageNanos / 1_000_000 + " " + reason + (cause == null ? "" : " in shutdown"));
    duringFlush.run();
  }

  @Test
  void firstMinuteHasSnapshotEverySecondAndFlushEveryFourSeconds() {
    runUntil(5_000);
    assertThat(calls)
        .containsExactly(
            "0 snapshot",
            "1000 snapshot",
            "2000 snapshot",
            "3000 snapshot",
            "4000 PERIODIC",
            "5000 snapshot");
  }

  @Test
  void intervalsGrowAfterFirstMinute() {
    runUntil(58_000);
    calls.clear();
    runUntil(120_000);
    assertThat(calls)
        .startsWith("59000 snapshot", "60000 PERIODIC", "61500 snapshot", "63000 snapshot");
    assertThat(calls)
        .filteredOn(call -> call.endsWith("PERIODIC"))
        .containsExactly("60000 PERIODIC", "87000 PERIODIC", "114000 PERIODIC");
  }

  @Test
  void concurrentRequestsShareOneFlushWhichPostponesThePeriodicOne() {
    runUntil(500);
    CountDownLatch first = thread.requestFlush(FlushReason.REQUESTED);
    CountDownLatch second = thread.requestFlush(FlushReason.REQUESTED);
    assertThat(first.getCount()).isOne();
    runUntil(4_500);
    assertThat(calls)
        .containsExactly(
            "0 snapshot",
            "500 REQUESTED",
            "1500 snapshot",
            "2500 snapshot",
            "3500 snapshot",
            "4500 PERIODIC");
    assertThat(first.getCount()).isZero();
    assertThat(second.getCount()).isZero();
  }

  @Test
  void requestDuringFlushWaitsForNextFlush() {
    List<CountDownLatch> latches = new ArrayList<>();
    duringFlush = () -> latches.add(thread.requestFlush(FlushReason.REQUESTED));
    thread.requestFlush(FlushReason.REQUESTED);
    thread.runStep(this, 0);
    assertThat(latches.getFirst().getCount()).isOne();
    thread.runStep(this, 0);
    assertThat(latches.getFirst().getCount()).isZero();
  }

  @Test
  void failedFlushReleasesRequester() {
    duringFlush =
        () -> {
          throw new IllegalStateException("injected");
        };
    CountDownLatch served = thread.requestFlush(FlushReason.REQUESTED);
    assertThatIllegalStateException().isThrownBy(() -> thread.runStep(this, 0));
    assertThat(served.getCount()).isZero();
  }

  @Test
  void requestedSnapshotRunsImmediately() {
    runUntil(200);
    thread.requestSnapshot();
    runUntil(1_200);
    assertThat(calls).containsExactly("0 snapshot", "200 snapshot", "1200 snapshot");
  }

  @Test
  void finalFlushOverridesLaterRequestAndEndsPeriodicFlushes() {
    thread.requestFinalFlush(SIGNAL);
    thread.requestFlush(FlushReason.REQUESTED);
    runUntil(10_000);
    assertThat(calls.removeFirst()).isEqualTo("0 EXIT in shutdown");
    assertThat(calls).hasSize(10).allMatch(call -> call.endsWith("snapshot in shutdown"));
  }

  private void runUntil(long endMillis) {
    long endNanos = TimeUnit.MILLISECONDS.toNanos(endMillis);
    while (nowNanos <= endNanos) {
      nowNanos += thread.runStep(this, nowNanos);
    }
    nowNanos = endNanos;
  }
}
