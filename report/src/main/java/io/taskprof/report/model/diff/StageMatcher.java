package io.taskprof.report.model.diff;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Matches the stages of two runs that execute the same code. Spark numbers stages sequentially and
 * names them after a source line, so an edit to the job can change either the id or the name.
 */
final class StageMatcher {
  /** Sorted by start time in the later run. */
  final List<StageDiff> matches = new ArrayList<>();

  final Set<StageSummary> onlyBefore;
  final Set<StageSummary> onlyAfter;

  StageMatcher(List<StageSummary> before, List<StageSummary> after) {
    onlyBefore = new LinkedHashSet<>(before);
    onlyAfter = new LinkedHashSet<>(after);
    Predicate<StageSummary> hasName = stage -> !stage.name.isEmpty();
    boolean bothHaveNames = before.stream().anyMatch(hasName) && after.stream().anyMatch(hasName);
    matchBy(stage -> Arrays.asList(stage.id, bothHaveNames ? stage.name : ""));
    // A stage without a name is its own key, which matches no other stage.
    matchBy(stage -> hasName.test(stage) ? stage.name : stage);
    matchBy(stage -> hasName.test(stage) ? stage.name.replaceAll(":\\d+", "") : stage);
    if (before.size() == 1 && after.size() == 1) {
      matchBy(stage -> "");
    }
    matches.sort(Comparator.comparingLong(match -> match.after.attemptTotals.startMillis));
  }

  /** Matches the unmatched stages that have equal keys, in order of their start. */
  private void matchBy(Function<StageSummary, Object> toKey) {
    Map<Object, Queue<StageSummary>> unmatchedByKey = new HashMap<>();
    for (StageSummary stage : onlyBefore) {
      unmatchedByKey.computeIfAbsent(toKey.apply(stage), key -> new ArrayDeque<>()).add(stage);
    }
    for (StageSummary after : new ArrayList<>(onlyAfter)) {
      StageSummary before =
          unmatchedByKey.getOrDefault(toKey.apply(after), new ArrayDeque<>()).poll();
      if (before != null) {
        matches.add(new StageDiff(before, after));
        onlyBefore.remove(before);
        onlyAfter.remove(after);
      }
    }
  }
}
