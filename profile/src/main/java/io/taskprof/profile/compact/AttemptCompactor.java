package io.taskprof.profile.compact;

import io.taskprof.profile.Counters;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Phase;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import org.HdrHistogram.Histogram;

/**
 * Selects the attempts that remain individual, and aggregates the others by stage, outcome and
 * failure. Running attempts always remain, because a later record will replace them. Unsuccessful
 * attempts come next, then the slowest.
 */
final class AttemptCompactor {
  static final Comparator<TaskAttempt> RETENTION_ORDER =
      Comparator.<TaskAttempt, Boolean>comparing(attempt -> attempt.outcome == Outcome.SUCCEEDED)
          .thenComparingLong(attempt -> -attempt.wallNanos);

  /** If more attempts than this are unfinished, the engine has not reported the end of some. */
  private static final int MAX_RUNNING = 1000;

  /** A running attempt is recorded with every snapshot, so its end time never lags by this much. */
  private static final long STALE_MILLIS = 10_000;

  private final List<TaskAttempt> compactedAttempts = new ArrayList<>();
  private final long staleBeforeMillis;
  private final Set<String> individualIds = new HashSet<>();
  private final Set<String> retainedStages = new HashSet<>();
  private boolean mergesStages;

  AttemptCompactor(List<TaskAttempt> attempts, int limit) {
    LongSummaryStatistics unfinished =
        attempts.stream()
            .filter(attempt -> attempt.outcome == Outcome.UNKNOWN)
            .mapToLong(attempt -> attempt.endMillis)
            .summaryStatistics();
    staleBeforeMillis =
        unfinished.getCount() > MAX_RUNNING ? unfinished.getMax() - STALE_MILLIS : Long.MIN_VALUE;
    Set<String> selectedIds = new HashSet<>();
    attempts.stream()
        .filter(attempt -> attempt.wallTimeHistogram == null && !isRunning(attempt))
        .sorted(RETENTION_ORDER)
        .limit(limit)
        .forEach(attempt -> selectedIds.add(attempt.id));
    selectStages(attempts, limit);

    Map<String, List<TaskAttempt>> membersByAggregateId = new LinkedHashMap<>();
    for (TaskAttempt attempt : attempts) {
      if (isRunning(attempt) || (selectedIds.contains(attempt.id) && retainsStage(attempt.stage))) {
        compactedAttempts.add(attempt);
        individualIds.add(attempt.id);
      } else {
        String id =
            "[pooled "
                + attempt.outcome.key
                + " attempts of "
                + mapStage(attempt.stage)
                + (attempt.failure.isEmpty() ? "" : " with " + attempt.failure)
                + "]";
        membersByAggregateId.computeIfAbsent(id, unused -> new ArrayList<>()).add(attempt);
      }
    }
    membersByAggregateId.forEach((id, members) -> compactedAttempts.add(aggregate(id, members)));
  }

  List<TaskAttempt> getAttempts() {
    return compactedAttempts;
  }

  boolean retainsStage(String stage) {
    return retainedStages.contains(stage);
  }

  /**
   * Returns {@code labels} after compaction. Stacks can arrive after their attempt or stage was
   * aggregated.
   */
  SampleLabels mapLabels(SampleLabels labels) {
    String attempt = individualIds.contains(labels.attempt) ? labels.attempt : "";
    return new SampleLabels(
        mapStage(labels.stage), attempt, labels.phase, labels.kind, labels.thread);
  }

  private boolean isRunning(TaskAttempt attempt) {
    return attempt.outcome == Outcome.UNKNOWN
        && attempt.wallTimeHistogram == null
        && attempt.endMillis >= staleBeforeMillis;
  }

  private String mapStage(String stage) {
    return mergesStages && !stage.isEmpty() && !retainsStage(stage)
        ? StageInfo.OTHER_STAGES
        : stage;
  }

  private void selectStages(List<TaskAttempt> attempts, int limit) {
    Map<String, Long> wallNanosByStage = new LinkedHashMap<>();
    for (TaskAttempt attempt : attempts) {
      wallNanosByStage.merge(attempt.stage, attempt.wallNanos, Long::sum);
      if (isRunning(attempt)) {
        retainedStages.add(attempt.stage);
      }
    }
    wallNanosByStage.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(limit)
        .forEach(entry -> retainedStages.add(entry.getKey()));
    mergesStages =
        wallNanosByStage.size() > retainedStages.size()
            || retainedStages.contains(StageInfo.OTHER_STAGES);
  }

  private TaskAttempt aggregate(String id, List<TaskAttempt> members) {
    long startMillis = Long.MAX_VALUE;
    long endMillis = Long.MIN_VALUE;
    long wallNanos = 0;
    long count = 0;
    Counters counters = Counters.NONE;
    Map<String, Long> taskMetrics = new LinkedHashMap<>();
    Map<String, Phase> phases = new LinkedHashMap<>();
    Histogram wallTimeHistogram = EncodedHistogram.newHistogram();
    for (TaskAttempt member : members) {
      startMillis = Math.min(startMillis, member.startMillis);
      endMillis = Math.max(endMillis, member.endMillis);
      wallNanos += member.wallNanos;
      count += member.count;
      counters = counters.plus(member.counters);
      member.taskMetrics.forEach((key, amount) -> taskMetrics.merge(key, amount, Long::sum));
      member.phases.forEach(phase -> phases.merge(phase.name, phase, Phase::plus));
      member.addWallTimesTo(wallTimeHistogram);
    }
    TaskAttempt first = members.get(0);
    return TaskAttempt.builder(id, mapStage(first.stage))
        .outcome(first.outcome)
        .time(startMillis, endMillis, wallNanos)
        .counters(counters)
        .failure(first.failure)
        .phases(new ArrayList<>(phases.values()))
        .taskMetrics(taskMetrics)
        .aggregate(count, EncodedHistogram.of(wallTimeHistogram))
        .build();
  }
}
