package io.taskprof.report.render.csv;

import static io.taskprof.report.format.ColumnType.NUMBER;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;

import io.taskprof.report.format.Schema;
import io.taskprof.report.format.Table;
import io.taskprof.report.model.fleet.FleetJob;
import io.taskprof.report.model.fleet.FleetReport;
import io.taskprof.report.model.fleet.FleetSchemas;
import io.taskprof.report.model.fleet.UsageGroup;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.Locale;

/** Writes one table of a {@link FleetReport} as CSV. */
public final class FleetCsvRenderer {
  /** What each row represents. The names are the values of {@code --by}, and CSV headers. */
  public enum Grouping {
    JOB,
    APPLICATION,
    USER,
    QUEUE,
    HOST,
    TIME
  }

  private static final Schema<FleetJob> JOB =
      FleetSchemas.JOB
          .select("id", "name", "user", "queue")
          .add("start", VALUE, job -> Instant.ofEpochMilli(job.startMillis))
          .add("seconds", NUMBER, job -> (job.endMillis - job.startMillis) / 1e3)
          .addAll(FleetSchemas.JOB.select("containers", "missingAttempts", "character"))
          .addAll(job -> job.usage, FleetSchemas.USAGE_SUMMARY);

  private FleetCsvRenderer() {}

  /** Leaves {@code out} open. */
  public static void write(FleetReport fleet, Grouping grouping, Writer out) throws IOException {
    CsvWriter.write(selectTable(fleet, grouping), out);
  }

  private static Table<?> selectTable(FleetReport fleet, Grouping grouping) {
    Schema<UsageGroup> groupSchema =
        Schema.of(UsageGroup.class)
            .add(grouping.name().toLowerCase(Locale.ROOT), TEXT, group -> group.name)
            .addAll(FleetSchemas.GROUP.select("jobs", "character"))
            .addAll(group -> group.usage, FleetSchemas.USAGE_SUMMARY);
    switch (grouping) {
      case JOB:
        return JOB.toTable(fleet.jobs);
      case APPLICATION:
        return groupSchema.toTable(fleet.applications);
      case USER:
        return groupSchema.toTable(fleet.users);
      case QUEUE:
        return groupSchema.toTable(fleet.queues);
      case HOST:
        return groupSchema.toTable(fleet.hosts);
      default:
        return Schema.of(FleetReport.Bucket.class)
            .add("start", VALUE, bucket -> Instant.ofEpochMilli(bucket.startMillis))
            .add("seconds", NUMBER, bucket -> fleet.bucketMillis / 1e3)
            .addAll(bucket -> bucket.usage, FleetSchemas.USAGE_SUMMARY)
            .toTable(fleet.timeline);
    }
  }
}
