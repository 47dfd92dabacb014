package io.taskprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares the commands' output for profiles of real runs with stored files. After an intended
 * change, {@code -Dexpected.update} overwrites those files, so that the change shows in their diff.
 */
class RegressionTest {
  private static final Path PROFILES = Path.of("src/test/resources/regression/profiles");
  private static final Path EXPECTED = PROFILES.resolveSibling("expected");
  private static final Path NODES = Path.of("../src-it/suite/src/test/resources/nodes.json");
  private static final String PROFILE_SUFFIX = ".jsonl.gz";

  @TempDir Path outputDirectory;

  static List<String> listJobs() throws IOException {
    try (Stream<Path> files = Files.list(PROFILES)) {
      return files
          .map(file -> file.getFileName().toString().replace(PROFILE_SUFFIX, ""))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("listJobs")
  void reportMatchesExpectedFiles(String job) throws IOException {
    assertOutput("report-" + job + ".txt", "report", getProfile(job));
    assertOutput("report-" + job + ".json", "report", getProfile(job));
  }

  @ParameterizedTest
  @CsvSource({
    "jvm-tiny-io, jvm-tiny-io-baseline",
    "mapreduce-baseline, mapreduce-spill",
    "spark-shuffle-wait, spark-shuffle-baseline"
  })
  void diffMatchesExpectedFiles(String before, String after) throws IOException {
    assertOutput("diff-" + before + ".txt", "diff", getProfile(before), getProfile(after));
    assertOutput("diff-" + before + ".json", "diff", getProfile(before), getProfile(after));
  }

  @ParameterizedTest
  @ValueSource(strings = {"txt", "json"})
  void fleetMatchesExpectedFile(String extension) throws IOException {
    assertOutput("fleet." + extension, "fleet", PROFILES, "--nodes", NODES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"job", "application", "user", "queue", "host", "time"})
  void fleetCsvMatchesExpectedFile(String grouping) throws IOException {
    assertOutput("fleet-by-" + grouping + ".csv", "fleet", PROFILES, "--by", grouping);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "system", "wait", "alloc", "lock"})
  void stacksMatchExpectedFile(String kind) throws IOException {
    Path profile = getProfile("jvm-lock-contention");
    assertOutput("stacks-" + kind + ".txt", "stacks", profile, "--kind", kind);
  }

  private static Path getProfile(String job) {
    return PROFILES.resolve(job + PROFILE_SUFFIX);
  }

  private void assertOutput(String fileName, Object... arguments) throws IOException {
    Path actual = outputDirectory.resolve(fileName);
    List<String> command = new ArrayList<>(Stream.of(arguments).map(Object::toString).toList());
    command.add("--output=" + actual);
    assertThat(Main.execute(command.toArray(String[]::new))).isZero();

    Path expected = EXPECTED.resolve(fileName);
    if (Boolean.getBoolean("expected.update")) {
      Files.copy(actual, expected, StandardCopyOption.REPLACE_EXISTING);
    }
    assertThat(actual).hasSameTextualContentAs(expected);
  }
}
