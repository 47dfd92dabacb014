package io.taskprof.profile.compact;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Phase;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.RandomProfile;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ProfileLimitsTest {
  @Property(seed = "4", tries = 150)
  void repeatedCompactionKeepsTotalsExact(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 20) int attempts,
      @ForAll @IntRange(min = 1, max = 20_000) int stackBytes) {
    Profile full = RandomProfile.of(seed);
    Profile compacted =
        new ProfileLimits(attempts, 4, stackBytes)
            .applyTo(new ProfileLimits(2 * attempts, 9, 2L * stackBytes).applyTo(full));
    assertThat(computeTotals(compacted)).isEqualTo(computeTotals(full));
    assertThat(compacted.getLastSnapshot()).isSameAs(full.getLastSnapshot());
    assertThat(compacted.snapshots).hasSizeLessThanOrEqualTo(4);
    assertThat(compacted.attempts)
        .containsAll(
            full.attempts.stream().filter(attempt -> attempt.outcome == Outcome.UNKNOWN).toList());
  }

  @Test
  void boundsUniqueThreadNamesAndStacksOfAggregatedAttempts() {
    ProfileBuilder profile = new ProfileBuilder("jvm", 0);
    for (int i = 1; i <= 5_000; i++) {
      SampleLabels labels =
          new SampleLabels("map", "aggregated " + i, "", ThreadKind.TASK, "name" + i);
      profile.addWeightedStacks(
          new WeightedStacks.Builder()
              .add(CallStack.of("A.run"), i, 1)
              .build(0, 1, labels, StackMetric.USER));
    }
    Profile compacted = ProfileLimits.COMPACT.applyTo(profile.build());
    assertThat(compacted.weightedStacks)
        .hasSize(101)
        .extracting(table -> table.labels.thread)
        .contains("name5000", SampleLabels.OTHER_THREADS);
    assertThat(computeTotals(compacted)).isEqualTo(computeTotals(profile.build()));
  }

  @Test
  void aggregatesStaleUnfinishedAttempts() {
    ProfileBuilder profile = new ProfileBuilder("jvm", 0);
    for (int second = 0; second < 5_000; second++) {
      profile.putAttempt(TaskAttempt.builder("a" + second, "map").time(1_000L * second, 0).build());
    }
    Profile compacted = ProfileLimits.SUMMARY.applyTo(profile.build());
    assertThat(compacted.attempts)
        .hasSizeLessThan(30)
        .extracting(attempt -> attempt.id)
        .contains("a4999");
    assertThat(computeTotals(compacted)).isEqualTo(computeTotals(profile.build()));
  }

  @Test
  void aggregatesKeepPhasesSpillAndFailures() {
    ProfileBuilder profile = new ProfileBuilder("jvm", 0);
    for (int i = 0; i < 2_000; i++) {
      boolean failed = i % 2 == 0;
      profile.putAttempt(
          TaskAttempt.builder("a" + i, "Map 1")
              .outcome(failed ? Outcome.FAILED : Outcome.SUCCEEDED)
              .failure(failed ? i % 4 == 0 ? "OutOfMemoryError" : "IOException" : "")
              .time(1_000L * i, 1_000_000_000)
              .phases(List.of(new Phase("run", 1_000L * i, 1_000_000_000, Counters.ofCpu(7, 0))))
              .taskMetrics(Map.of(TaskMetricKeys.SPILLED_BYTES, 5L))
              .build());
    }

    Profile reduced = ProfileLimits.COMPACT.applyTo(profile.build());

    assertThat(reduced.attempts).hasSize(303);
    assertThat(computeTotals(reduced))
        .containsEntry("phase wall run", 2_000_000_000_000L)
        .containsEntry("phase cpu run", 14_000L)
        .containsEntry(TaskMetricKeys.SPILLED_BYTES, 10_000L);
    assertThat(
            reduced.attempts.stream()
                .collect(groupingBy(a -> a.failure, summingLong(a -> a.count))))
        .isEqualTo(Map.of("", 1_000L, "OutOfMemoryError", 500L, "IOException", 500L));
  }

  @Test
  void downsamplingKeepsMemoryPeaksAndAdjacentSnapshots() {
    ProfileBuilder profile = new ProfileBuilder("jvm", 0);
    for (long second = 0; second < 1_000; second++) {
      // Resident memory peaks at 301 s with the heap, and the part outside the heap at 503 s.
      long residentBytes = second == 301 ? 900 : second == 503 ? 800 : 200;
      profile.addSnapshot(
          new CounterSnapshot(
              1_000 * second,
              Counters.NONE,
              Counters.NONE,
              Map.of(),
              Map.of(
                  Gauge.RESIDENT_BYTES, residentBytes,
                  Gauge.HEAP_COMMITTED_BYTES, second == 301 ? 700L : 100L,
                  Gauge.HEAP_USED_BYTES, second == 301 ? 650L : 50L,
                  Gauge.CHILD_RESIDENT_BYTES, second == 707 ? 60L : 0L)));
    }

    assertThat(
            new ProfileLimits(1, 3, 0)
                .applyTo(ProfileLimits.COMPACT.applyTo(profile.build()))
                .snapshots)
        .map(snapshot -> snapshot.timeMillis / 1_000)
        .containsExactly(0L, 300L, 301L, 302L, 502L, 503L, 504L, 525L, 706L, 707L, 708L, 999L);
  }

  @Test
  void addsDiagnosticOnlyWhenStacksLoseDetail() {
    ProfileBuilder builder = new ProfileBuilder("jvm", 0);
    SampleLabels labels = new SampleLabels("", "", "", ThreadKind.TASK, "main");
    for (int i = 0; i < 500; i++) {
      builder.addWeightedStacks(
          new WeightedStacks.Builder()
              .add(CallStack.of("m" + i), 1, 1)
              .build(i, i, labels, StackMetric.USER));
    }
    Profile profile = builder.build();

    assertThat(ProfileLimits.COMPACT.applyTo(profile).diagnostics).isEmpty();
    assertThat(new ProfileLimits(8, 12, 10_000).applyTo(profile).diagnostics)
        .containsExactly(StackReducer.RESAMPLED_MESSAGE);
    assertThat(ProfileLimits.SUMMARY.applyTo(profile).diagnostics)
        .containsExactly(ProfileLimits.STACKS_OMITTED_MESSAGE);
  }

  private static Map<String, Long> computeTotals(Profile profile) {
    Map<String, Long> totals = new TreeMap<>();
    for (TaskAttempt attempt : profile.attempts) {
      totals.merge(attempt.outcome + " count", attempt.count, Long::sum);
      totals.merge(attempt.outcome + " wall", attempt.wallNanos, Long::sum);
      totals.merge(attempt.outcome + " cpu", attempt.counters.getCpuNanos(), Long::sum);
      for (Phase phase : attempt.phases) {
        totals.merge("phase wall " + phase.name, phase.wallNanos, Long::sum);
        totals.merge("phase cpu " + phase.name, phase.counters.getCpuNanos(), Long::sum);
      }
      attempt.taskMetrics.forEach((key, amount) -> totals.merge(key, amount, Long::sum));
    }
    for (WeightedStacks table : profile.weightedStacks) {
      String key = table.metric.key + " in phase " + table.labels.phase;
      totals.merge(key, table.getTotal(), Long::sum);
      for (int row = 0; row < table.size(); row++) {
        totals.merge("count of " + key, table.getCount(row), Long::sum);
      }
    }
    return totals;
  }
}
