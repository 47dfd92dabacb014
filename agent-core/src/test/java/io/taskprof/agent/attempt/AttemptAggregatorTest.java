package io.taskprof.agent.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.TaskAttempt;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class AttemptAggregatorTest {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final AttemptTracker attempts = new AttemptTracker();
  private final AttemptAggregator aggregator = new AttemptAggregator(attempts);
  private final ProfileBuilder profile = new ProfileBuilder("jvm", 0);

  @Test
  void attributesCpuByPhaseAndExcludesTimeBetweenAttempts() {
    attempts.begin("before", "map").end(Outcome.SUCCEEDED, null);
    consumeCpu(30);
    long startNanos = ThreadClocks.getCurrentThreadCpuNanos();
    RunningAttempt running = attempts.begin("a", "map");
    running.enterPhase("map");
    consumeCpu(20);
    assertThat(aggregateAttempts().get(1).outcome).isEqualTo(Outcome.UNKNOWN);
    running.enterPhase("sort");
    consumeCpu(10);
    running.setMetricsSource(() -> Map.of("recordsIn", 7L));
    running.end(Outcome.SUCCEEDED, null);
    long usedNanos = ThreadClocks.getCurrentThreadCpuNanos() - startNanos;
    consumeCpu(30);

    TaskAttempt attempt = aggregateAttempts().get(1);
    assertThat(attempt.counters.getCpuNanos()).isBetween(30 * NANOS_PER_MILLI, usedNanos);
    assertThat(attempt.phases).extracting(phase -> phase.name).containsExactly("map", "sort");
    assertThat(attempt.phases.get(1).counters.getCpuNanos())
        .isBetween(10 * NANOS_PER_MILLI, usedNanos - 20 * NANOS_PER_MILLI);
    assertThat(attempt.taskMetrics).containsEntry("recordsIn", 7L);
  }

  @Test
  void attributesExitedHelperAndUnregistersIt() throws InterruptedException {
    RunningAttempt running = attempts.begin("a", "map");
    Thread helper =
        new Thread(() -> {
          attempts.beginHelping();
          consumeCpu(50);
          attempts.endHelping();
        });
    helper.start();
    helper.join();
    running.end(Outcome.FAILED, new IllegalStateException("secret"));

    TaskAttempt attempt = aggregateAttempts().get(0);
    assertThat(attempt.counters.getCpuNanos()).isGreaterThanOrEqualTo(50 * NANOS_PER_MILLI);
    assertThat(attempt.failure).isEqualTo("java.lang.IllegalStateException");
    assertThat(attempts.findThread(helper)).isNull();
  }

  @Test
  void attributesPolledHelperFromStartToLastPoll() throws Exception {
    long startNanos = ThreadClocks.getCurrentThreadCpuNanos();
    RunningAttempt running = attempts.begin("a", "map");
    CyclicBarrier barrier = new CyclicBarrier(2);
    Thread helper =
        Thread.ofPlatform()
            .start(
                new FutureTask<>(() -> {
                  consumeCpu(200);
                  barrier.await();
                  return barrier.await();
                }));
    barrier.await();
    assertThat(attempts.addHelper(helper, "other")).isFalse();
    assertThat(attempts.addHelper(helper, "a")).isTrue();
    attempts.pollHelper(helper);
    assertThat(attempts.addHelper(helper, "a")).isFalse();
    barrier.await();
    helper.join();
    running.end(Outcome.SUCCEEDED, null);
    long taskThreadNanos = ThreadClocks.getCurrentThreadCpuNanos() - startNanos;

    assertThat(aggregateAttempts().getFirst().counters.getCpuNanos())
        .isBetween(200 * NANOS_PER_MILLI, 250 * NANOS_PER_MILLI + taskThreadNanos);
  }

  @Test
  void beginIsIdempotentAndEndsPreviousAttemptOfThread() {
    RunningAttempt first = attempts.begin("a", "1");
    assertThat(attempts.begin("a", "1")).isSameAs(first);
    attempts.begin("b", "1").end(Outcome.KILLED, null);
    assertThat(attempts.getRunningCount()).isZero();
    assertThat(aggregateAttempts())
        .extracting(attempt -> attempt.outcome)
        .containsExactly(Outcome.UNKNOWN, Outcome.KILLED);
  }

  @Test
  void attemptThatThrewOutOfMemoryErrorFailsAtShutdown() {
    attempts.begin("a", "1").recordThrown(new OutOfMemoryError());
    assertThat(aggregateAttempts().getFirst().outcome).isEqualTo(Outcome.UNKNOWN);

    aggregator.aggregate(profile, Outcome.KILLED, "");

    TaskAttempt attempt = profile.build().attempts.getFirst();
    assertThat(attempt.outcome).isEqualTo(Outcome.FAILED);
    assertThat(attempt.failure).isEqualTo("java.lang.OutOfMemoryError");
  }

  @Test
  void attemptEndedByOutOfMemoryKillFails() {
    attempts.begin("a", "1").end(Outcome.KILLED, null);
    attempts.begin("b", "1").end(Outcome.SUCCEEDED, null);
    attempts.begin("c", "1");

    aggregator.aggregate(profile, Outcome.FAILED, "java.lang.OutOfMemoryError");

    assertThat(profile.build().attempts)
        .map(attempt -> attempt.outcome.key + " " + attempt.failure)
        .containsExactly(
            "failed java.lang.OutOfMemoryError", "succeeded ", "failed java.lang.OutOfMemoryError");
  }

  private List<TaskAttempt> aggregateAttempts() {
    aggregator.aggregate(profile, Outcome.UNKNOWN, "");
    return profile.build().attempts;
  }

  private static void consumeCpu(long millis) {
    long untilNanos = ThreadClocks.getCurrentThreadCpuNanos() + millis * NANOS_PER_MILLI;
    while (ThreadClocks.getCurrentThreadCpuNanos() < untilNanos) {
      Thread.onSpinWait();
    }
  }
}
