package io.taskprof.report.render.json;

import io.taskprof.report.format.JsonWriter;
import io.taskprof.report.model.diff.DiffReport;
import io.taskprof.report.model.diff.DiffSchemas;
import java.io.IOException;
import java.io.Writer;

/** Writes a {@link DiffReport} as JSON. */
public final class DiffJsonRenderer {
  private DiffJsonRenderer() {}

  /** Leaves {@code out} open. */
  public static void write(DiffReport diff, Writer out) throws IOException {
    JsonWriter.writeDocument(DiffSchemas.DOCUMENT.toRow(diff), out);
  }
}
