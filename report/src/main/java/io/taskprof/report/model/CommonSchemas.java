package io.taskprof.report.model;

import static io.taskprof.report.format.ColumnType.BYTES;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.VALUE;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.report.format.Schema;
import io.taskprof.report.job.AttemptTotals;
import org.jspecify.annotations.Nullable;

/** The groups of columns that many tables include. */
public final class CommonSchemas {
  /** User and system time, and every other counter that was measured. */
  public static final Schema<Counters> COUNTERS = createCounters();

  /** The number of attempts, and then the number with each outcome. */
  public static final Schema<AttemptTotals> ATTEMPT_COUNTS = createAttemptCounts();

  public static final Schema<AttemptTotals> ATTEMPT_TOTALS =
      ATTEMPT_COUNTS
          .add("wall", NANOS, totals -> totals.wallNanos)
          .addAll(totals -> totals.counters, COUNTERS)
          .add("work", VALUE, AttemptTotals::getTaskMetrics);

  public static final Schema<DurationSummary> DURATIONS =
      Schema.of(DurationSummary.class)
          .add("count", COUNT, durations -> durations.count)
          .add("p50", NANOS, durations -> durations.p50Nanos)
          .add("p90", NANOS, durations -> durations.p90Nanos)
          .add("p99", NANOS, durations -> durations.p99Nanos)
          .add("max", NANOS, durations -> durations.maxNanos);

  private CommonSchemas() {}

  private static Schema<Counters> createCounters() {
    Schema<Counters> schema = Schema.empty();
    for (Counter counter : Counter.values()) {
      boolean isRequired = counter == Counter.USER_NANOS || counter == Counter.SYSTEM_NANOS;
      schema =
          schema.add(
              counter.key.replace("Nanos", ""),
              counter.key.endsWith("Nanos") ? NANOS : counter.key.endsWith("Bytes") ? BYTES : COUNT,
              counters -> isRequired || counters.has(counter) ? counters.get(counter) : null);
    }
    return schema;
  }

  private static Schema<AttemptTotals> createAttemptCounts() {
    Schema<AttemptTotals> schema =
        Schema.of(AttemptTotals.class).add("attempts", COUNT, totals -> totals.count);
    for (Outcome outcome : Outcome.values()) {
      schema = schema.add(outcome.key, COUNT, totals -> totals.getCount(outcome));
    }
    return schema;
  }

  static @Nullable String emptyToNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
