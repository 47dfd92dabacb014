package io.taskprof.report.render.html;

import io.taskprof.report.model.diff.DiffPageData;
import io.taskprof.report.model.diff.DiffReport;
import java.io.IOException;
import java.io.Writer;

/** Writes a {@link DiffReport} as a self-contained page. */
public final class DiffHtmlRenderer {
  private static final HtmlTemplate TEMPLATE =
      new HtmlTemplate(
          "flame/flame.css", "diff/diff.css", "flame/tree.js", "flame/flame.js", "diff/diff.js");

  private DiffHtmlRenderer() {}

  /** Leaves {@code out} open, which must encode UTF-8. */
  public static void write(DiffReport diff, Writer out) throws IOException {
    TEMPLATE.write(DiffPageData.create(diff), out);
  }
}
