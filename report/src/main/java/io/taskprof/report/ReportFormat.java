package io.taskprof.report;

import io.taskprof.report.model.JobReport;
import io.taskprof.report.render.html.JobHtmlRenderer;
import io.taskprof.report.render.json.JobJsonRenderer;
import io.taskprof.report.render.text.JobTextRenderer;
import java.io.IOException;
import java.io.Writer;

/** The output formats of a job's report. */
public enum ReportFormat {
  TEXT("report.txt"),
  JSON("report.json"),
  HTML("report.html");

  /** The name of the file in the log directory of an application master or driver. */
  public final String fileName;

  ReportFormat(String fileName) {
    this.fileName = fileName;
  }

  /**
   * Writes {@code report} and leaves {@code out} open. A file must be stored as UTF-8. To write
   * several formats, pass the same {@code report}, so that it is computed only once.
   */
  public void write(JobReport report, Writer out) throws IOException {
    if (this == TEXT) {
      out.write(JobTextRenderer.render(report));
    } else if (this == JSON) {
      JobJsonRenderer.write(report, out);
    } else {
      JobHtmlRenderer.write(report, out);
    }
  }
}
