package io.taskprof.report.job;

import static java.util.stream.Collectors.groupingBy;

import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Phase;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Clips profiles to a time range. Counters are interpolated linearly between snapshots. */
public final class TimeRangeFilter {
  private static final Counter[] COUNTERS = Counter.values();

  public final long sinceMillis;
  public final long untilMillis;

  /** Use 0 and {@link Long#MAX_VALUE} for an unbounded range. */
  public TimeRangeFilter(long sinceMillis, long untilMillis) {
    this.sinceMillis = sinceMillis;
    this.untilMillis = untilMillis;
  }

  /** Whether the lifetime of the JVM of {@code profile} overlaps this range. */
  public boolean overlaps(Profile profile) {
    return getOverlapFraction(profile.startMillis, profile.getLastSnapshot().timeMillis) > 0;
  }

  /**
   * Returns {@code profile} as if its JVM had run only within this range. Threads, histograms,
   * method timings and allocation sites have no timestamps, so a clipped profile has none.
   */
  public Profile clip(Profile profile) {
    long endMillis = profile.getLastSnapshot().timeMillis;
    if (sinceMillis <= profile.startMillis && endMillis <= untilMillis) {
      return profile;
    }
    long fromMillis = Math.max(sinceMillis, profile.startMillis);
    long toMillis = Math.max(fromMillis, Math.min(untilMillis, endMillis));
    ProfileBuilder clipped = new ProfileBuilder(profile.jvmId, fromMillis);
    clipped.putProperties(profile.properties);
    profile.diagnostics.forEach(clipped::addDiagnostic);
    clipped.addDiagnostic(
        "Clipped to the selected time range: values at its boundaries are interpolated, and threads, distributions, method timings and allocation sites are omitted.");
    CounterSnapshot base = interpolateSnapshot(profile, fromMillis);
    for (CounterSnapshot snapshot : profile.snapshots) {
      if (fromMillis <= snapshot.timeMillis && snapshot.timeMillis < toMillis) {
        clipped.addSnapshot(combineSnapshots(snapshot, base, snapshot.timeMillis, Counters::minus));
      }
    }
    clipped.addSnapshot(
        combineSnapshots(interpolateSnapshot(profile, toMillis), base, toMillis, Counters::minus));
    profile.hostSnapshots.stream()
        .filter(snapshot -> getOverlapFraction(snapshot.timeMillis, snapshot.timeMillis) > 0)
        .forEach(clipped::addHostSnapshot);
    profile.attempts.stream()
        .filter(attempt -> getOverlapFraction(attempt.startMillis, attempt.endMillis) > 0)
        .forEach(attempt -> clipped.putAttempt(clipAttempt(profile, attempt)));
    // The number of attempts that the engine started within the range is unknown.
    profile.stages.forEach(
        stage -> clipped.putStage(new StageInfo(stage.id, stage.name, 0, stage.details)));
    Map<String, List<TaskAttempt>> attemptsByStage =
        profile.attempts.stream().collect(groupingBy(attempt -> attempt.stage));
    Set<String> includedStages = new HashSet<>(attemptsByStage.keySet());
    profile.attempts.stream()
        .filter(attempt -> getOverlapFraction(attempt.startMillis, attempt.endMillis) < 1)
        .forEach(attempt -> includedStages.remove(attempt.stage));
    for (WeightedStacks table : profile.weightedStacks) {
      String stage = table.labels.stage;
      double fraction =
          includedStages.contains(stage)
              ? 1
              : getIncludedFraction(
                  table, attemptsByStage.getOrDefault(stage, Collections.emptyList()));
      if (fraction > 0) {
        clipped.addWeightedStacks(clipStacks(table, fraction));
      }
    }
    return clipped.build();
  }

  private double getOverlapFraction(long startMillis, long endMillis) {
    if (sinceMillis <= startMillis && endMillis <= untilMillis) {
      return 1;
    }
    long overlapMillis = Math.min(endMillis, untilMillis) - Math.max(startMillis, sinceMillis);
    return overlapMillis <= 0 ? 0 : overlapMillis / (double) (endMillis - startMillis);
  }

  /**
   * Returns the fraction of {@code table} that lies within this range. A table spans a flush
   * interval, or minutes after a reduction, but has samples only from when its attempts ran.
   */
  private double getIncludedFraction(WeightedStacks table, List<TaskAttempt> stageAttempts) {
    double recordFraction = getOverlapFraction(table.startMillis, table.endMillis);
    if (recordFraction == 0 || recordFraction == 1) {
      return recordFraction;
    }
    SampleLabels labels = table.labels;
    double activeNanos = 0;
    double includedNanos = 0;
    for (TaskAttempt attempt : stageAttempts) {
      if (!labels.attempt.isEmpty() && !labels.attempt.equals(attempt.id)) {
        continue;
      }
      for (Phase phase : getPhases(attempt, labels.phase)) {
        long phaseEndMillis = getEndMillis(attempt, phase);
        long fromMillis = Math.max(phase.startMillis, table.startMillis);
        long toMillis = Math.min(phaseEndMillis, table.endMillis);
        if (fromMillis <= toMillis) {
          // Both ends are inclusive, so that a phase of under 1 ms counts.
          double nanos =
              phase.wallNanos
                  * (toMillis - fromMillis + 1.0)
                  / (phaseEndMillis - phase.startMillis + 1.0);
          activeNanos += nanos;
          includedNanos += nanos * getOverlapFraction(fromMillis, toMillis);
        }
      }
    }
    return activeNanos > 0 ? includedNanos / activeNanos : recordFraction;
  }

