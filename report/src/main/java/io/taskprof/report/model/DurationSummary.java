package io.taskprof.report.model;

import io.taskprof.profile.MethodTiming;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.job.Job;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The count and percentiles of a distribution. The percentiles are NaN if the count is 0. */
public final class DurationSummary {
  public final long count;
  public final double p50Nanos;
  public final double p90Nanos;
  public final double p99Nanos;
  public final double maxNanos;

  private DurationSummary(Histogram histogram, long unitNanos) {
    count = histogram.getTotalCount();
    double scale = count > 0 ? (double) unitNanos : Double.NaN;
    p50Nanos = scale * Aggregations.getPercentile(histogram, 50);
    p90Nanos = scale * Aggregations.getPercentile(histogram, 90);
    p99Nanos = scale * Aggregations.getPercentile(histogram, 99);
    maxNanos = scale * Aggregations.getPercentile(histogram, 100);
  }

  static DurationSummary ofMicros(Histogram micros) {
    return new DurationSummary(micros, 1000);
  }

  /** Summarises the calls of {@code method} that were timed, which may be fewer than all calls. */
  public static DurationSummary ofTimedCalls(MethodTiming method) {
    return new DurationSummary(method.durations.toHistogram(), 1);
  }

  static Map<String, DurationSummary> summariseDistributions(Job job) {
    Map<String, DurationSummary> summaries = new LinkedHashMap<>();
    Aggregations.collectHistograms(job)
        .forEach((key, micros) -> summaries.put(key, ofMicros(micros)));
    return Collections.unmodifiableMap(summaries);
  }
}
