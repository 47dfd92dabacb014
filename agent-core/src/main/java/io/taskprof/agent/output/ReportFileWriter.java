package io.taskprof.agent.output;

import io.taskprof.report.ReportFormat;
import io.taskprof.report.job.Job;
import io.taskprof.report.model.JobReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Writes a job's report in every format, in an application master or a driver. */
public final class ReportFileWriter {
  private ReportFileWriter() {}

  /** Replaces each file atomically, the text report first. */
  public static void write(Job job, Path directory) throws IOException {
    JobReport report = new JobReport(job);
    for (ReportFormat format : ReportFormat.values()) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (Writer out = new OutputStreamWriter(bytes, StandardCharsets.UTF_8)) {
        format.write(report, out);
      }
      PrivateFiles.replace(directory.resolve(format.fileName), bytes.toByteArray());
    }
  }
}
