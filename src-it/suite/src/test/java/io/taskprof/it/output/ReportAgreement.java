package io.taskprof.it.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Compares the JSON report of a driver or an application master with that of {@code taskprof
 * report} on the files. They are not identical, because the files also cover each JVM's shutdown.
 */
public final class ReportAgreement {
  private static final int TOP_METHOD_COUNT = 5;

  /** The allowed difference in a method's CPU time, as a fraction of the job's CPU time. */
  private static final double TOLERANCE = 0.01;

  private ReportAgreement() {}

  public static void assertSameMethodsAndFindings(JsonNode delivered, JsonNode fromFiles) {
    assertThat(delivered.toString()).doesNotContain("[pruned]");
    assertMainResultsAppearIn(delivered, fromFiles);
    assertMainResultsAppearIn(fromFiles, delivered);
  }

  private static void assertMainResultsAppearIn(JsonNode source, JsonNode target) {
    double toleranceSeconds = TOLERANCE * getCpuSeconds(source.get("totals"));
    Map<String, Double> targetSeconds = getSecondsByMethod(target);
    assertThat(getSecondsByMethod(source).entrySet().stream().limit(TOP_METHOD_COUNT))
        .hasSize(TOP_METHOD_COUNT)
        .allSatisfy(method ->
            assertThat(targetSeconds.getOrDefault(method.getKey(), 0.0))
                .as("CPU seconds of %s", method.getKey())
                .isCloseTo(method.getValue(), within(toleranceSeconds)));

    // A finding of severity info may be just above its threshold in only one of the reports.
    List<String> warnings =
        source
            .get("findings")
            .valueStream()
            .filter(finding -> !finding.required("severity").asText().equals("info"))
            .map(finding -> finding.required("id").asText())
            .toList();
    assertThat(ReportJson.getMemberValues(target.get("findings"), "id")).containsAll(warnings);
  }

  /** In the report's order, without labels such as {@code [jit]}. */
  private static Map<String, Double> getSecondsByMethod(JsonNode report) {
    Map<String, Double> secondsByMethod = new LinkedHashMap<>();
    for (JsonNode method : report.required("methods")) {
      secondsByMethod.put(method.get("name").asText(), getCpuSeconds(method));
    }
    secondsByMethod.keySet().removeIf(name -> name.startsWith("["));
    return secondsByMethod;
  }

  private static double getCpuSeconds(JsonNode counters) {
    return counters.path("userSeconds").asDouble() + counters.path("systemSeconds").asDouble();
  }
}
