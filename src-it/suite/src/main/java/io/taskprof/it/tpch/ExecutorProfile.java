package io.taskprof.it.tpch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The records of a {@code profile.jsonl}, as docs/formats.md describes them. */
public record ExecutorProfile(List<JsonNode> records) {
  private static final int AMOUNT_COLUMN = 1;
  private static final int SAMPLE_COLUMN = 2;

  public static ExecutorProfile read(Path file) throws IOException {
    return new ExecutorProfile(
        new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(file.toFile()).readAll());
  }

  public long getLifetimeMillis() {
    return getAgeMillis(getRecords("tick").toList().getLast());
  }

  /** Returns the number of CPU samples in the stage's attempts. */
  long countSamples(String stageId) {
    return sumCpuWeights(weights -> weights.path("stage").asText().equals(stageId), SAMPLE_COLUMN);
  }

  /** Returns the number of CPU samples of task threads. */
  public long countTaskSamples() {
    return sumCpuWeights(weights -> weights.path("kind").asText().equals("task"), SAMPLE_COLUMN);
  }

  /** Returns the task threads' samples for each second of their attributed CPU, from an age on. */
  public double getSamplesPerCpuSecond(long minAgeMillis) {
    long minMillis = records.getFirst().get("start").asLong() + minAgeMillis;
    Predicate<JsonNode> filter =
        weights ->
            weights.path("kind").asText().equals("task")
                && weights.get("start").asLong() >= minMillis;
    return 1e6 * sumCpuWeights(filter, SAMPLE_COLUMN) / sumCpuWeights(filter, AMOUNT_COLUMN);
  }

  private long sumCpuWeights(Predicate<JsonNode> filter, int column) {
    long sum = 0;
    for (JsonNode weights : getRecords("weights").filter(filter).toList()) {
      if (List.of("user", "system").contains(weights.get("metric").asText())) {
        JsonNode triples = weights.get("rows");
        for (int index = column; index < triples.size(); index += 3) {
          sum += triples.get(index).asLong();
        }
      }
    }
    return sum;
  }

  /**
   * Returns the CPU time of the {@code profiler} thread group from the JVM age {@code minAgeMillis}
   * on, as a fraction of one core. Returns empty if there are fewer than two counter snapshots from
   * then on.
   */
  public OptionalDouble getProfilerCoreFraction(long minAgeMillis) {
    List<JsonNode> snapshots =
        getRecords("tick").filter(snapshot -> getAgeMillis(snapshot) >= minAgeMillis).toList();
    if (snapshots.size() < 2) {
      return OptionalDouble.empty();
    }
    long cpuNanos =
        getProfilerCpuNanos(snapshots.getLast()) - getProfilerCpuNanos(snapshots.getFirst());
    long wallMillis = getAgeMillis(snapshots.getLast()) - getAgeMillis(snapshots.getFirst());
    return OptionalDouble.of(cpuNanos / 1e6 / wallMillis);
  }

  private Stream<JsonNode> getRecords(String type) {
    return records.stream().filter(record -> record.get("type").asText().equals(type));
  }

  private long getAgeMillis(JsonNode snapshot) {
    return snapshot.get("time").asLong() - records.getFirst().get("start").asLong();
  }

  private static long getProfilerCpuNanos(JsonNode snapshot) {
    JsonNode counters = snapshot.requiredAt("/groups/profiler");
    return counters.get("userNanos").asLong() + counters.get("systemNanos").asLong();
  }
}