  /** Returns the phases called {@code name}; if that is empty, {@code attempt} as one phase. */
  private static List<Phase> getPhases(TaskAttempt attempt, String name) {
    return name.isEmpty()
        ? Collections.singletonList(
            new Phase(name, attempt.startMillis, attempt.wallNanos, attempt.counters))
        : attempt.phases.stream()
            .filter(phase -> phase.name.equals(name))
            .collect(Collectors.toList());
  }

  /** An aggregate's phase is the sum over its members, so it extends to the aggregate's end. */
  private static long getEndMillis(TaskAttempt attempt, Phase phase) {
    return attempt.wallTimeHistogram == null
        ? phase.startMillis + phase.wallNanos / 1_000_000
        : attempt.endMillis;
  }

  private TaskAttempt clipAttempt(Profile profile, TaskAttempt attempt) {
    double fraction = getOverlapFraction(attempt.startMillis, attempt.endMillis);
    if (fraction == 1) {
      return attempt;
    }
    List<Phase> phases = new ArrayList<>();
    for (Phase phase : attempt.phases) {
      long endMillis = getEndMillis(attempt, phase);
      double phaseFraction = getOverlapFraction(phase.startMillis, endMillis);
      if (phaseFraction > 0) {
        phases.add(
            new Phase(
                phase.name,
                Math.max(sinceMillis, phase.startMillis),
                Math.round(phase.wallNanos * phaseFraction),
                clipCounters(profile, phase.counters, phase.startMillis, endMillis)));
      }
    }
    Map<String, Long> taskMetrics = new LinkedHashMap<>();
    attempt.taskMetrics.forEach(
        (key, amount) -> taskMetrics.put(key, Math.round(amount * fraction)));
    return TaskAttempt.builder(attempt.id, attempt.stage)
        .outcome(attempt.outcome)
        .failure(attempt.failure)
        .lastStack(attempt.lastStack)
        .time(
            Math.max(sinceMillis, attempt.startMillis),
            Math.min(untilMillis, attempt.endMillis),
            Math.round(attempt.wallNanos * fraction))
        .counters(clipCounters(profile, attempt.counters, attempt.startMillis, attempt.endMillis))
        .phases(phases)
        .taskMetrics(taskMetrics)
        .aggregate(Math.max(1, Math.round(attempt.count * fraction)), attempt.wallTimeHistogram)
        .build();
  }

  /** Assumes that {@code counters} grew in proportion to the JVM's task and helper threads. */
  private Counters clipCounters(
      Profile profile, Counters counters, long startMillis, long endMillis) {
    Counters total =
        getTaskCounters(profile, endMillis).minus(getTaskCounters(profile, startMillis));
    Counters included =
        getTaskCounters(profile, Math.min(untilMillis, endMillis))
            .minus(getTaskCounters(profile, Math.max(sinceMillis, startMillis)));
    Counters.Builder clipped = Counters.builder();
    for (Counter counter : COUNTERS) {
      double fraction =
          total.get(counter) > 0
              ? included.get(counter) / (double) total.get(counter)
              : getOverlapFraction(startMillis, endMillis);
      clipped.set(
          counter, counters.has(counter) ? Math.round(counters.get(counter) * fraction) : -1);
    }
    return clipped.build();
  }

  private WeightedStacks clipStacks(WeightedStacks table, double fraction) {
    if (fraction == 1) {
      return table;
    }
    WeightedStacks.Builder rows = new WeightedStacks.Builder();
    for (int row = 0; row < table.size(); row++) {
      rows.add(
          table.getStack(row), table.getAmount(row) * fraction, table.getCount(row) * fraction);
    }
    return rows.build(
        Math.max(sinceMillis, table.startMillis),
        Math.min(untilMillis, table.endMillis),
        table.labels,
        table.metric);
  }

  private static Counters getTaskCounters(Profile profile, long millis) {
    CounterSnapshot snapshot = interpolateSnapshot(profile, millis);
    return snapshot.getGroup(ThreadKind.TASK).plus(snapshot.getGroup(ThreadKind.HELPER));
  }

  private static CounterSnapshot interpolateSnapshot(Profile profile, long millis) {
    CounterSnapshot before =
        new CounterSnapshot(
            profile.startMillis,
            Counters.NONE,
            Counters.NONE,
            Collections.emptyMap(),
            Collections.emptyMap());
    for (CounterSnapshot after : profile.snapshots) {
      if (after.timeMillis > millis) {
        double progress =
            Math.max(0, millis - before.timeMillis)
                / (double) Math.max(1, after.timeMillis - before.timeMillis);
        return combineSnapshots(
            after,
            before,
            millis,
            (later, earlier) -> earlier.plus(later.minus(earlier).times(progress)));
      }
      before = after;
    }
    return before;
  }

  /** Applies {@code operator} to each pair of counters, and keeps the gauges of {@code later}. */
  private static CounterSnapshot combineSnapshots(
      CounterSnapshot later,
      CounterSnapshot earlier,
      long millis,
      BinaryOperator<Counters> operator) {
    Map<ThreadKind, Counters> groups = new EnumMap<>(ThreadKind.class);
    later.groups.forEach(
        (kind, counters) -> groups.put(kind, operator.apply(counters, earlier.getGroup(kind))));
    return new CounterSnapshot(
        millis,
        operator.apply(later.process, earlier.process),
        operator.apply(later.children, earlier.children),
        groups,
        later.gauges);
  }
}
