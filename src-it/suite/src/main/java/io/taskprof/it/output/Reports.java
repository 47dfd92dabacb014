package io.taskprof.it.output;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Creates and reads reports in JSON, as docs/reports.md describes them. */
public final class Reports {
  private Reports() {}

  /** Runs {@code taskprof report} on {@code paths}. */
  public static JsonNode createJson(Path... paths) throws IOException {
    return Command.taskprof("report", "--format", "json", List.of(paths)).readJson();
  }

  public static double getCpuSeconds(JsonNode counters) {
    return counters.get("userSeconds").asDouble() + counters.get("systemSeconds").asDouble();
  }
}
