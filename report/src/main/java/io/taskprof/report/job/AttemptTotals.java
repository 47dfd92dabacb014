package io.taskprof.report.job;

import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The sums over a set of attempts. An aggregate counts as all the attempts that it contains. */
public final class AttemptTotals {
  public final long count;
  public final long wallNanos;

  /** The counters of the attempts' task and helper threads. */
  public final Counters counters;

  /** The earliest start; 0 if there is no attempt. */
  public final long startMillis;

  /** The latest end; 0 if there is no attempt. */
  public final long endMillis;

  private final long[] countsByOutcome = new long[Outcome.values().length];
  private final Collection<JobAttempt> attempts;

  /** Computed lazily, because most instances never need it. */
  private volatile @Nullable Map<String, Long> taskMetrics;

  private AttemptTotals(Collection<JobAttempt> attempts) {
    this.attempts = attempts;
    long attemptCount = 0;
    long wallNanosSum = 0;
    long minStartMillis = attempts.isEmpty() ? 0 : Long.MAX_VALUE;
    long maxEndMillis = 0;
    Counters.Builder counterSums = Counters.builder();
    for (JobAttempt jobAttempt : attempts) {
      TaskAttempt attempt = jobAttempt.attempt;
      attemptCount += attempt.count;
      countsByOutcome[attempt.outcome.ordinal()] += attempt.count;
      wallNanosSum += attempt.wallNanos;
      minStartMillis = Math.min(minStartMillis, attempt.startMillis);
      maxEndMillis = Math.max(maxEndMillis, attempt.endMillis);
      counterSums.add(attempt.counters);
    }
    count = attemptCount;
    wallNanos = wallNanosSum;
    startMillis = minStartMillis;
    endMillis = maxEndMillis;
    counters = counterSums.build();
  }

  /** Retains {@code attempts}, which must not be modified afterwards. */
  public static AttemptTotals of(Collection<JobAttempt> attempts) {
    return new AttemptTotals(attempts);
  }

  public long getCount(Outcome outcome) {
    return countsByOutcome[outcome.ordinal()];
  }

  /** Returns the sum of the task metric {@code key}, or 0 if the engine did not report it. */
  public long getTaskMetric(String key) {
    return getTaskMetrics().getOrDefault(key, 0L);
  }

  /** Returns the sum of each task metric, sorted by the keys of {@link TaskMetricKeys}. */
  public Map<String, Long> getTaskMetrics() {
    Map<String, Long> result = taskMetrics;
    if (result == null) {
      Map<String, Long> sums = new HashMap<>();
      for (JobAttempt jobAttempt : attempts) {
        jobAttempt.attempt.taskMetrics.forEach((key, value) -> sums.merge(key, value, Long::sum));
      }
      result = Collections.unmodifiableMap(new TreeMap<>(sums));
      taskMetrics = result;
    }
    return result;
  }

  /** Returns the attempts' wall times in microseconds, to three significant digits. */
  public Histogram createWallTimeHistogram() {
    Histogram micros = new Histogram(3);
    attempts.forEach(jobAttempt -> jobAttempt.attempt.addWallTimesTo(micros));
    return micros;
  }
}
