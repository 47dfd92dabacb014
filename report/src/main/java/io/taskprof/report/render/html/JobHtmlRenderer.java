package io.taskprof.report.render.html;

import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.page.JobPageData;
import java.io.IOException;
import java.io.Writer;

/** Renders a job's report as an HTML page. */
public final class JobHtmlRenderer {
  private static final HtmlTemplate TEMPLATE =
      new HtmlTemplate(
          "flame/flame.css",
          "job/job.css",
          "flame/tree.js",
          "flame/flame.js",
          "job/overview.js",
          "job/hosts.js",
          "job/lanes.js",
          "job/timeline.js",
          "job/stacks.js",
          "job/methods.js",
          "job/attempts.js",
          "job/threads.js",
          "job/distributions.js",
          "job/utilisation.js",
          "job/memory.js",
          "job/job.js");

  private JobHtmlRenderer() {}

  /** Leaves {@code out} open. The page must be stored as UTF-8. */
  public static void write(JobReport report, Writer out) throws IOException {
    TEMPLATE.write(JobPageData.create(report), out);
  }
}
