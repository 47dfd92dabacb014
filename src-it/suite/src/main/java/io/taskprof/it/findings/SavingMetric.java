package io.taskprof.it.findings;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.output.Reports;
import java.util.stream.DoubleStream;

/** The time that a remedy is expected to reduce. Each is measured by a clock, not estimated. */
enum SavingMetric {
  ATTEMPT_WALL_TIME("attempts' wall time"),
  LONGEST_ATTEMPT("longest attempt"),
  JOB_DURATION("job duration"),
  /** Excludes the profiler's threads, whose fixed cost would favour a run with fewer JVMs. */
  CPU_TIME("CPU time");

  final String description;

  SavingMetric(String description) {
    this.description = description;
  }

  /** Returns this metric of the JSON {@code report}. */
  double readSeconds(JsonNode report) {
    return switch (this) {
      case ATTEMPT_WALL_TIME -> getWallSeconds(report, "stages").sum();
      case LONGEST_ATTEMPT -> getWallSeconds(report, "attempts").max().orElseThrow();
      case JOB_DURATION ->
          (report.get("endMillis").asLong() - report.get("startMillis").asLong()) / 1e3;
      case CPU_TIME ->
          Reports.getCpuSeconds(report.get("totals"))
              - Reports.getCpuSeconds(report.requiredAt("/threadGroups/profiler"));
    };
  }

  private static DoubleStream getWallSeconds(JsonNode report, String member) {
    return report.get(member).valueStream().mapToDouble(row -> row.get("wallSeconds").asDouble());
  }
}
