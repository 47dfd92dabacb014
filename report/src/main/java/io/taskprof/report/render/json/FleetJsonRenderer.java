package io.taskprof.report.render.json;

import io.taskprof.report.format.JsonWriter;
import io.taskprof.report.model.fleet.FleetReport;
import io.taskprof.report.model.fleet.FleetSchemas;
import java.io.IOException;
import java.io.Writer;

/** Writes a {@link FleetReport} as JSON. */
public final class FleetJsonRenderer {
  private FleetJsonRenderer() {}

  /** Leaves {@code out} open. */
  public static void write(FleetReport fleet, Writer out) throws IOException {
    JsonWriter.writeDocument(FleetSchemas.DOCUMENT.toRow(fleet), out);
  }
}
