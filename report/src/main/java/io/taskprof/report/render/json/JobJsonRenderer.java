package io.taskprof.report.render.json;

import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.job.Aggregations.limit;
import static io.taskprof.report.model.CommonSchemas.COUNTERS;

import io.taskprof.report.format.JsonWriter;
import io.taskprof.report.format.Schema;
import io.taskprof.report.model.FindingSchemas;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.JobSchemas;
import io.taskprof.report.model.StackSchemas;
import io.taskprof.report.model.UtilisationSchemas;
import java.io.IOException;
import java.io.Writer;

/** Renders a job's report as JSON. docs/reports.md lists its members. */
public final class JobJsonRenderer {
  /** Adding a member does not change the version. */
  private static final int VERSION = 1;

  private static final int MAX_SITES = 100;

  private static final Schema<JobReport> DOCUMENT =
      Schema.of(JobReport.class)
          .add("version", VALUE, report -> VERSION)
          .addTable("findings", JobReport::getFindings, FindingSchemas.FINDING)
          .add("notMeasured", VALUE, JobReport::getNotMeasured)
          .add("applications", TEXT, report -> report.applicationIds)
          .add("startMillis", VALUE, report -> report.startMillis)
          .add("endMillis", VALUE, report -> report.endMillis)
          .addObject("totals", report -> report.processCounters, COUNTERS)
          .addObject("children", report -> report.childCounters, COUNTERS)
          .addObject("threadGroups", report -> report, JobSchemas.THREAD_GROUPS)
          .addObject("coverage", report -> report, JobSchemas.COVERAGE)
          .addTable(
              "notes", report -> report.getDiagnosticCounts().entrySet(), JobSchemas.DIAGNOSTIC)
          .addTable("stages", JobReport::getStages, JobSchemas.STAGE)
          .addTable("hosts", report -> report.hosts, JobSchemas.HOST)
          .addObject("utilisation", JobReport::getUtilisation, UtilisationSchemas.UTILISATION)
          .addTable("threads", JobReport::getThreads, JobSchemas.THREAD)
          .addAll(StackSchemas.STACK_SUMMARIES)
          .addTable(
              "distributions",
              report -> report.getDistributions().entrySet(),
              StackSchemas.DISTRIBUTION)
          .addTable("methodTimings", JobReport::getMethodTimings, StackSchemas.METHOD_TIMING)
          .addTable(
              "sites",
              report -> limit(report.getAllocationSites(), MAX_SITES),
              StackSchemas.ALLOCATION_SITE)
          .addTable("jvms", report -> report.jvms, JobSchemas.JVM)
          .addTable("attempts", report -> report.attempts, JobSchemas.ATTEMPT);

  private JobJsonRenderer() {}

  /** Leaves {@code out} open. */
  public static void write(JobReport report, Writer out) throws IOException {
    JsonWriter.writeDocument(DOCUMENT.toRow(report), out);
  }
}
