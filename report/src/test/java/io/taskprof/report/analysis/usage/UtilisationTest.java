package io.taskprof.report.analysis.usage;

import static io.taskprof.report.job.TestProfileBuilder.toNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.analysis.metrics.Bottleneck;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UtilisationTest {
  @Test
  void countsChildUsageAndSeparatesUsageAboveReservation() {
    UsageProfileBuilder jvm =
        new UsageProfileBuilder(0, 100)
            .yarn("mapreduce", 2, 1024, 800)
            .cpu(second -> 3 * Math.min(second, 20))
            .children(0.5, 100)
            .task("map", 60, 1);

    CpuMemoryUsage usage = analyze(jvm).total.usage;

    assertThat(usage.coreSeconds.reserved).isEqualTo(200);
    assertThat(usage.coreSeconds.used).isEqualTo(110);
    assertThat(usage.coreSeconds.aboveReservation).isEqualTo(30);
    assertThat(usage.coreSeconds.getIdle()).isEqualTo(120);
    assertThat(usage.mbSeconds.reserved).isEqualTo(102_400);
    assertThat(usage.mbSeconds.used).isEqualTo(40_000);
  }

  @Test
  void excludesJvmWithoutReservationFromUsedFraction() {
    CpuMemoryUsage usage =
        analyze(
                new UsageProfileBuilder(0, 10).yarn("spark", 2, 984, 600),
                new UsageProfileBuilder(0, 10).cores(4))
            .total
            .usage;

    assertThat(usage.coreSeconds.used).isEqualTo(45);
    assertThat(usage.coreSeconds.getUsedFraction()).isEqualTo(0.25);
    assertThat(usage.mbSeconds.reserved).as("as YARN rounds it").isEqualTo(10_240);
  }

  @Test
  void usesCgroupLimitsAsReservationOfEnginelessJvm() {
    CpuMemoryUsage usage =
        analyze(
                new UsageProfileBuilder(0, 10)
                    .property("host.cgroup.quotaCores", 1.5)
                    .property("host.cgroup.memoryMb", 600))
            .total
            .usage;

    assertThat(usage.coreSeconds.reserved).isEqualTo(15);
    assertThat(usage.mbSeconds.getUsedFraction()).isEqualTo(0.5);
  }

  @Test
  void splitsMemoryAndKeepsPeakBetweenSnapshots() {
    MemoryUsage peak =
        analyze(
                new UsageProfileBuilder(0, 10)
                    .memory(500, 100, 300, 1000)
                    .children(0, 50)
                    .gauge(Gauge.PEAK_TREE_RESIDENT_BYTES, 900))
            .total
            .peak;

    assertThat(
            List.of(
                peak.residentMb,
                peak.liveHeapMb,
                peak.committedHeapMb,
                peak.offHeapMb,
                peak.childrenMb))
        .containsExactly(900.0, 100.0, 1000.0, 200.0, 400.0);
  }

  @Test
  void doesNotCountPreTouchedHeapAsOffHeap() {
    assertThat(
            analyze(new UsageProfileBuilder(0, 10).memory(4200, 100, 300, 4000))
                .total
                .peak
                .offHeapMb)
        .isEqualTo(200);
  }

  @Test
  void apportionsReservationToStagesBySlotTime() {
    Utilisation utilisation =
        analyze(
            new UsageProfileBuilder(0, 100)
                .yarn("spark", 4, 4096, 3000)
                .task("1", 0, 40, attempt -> attempt.counters(Counters.ofCpu(toNanos(30), 0)))
                .task("2", 40, 60, attempt -> attempt.counters(Counters.ofCpu(toNanos(5), 0))));

    assertThat(utilisation.stages)
        .extracting(stage -> stage.name)
        .containsExactly("1", "2", Utilisation.OUTSIDE_ATTEMPTS);
    assertThat(utilisation.stages)
        .extracting(stage -> Math.round(stage.usage.coreSeconds.reserved))
        .containsExactly(40L, 60L, 300L);
    assertThat(utilisation.stages)
        .extracting(stage -> Math.round(stage.usage.coreSeconds.used))
        .containsExactly(30L, 5L, 15L);
  }

  @Test
  void timelineFollowsContainerStartAndEnd() {
    UsageTimeSeries timeline =
        analyze(
                new UsageProfileBuilder(0, 60).yarn("mapreduce", 1, 1024, 800),
                new UsageProfileBuilder(30, 15).yarn("mapreduce", 2, 2048, 800).cores(2))
            .timeline;

    assertThat(timeline.stepMillis).isEqualTo(1000);
    assertThat(timeline.points.get(29).reservedCores).isCloseTo(1, within(1e-9));
    assertThat(timeline.points.get(30).reservedMb).isCloseTo(3072, within(1e-9));
    assertThat(timeline.points.get(44).usedCores).isCloseTo(2.5, within(1e-9));
    assertThat(timeline.points.get(44).memory.residentMb).isCloseTo(600, within(1e-9));
    assertThat(timeline.points.get(45).usedCores).isCloseTo(0.5, within(1e-9));
  }

  @Test
  void derivesEachBottleneckFromCounters() {
    assertThat(getBottleneck(new UsageProfileBuilder(0, 10).task("s", 9, 1)))
        .isEqualTo(Bottleneck.COMPUTE);
    assertThat(getBottleneck(createJvmWithCounter(Counter.RUN_QUEUE_NANOS, toNanos(7))))
        .isEqualTo(Bottleneck.COMPUTE);
    assertThat(getBottleneck(new UsageProfileBuilder(0, 10).task("s", 1, 1).children(0.8, 10)))
        .isEqualTo(Bottleneck.COMPUTE);
    assertThat(getBottleneck(createJvmWithCounter(Counter.GC_PAUSE_NANOS, toNanos(3.5))))
        .isEqualTo(Bottleneck.MEMORY);
    assertThat(getBottleneck(createJvmWithCounter(Counter.DISK_READ_BYTES, 900_000_000)))
        .isEqualTo(Bottleneck.STORAGE);
    assertThat(getBottleneck(createJvmBlockedIn("fsync jbd2_log_wait_commit")))
        .isEqualTo(Bottleneck.STORAGE);
    assertThat(getBottleneck(createJvmBlockedIn("read folio_wait_bit_common")))
        .isEqualTo(Bottleneck.STORAGE);
    assertThat(getBottleneck(createJvmBlockedIn("read wait_woken"))).isEqualTo(Bottleneck.NETWORK);
    assertThat(getBottleneck(createJvmBlockedIn("epoll_wait ep_poll")))
        .isEqualTo(Bottleneck.NETWORK);
    assertThat(
            getBottleneck(
                new UsageProfileBuilder(0, 10)
                    .task(
                        "s",
                        0,
                        10,
                        attempt ->
                            attempt.taskMetrics(
                                Map.of(TaskMetricKeys.SHUFFLE_WAIT_MILLIS, 8000L)))))
        .isEqualTo(Bottleneck.NETWORK);
    assertThat(getBottleneck(createJvmBlockedIn("futex futex_wait"))).isEqualTo(Bottleneck.WAITING);
    assertThat(getBottleneck(createJvmBlockedIn("read pipe_read"))).isEqualTo(Bottleneck.WAITING);
  }

  @Test
  void limitsStorageTimeToBlockedFraction() {
    UsageProfileBuilder jvm =
        new UsageProfileBuilder(0, 10).task("s", 1, 1).blocked("fsync jbd2_log_wait_commit", 10);

    WallTimeBreakdown breakdown = analyze(jvm).getWallTimeBreakdown("s");

    assertThat(Math.round(breakdown.getSeconds(Bottleneck.STORAGE))).isEqualTo(1);
    assertThat(breakdown.getBottleneck()).isEqualTo(Bottleneck.WAITING);
  }

  private static UsageProfileBuilder createJvmBlockedIn(String waitChannel) {
    return new UsageProfileBuilder(0, 10).task("s", 1, 1).blocked(waitChannel, 80);
  }

  private static UsageProfileBuilder createJvmWithCounter(Counter counter, long value) {
    return new UsageProfileBuilder(0, 10)
        .task(
            "s",
            0,
            10,
            attempt ->
                attempt.counters(
                    Counters.ofCpu(toNanos(2), 0).toBuilder().set(counter, value).build()));
  }

  private static Bottleneck getBottleneck(UsageProfileBuilder jvm) {
    return analyze(jvm).getWallTimeBreakdown("s").getBottleneck();
  }

  private static Utilisation analyze(UsageProfileBuilder... jvms) {
    return new JobAnalysis(UsageProfileBuilder.buildJob(List.of(jvms))).getUtilisation();
  }
}
