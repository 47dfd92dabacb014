package io.taskprof.report.model.page;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.job.Aggregations.limit;
import static java.util.Collections.emptyList;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.taskprof.profile.Outcome;
import io.taskprof.profile.StageInfo;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.StageData;
import io.taskprof.report.rules.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Selects the rows that a page lists, and records a message for each omission. Rows that a finding
 * names have priority, then unsuccessful attempts, then the rows with the highest cost.
 */
final class RowSelection {
  private static final int MAX_ATTEMPTS = 10_000;
  private static final int MAX_STAGES = 200;
  private static final int MAX_HOST_STAGE_PAIRS = 6_000;
  private static final int MAX_HOST_TIMELINES = 40;

  final List<String> omissions = new ArrayList<>();
  final List<JobAttempt> attempts;

  /** In the job's order. The other stages are merged into {@link StageInfo#OTHER_STAGES}. */
  final List<StageData> stages;

  final List<Host> timelineHosts;

  private final Map<String, WorkUnit> unitByStage = new HashMap<>();

  RowSelection(JobReport report) {
    Set<String> namedAttempts = collectNames(report, finding -> finding.attempts);
    attempts =
        selectFirst(
            "attempts",
            report.attempts,
            comparing((JobAttempt row) -> !namedAttempts.contains(row.id))
                .thenComparing(row -> row.attempt.outcome == Outcome.SUCCEEDED)
                .thenComparingLong(row -> -row.attempt.wallNanos / Math.max(1, row.attempt.count)),
            MAX_ATTEMPTS);

    Set<String> namedHosts =
        collectNames(
            report,
            finding -> finding.hosts.size() < report.hosts.size() ? finding.hosts : emptyList());
    timelineHosts =
        selectFirst(
            "host timelines",
            report.hosts,
            comparing((Host host) -> !namedHosts.contains(host.name))
                .thenComparingLong(host -> -host.processCounters.getCpuNanos()),
            MAX_HOST_TIMELINES);

    Set<String> namedStages = collectNames(report, finding -> finding.stages);
    List<StageData> candidates = new ArrayList<>(report.getStages());
    candidates.sort(
        comparing((StageData data) -> !namedStages.contains(data.stage.id))
            .thenComparingLong(data -> -data.totals.wallNanos));
    int pairCount = 0;
    for (StageData data : limit(candidates, MAX_STAGES)) {
      if (pairCount < MAX_HOST_STAGE_PAIRS && !data.stage.id.equals(StageInfo.OTHER_STAGES)) {
        pairCount += data.stage.groupAttemptsByHost().size();
        unitByStage.put(data.stage.id, WorkUnit.of(data.totals));
      }
    }
    stages =
        report.getStages().stream()
            .filter(data -> unitByStage.containsKey(data.stage.id))
            .collect(toList());
    if (stages.size() < candidates.size()) {
      String merged = formatCount(candidates.size() - stages.size(), "smaller stage");
      omissions.add(merged + " are merged into " + StageInfo.OTHER_STAGES + ".");
    }
  }

  /** Returns the id under which the page lists the job's stage {@code stageId}. */
  String mapStage(String stageId) {
    return stageId.isEmpty() || unitByStage.containsKey(stageId) ? stageId : StageInfo.OTHER_STAGES;
  }

  WorkUnit getWorkUnit(String stageId) {
    return unitByStage.getOrDefault(stageId, WorkUnit.ATTEMPT);
  }

  /** Returns the first {@code maxCount} of {@code rows}. {@code noun} names them in a message. */
  <T> List<T> selectFirst(String noun, Collection<T> rows, Comparator<T> order, int maxCount) {
    if (rows.size() > maxCount) {
      String counts = formatCount(maxCount) + " of " + formatCount(rows.size());
      omissions.add("Only " + counts + " " + noun + " are shown.");
    }
    return rows.stream().sorted(order).limit(maxCount).collect(toList());
  }

  private static Set<String> collectNames(
      JobReport report, Function<Finding, List<String>> getNames) {
    return report.getFindings().stream().map(getNames).flatMap(List::stream).collect(toSet());
  }
}
