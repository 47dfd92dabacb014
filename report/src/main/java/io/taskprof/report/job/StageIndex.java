package io.taskprof.report.job;

import io.taskprof.profile.Counters;
import io.taskprof.profile.Profile;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One JVM's attempts and stacks in one stage, indexed because a report runs dozens of queries. */
final class StageIndex {
  final List<TaskAttempt> attempts = new ArrayList<>();

  /** The sum over {@link #attempts}. */
  Counters counters = Counters.NONE;

  private final Map<StackMetric, List<WeightedStacks>> tablesByMetric =
      new EnumMap<>(StackMetric.class);

  static Map<String, StageIndex> indexByStage(Profile profile) {
    Map<String, StageIndex> indexes = new LinkedHashMap<>();
    for (TaskAttempt attempt : profile.attempts) {
      StageIndex index = indexes.computeIfAbsent(attempt.stage, id -> new StageIndex());
      index.attempts.add(attempt);
      index.counters = index.counters.plus(attempt.counters);
    }
    for (WeightedStacks table : profile.weightedStacks) {
      StageIndex index = indexes.computeIfAbsent(table.labels.stage, id -> new StageIndex());
      index.tablesByMetric.computeIfAbsent(table.metric, metric -> new ArrayList<>()).add(table);
    }
    return indexes;
  }

  List<WeightedStacks> getTables(StackMetric metric) {
    return tablesByMetric.getOrDefault(metric, Collections.emptyList());
  }
}
