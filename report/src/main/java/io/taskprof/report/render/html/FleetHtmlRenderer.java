package io.taskprof.report.render.html;

import io.taskprof.report.model.fleet.FleetPageSchemas;
import io.taskprof.report.model.fleet.FleetReport;
import java.io.IOException;
import java.io.Writer;

/** Writes a {@link FleetReport} as a self-contained page. */
public final class FleetHtmlRenderer {
  private static final HtmlTemplate TEMPLATE =
      new HtmlTemplate("fleet/fleet.css", "fleet/fleet.js");

  private FleetHtmlRenderer() {}

  /** Leaves {@code out} open, which must encode UTF-8. */
  public static void write(FleetReport fleet, Writer out) throws IOException {
    TEMPLATE.write(FleetPageSchemas.PAGE.toRow(fleet), out);
  }
}
