package io.taskprof.it.tpch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.taskprof.it.output.Reports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** A report in JSON, as docs/reports.md describes it. */
record JobReport(JsonNode json) {
  private static final String PRUNED = "[pruned]";

  static JobReport readDriverReport(TpchRun run) throws IOException {
    return new JobReport(
        new ObjectMapper().readTree(run.driverDirectory().resolve("report.json").toFile()));
  }

  /** Runs {@code taskprof report} on the profiles. */
  static JobReport create(Path... profiles) throws IOException {
    return new JobReport(Reports.createJson(profiles));
  }

  /** Returns the stages with the most CPU, in descending order. */
  List<JsonNode> getBusiestStages(int count) {
    return json.get("stages")
        .valueStream()
        .sorted(Comparator.comparingDouble(Reports::getCpuSeconds).reversed())
        .limit(count)
        .toList();
  }

  /** Returns the first methods, with {@code [pruned]} but without labels such as {@code [gc]}. */
  List<String> getTopMethods(int count) {
    return json.get("methods")
        .valueStream()
        .map(method -> method.get("name").asText())
        .filter(name -> name.equals(PRUNED) || !name.startsWith("["))
        .limit(count)
        .toList();
  }

  List<String> getFindingIds() {
    return json.get("findings").valueStream().map(finding -> finding.get("id").asText()).toList();
  }

  /** Returns the CPU of {@code [pruned]} as a fraction of the CPU that has stacks. */
  double getPrunedFraction() {
    double prunedSeconds =
        json.get("methods")
            .valueStream()
            .filter(method -> method.get("name").asText().equals(PRUNED))
            .mapToDouble(Reports::getCpuSeconds)
            .sum();
    return prunedSeconds / json.requiredAt("/samples/attributedSeconds").asDouble();
  }
}
