package io.taskprof.report.analysis.metrics;

import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.job.AttemptTotals;
import java.util.Map;
import java.util.stream.Stream;

/** The unit in which attempts' work is measured, in order of preference. */
public enum WorkUnit {
  RECORD("record", TaskMetricKeys.RECORDS_IN),
  BYTE("byte", TaskMetricKeys.BYTES_IN),
  ATTEMPT("attempt", "");

  public final String noun;
  private final String key;

  WorkUnit(String noun, String key) {
    this.noun = noun;
    this.key = key;
  }

  /** Returns the first unit whose amount is positive in each of {@code groups}. */
  public static WorkUnit of(AttemptTotals... groups) {
    return Stream.of(values())
        .filter(unit -> Stream.of(groups).allMatch(totals -> unit.getAmount(totals) > 0))
        .findFirst()
        .orElse(ATTEMPT);
  }

  public long getAmount(Map<String, Long> taskMetrics, long attemptCount) {
    return this == ATTEMPT ? attemptCount : taskMetrics.getOrDefault(key, 0L);
  }

  public long getAmount(AttemptTotals totals) {
    return getAmount(totals.getTaskMetrics(), totals.count);
  }
}
