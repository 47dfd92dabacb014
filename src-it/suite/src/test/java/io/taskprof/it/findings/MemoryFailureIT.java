package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.ReportJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first finding after each kind of {@code OutOfMemoryError} in a real JVM. */
class MemoryFailureIT {
  private static final double MB = 1 << 20;

  /** 16 MB/s, in blocks of 64 KB. */
  private static final int BLOCKS_PER_SECOND = 256;

  @TempDir Path logs;

  @Test
  void firstFindingHasPartRateAndMethod() throws IOException {
    FindingsFixture.runConcurrently(
        List.of(
            createLeaker(25, "heap", "heap", "-XX:+UseG1GC"),
            createLeaker(8, "exit", "heap", "-XX:+ExitOnOutOfMemoryError"),
            createLeaker(8, "direct", "direct", "-XX:+UseParallelGC"),
            createLeaker(25, "metaspace", "metaspace", "-XX:MaxMetaspaceSize=40m")));

    JsonNode heap = assertFailure("heap", "exhausted its heap of 128 MB: the live heap grew");
    assertThat(heap.get("remedy").asText()).contains("-Xmx256m");
    assertThat(getEvidenceMb(heap, "resident heap")).isBetween(100.0, 128.0);
    assertFailure("exit", "probably exhausted its heap of 128 MB: the live heap grew");
    JsonNode direct = assertFailure("direct", "direct buffers grew");
    assertThat(getEvidenceMb(direct, "growth per second")).isBetween(10.0, 22.0);
    assertThat(direct.get("remedy").asText()).contains("MemoryLeaker.allocate, reuse direct");
    assertFailure("metaspace", "exhausted its metaspace of 40.0 MB: metaspace grew");
  }

  private List<Object> createLeaker(int jdk, String host, String kind, String flag) {
    // On a loaded machine, the start of sampling can delay the snapshots that precede a sudden
    // exit.
    String level = host.equals("exit") ? "counters" : "full";
    return List.of(
        TestAssumptions.requireJdk(jdk).java(),
        "-Xmx128m",
        flag,
        "-javaagent:%s=file=%s,host=%s,level=%s"
            .formatted(Project.JAR, logs.resolve(host + "/profile.out"), host, level),
        "-cp",
        Project.JOBS_JAR,
        "io.taskprof.jobs.safety.MemoryLeaker",
        kind,
        kind.equals("metaspace") ? 8 * BLOCKS_PER_SECOND : BLOCKS_PER_SECOND);
  }

  private JsonNode assertFailure(String host, String expectedText) throws IOException {
    JsonNode finding =
        ReportJson.fromProfiles(logs.resolve(host)).getElements("findings").getFirst();
    assertThat(FindingsFixture.getId(finding)).isEqualTo("memory-at-risk");
    assertThat(finding.get("summary").asText()).contains(expectedText, "/s)", "MemoryLeaker.");
    return finding;
  }

  private static double getEvidenceMb(JsonNode finding, String label) {
    return finding
            .get("evidence")
            .valueStream()
            .filter(metric -> metric.get("label").asText().equals(label))
            .findFirst()
            .orElseThrow()
            .get("value")
            .asDouble()
        / MB;
  }
}
