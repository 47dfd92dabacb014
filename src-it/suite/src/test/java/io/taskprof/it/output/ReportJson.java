package io.taskprof.it.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.taskprof.it.launch.Command;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** A job's JSON report. The constructor asserts that no agent caught an internal error. */
public record ReportJson(JsonNode json) {
  public ReportJson {
    assertThat(json.get("jvms")).isNotEmpty();
    assertThat(json.get("jvms").findValues("errors")).as("%s", json.get("notes")).isEmpty();
  }

  /** Reads the {@code report.json} that a Spark driver wrote to {@code directory}. */
  public static ReportJson readDriverReport(Path directory) throws IOException {
    return read(directory.resolve("report.json"));
  }

  /** Reads the only {@code report.json} in an application's {@code logs}. */
  public static ReportJson readAppMasterReport(Path logs) throws IOException {
    return read(YarnCluster.findOnlyFile(logs, "report.json"));
  }

  private static ReportJson read(Path file) throws IOException {
    return new ReportJson(new ObjectMapper().readTree(file.toFile()));
  }

  /** Runs {@code taskprof report} on {@code paths}. */
  public static ReportJson fromProfiles(Path... paths) throws IOException {
    return fromCommand(Command.taskprof("report", List.of(paths)));
  }

  /** Runs {@code report} with {@code --format json}. */
  public static ReportJson fromCommand(Command report) throws IOException {
    return new ReportJson(report.with("--format", "json").readJson());
  }

  /** Returns the elements of the top-level array {@code member}. */
  public List<JsonNode> getElements(String member) {
    return json.required(member).valueStream().toList();
  }

  /** Returns the only element of the top-level array {@code member} that has {@code id}. */
  public JsonNode getById(String member, String id) {
    return getOnlyMatch(member, id, id::equals);
  }

  public JsonNode getStage(String id) {
    return getById("stages", id);
  }

  public JsonNode getFinding(String id) {
    return getById("findings", id);
  }

  /** Returns the only attempt whose id ends with {@code idSuffix}. */
  public JsonNode getAttempt(String idSuffix) {
    return getOnlyMatch("attempts", "*" + idSuffix, id -> id.endsWith(idSuffix));
  }

  public List<JsonNode> getAttempts(String stageId) {
    return getElements("attempts").stream()
        .filter(attempt -> attempt.get("stage").asText().equals(stageId))
        .toList();
  }

  /** Returns the properties of the JVM that ran {@code attempt}. */
  public JsonNode getJvmProperties(JsonNode attempt) {
    return getById("jvms", attempt.get("jvm").asText()).get("facts");
  }

  /** Returns the value of the property {@code key} in each JVM that has it. */
  public List<String> getPropertyValues(String key) {
    return getElements("jvms").stream()
        .map(jvm -> jvm.get("facts"))
        .filter(properties -> properties.has(key))
        .map(properties -> properties.get(key).asText())
        .toList();
  }

  public long getCoverage(String member) {
    return json.required("coverage").required(member).asLong();
  }

  /** Returns the text of {@code member} in each element of {@code array}. */
  public static List<String> getMemberValues(JsonNode array, String member) {
    return array.valueStream().map(element -> element.get(member).asText()).toList();
  }

  public static double getCpuSeconds(JsonNode counters) {
    return counters.get("userSeconds").asDouble() + counters.get("systemSeconds").asDouble();
  }

  private JsonNode getOnlyMatch(String member, String description, Predicate<String> idFilter) {
    List<JsonNode> matches =
        getElements(member).stream()
            .filter(element -> idFilter.test(element.get("id").asText()))
            .toList();
    assertThat(matches)
        .as("%s among %s", description, getMemberValues(json.get(member), "id"))
        .hasSize(1);
    return matches.getFirst();
  }
}
