package io.taskprof.report.model;

import static io.taskprof.report.format.ColumnType.BYTES;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.job.Aggregations.limit;
import static io.taskprof.report.model.CommonSchemas.DURATIONS;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.format.Schema;
import io.taskprof.report.job.Coverage;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.stacks.StackKind;
import java.util.Map;

/**
 * The tables of a {@link JobReport} that come from samples, histograms and instrumented methods.
 */
public final class StackSchemas {
  private static final int MAX_METHODS = 100;
  private static final int MAX_STACKS = 20;

  private static final Schema<StackQueryResult> SAMPLES =
      Schema.of(StackQueryResult.class)
          .add("count", COUNT, StackQueryResult::getSampleCount)
          .add("tooFew", VALUE, cpu -> cpu.getSampleCount() < Coverage.MIN_RELIABLE_SAMPLES)
          .add("attributed", NANOS, cpu -> 1000 * cpu.getSampledTotal());

  private static final Schema<StackQueryResult.Row> METHOD =
      Schema.of(StackQueryResult.Row.class)
          .add("name", TEXT, row -> String.join(" ", row.stack.getFrames()))
          .add("samples", COUNT, StackQueryResult.Row::getSampleCount)
          .add("user", NANOS, row -> 1000 * row.getAmount(StackMetric.USER))
          .add("system", NANOS, row -> 1000 * row.getAmount(StackMetric.SYSTEM));

  /** The members of a report that come from samples. */
  public static final Schema<JobReport> STACK_SUMMARIES =
      Schema.of(JobReport.class)
          .addObject("samples", report -> report.stacks.getStacks(StackKind.CPU), SAMPLES)
          .addObject("waiting", report -> report, createWaits())
          .addTable(
              "methods",
              report ->
                  limit(
                      report.stacks.getStacks(StackKind.CPU).groupByInnermostFrames(1).rows,
                      MAX_METHODS),
              METHOD)
          .addTable(
              "jobMethods",
              report -> limit(report.stacks.getJobMethods().rows, MAX_METHODS),
              METHOD)
          .addObject("topStacks", report -> report.stacks, createTopStacks());

  public static final Schema<Map.Entry<String, DurationSummary>> DISTRIBUTION =
      Schema.<Map.Entry<String, DurationSummary>>empty()
          .add("name", TEXT, Map.Entry::getKey)
          .addAll(Map.Entry::getValue, DURATIONS);

  /** The durations are doubles, so that the page keeps their fractions of a microsecond. */
  public static final Schema<MethodTiming> METHOD_TIMING =
      Schema.of(MethodTiming.class)
          .add("name", TEXT, timing -> timing.method)
          .add("calls", COUNT, timing -> timing.calls)
          .add("self", NANOS, timing -> (double) timing.selfNanos)
          .add("total", NANOS, timing -> (double) timing.totalNanos)
          .addObject("timedCalls", DurationSummary::ofTimedCalls, DURATIONS);

  public static final Schema<AllocationSite> ALLOCATION_SITE =
      Schema.of(AllocationSite.class)
          .add("class", TEXT, site -> site.stack.frame)
          .add("liveBytes", BYTES, site -> site.liveBytes)
          .add("liveObjects", COUNT, site -> site.liveObjects)
          .add("allocatedBytes", BYTES, site -> site.allocatedBytes)
          .add("allocatedObjects", COUNT, site -> site.allocatedObjects)
          .add("frames", VALUE, site -> site.stack.getCaller().getFrames());

  private StackSchemas() {}

  /** Without samples, a total of 0 means that the cause was not measured, so it is absent. */
  private static Schema<JobReport> createWaits() {
    Schema<JobReport> schema = Schema.empty();
    for (StackMetric metric : StackMetric.values()) {
      if (metric.isWait()) {
        schema =
            schema.add(
                metric.key,
                NANOS,
                report -> {
                  long micros = report.stacks.getStacks(StackKind.WAIT).getTotal(metric);
                  return report.hasSamples || micros > 0 ? 1000 * micros : null;
                });
      }
    }
    return schema;
  }

  private static Schema<StackSummaries> createTopStacks() {
    Schema<StackSummaries> schema = Schema.empty();
    for (StackKind kind : StackKind.values()) {
      boolean isBytes = kind == StackKind.ALLOC;
      schema =
          schema.addTable(
              kind.key,
              stacks -> limit(stacks.getStacks(kind).rows, MAX_STACKS),
              Schema.of(StackQueryResult.Row.class)
                  .add("bytes", BYTES, row -> isBytes ? row.getAmount() : null)
                  .add("seconds", NUMBER, row -> isBytes ? null : row.getAmount() / 1e6)
                  .add("frames", VALUE, row -> row.stack.getFrames()));
    }
    return schema;
  }
}
