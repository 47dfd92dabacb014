package io.taskprof.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Command;
import io.taskprof.it.output.Profiles;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The exit code, output and files of an {@link AgentProcess}. */
record TaskResult(Command.Result result, Path directory) {
  private static final String PREFIX = "taskprof: ";

  /**
   * Asserts exit code 0, {@code expectedLines} and {@code done} on stdout, and no temporary file.
   */
  TaskResult assertExitedNormally(String... expectedLines) {
    assertThat(result.exitCode()).as("%s", result).isZero();
    assertThat(result.stdout().lines())
        .as("%s", result)
        .containsExactlyElementsOf(
            Stream.concat(Stream.of(expectedLines), Stream.of("done")).toList());
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
    return this;
  }

  /**
   * Asserts that stderr has one line for each of {@code expectedTexts}, apart from the JDK's
   * warnings.
   */
  TaskResult assertWarnings(String... expectedTexts) {
    List<String> lines =
        result.stderr().lines().filter(line -> !line.startsWith("WARNING: ")).toList();
    assertThat(lines).hasSameSizeAs(expectedTexts).allMatch(line -> line.startsWith(PREFIX));
    for (String text : expectedTexts) {
      assertThat(lines).anyMatch(line -> line.contains(text), text);
    }
    return this;
  }

  Profile readProfile() throws IOException {
    return readProfile("logs/profile.jsonl");
  }

  /** Asserts that {@code file} is not corrupt, counts no error, and has each message on stderr. */
  Profile readProfile(String file) throws IOException {
    Profile profile = Profiles.readWithoutErrors(directory.resolve(file));
    assertThat(profile.diagnostics)
        .containsAll(
            result
                .stderr()
                .lines()
                .filter(line -> line.startsWith(PREFIX))
                .map(line -> line.substring(PREFIX.length()))
                .toList());
    return profile;
  }

  /** Returns the relative paths of all files under {@code directory}. */
  List<String> listFiles() throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths
          .filter(Files::isRegularFile)
          .map(file -> directory.relativize(file).toString())
          .toList();
    }
  }

  static void assertHasStacks(Profile profile, String sampler) {
    assertThat(profile.getProperty(PropertyKeys.SAMPLER)).startsWith(sampler);
    assertThat(getStacks(profile, StackMetric.USER))
        .anyMatch(stack -> stack.contains("Script.runStep;io.taskprof.jobs.safety.Script.compute"));
  }

  static Stream<String> getStacks(Profile profile, StackMetric metric) {
    return profile.weightedStacks.stream()
        .filter(weights -> weights.metric == metric)
        .flatMap(weights -> IntStream.range(0, weights.size()).mapToObj(weights::getStack))
        .map(Object::toString);
  }
}
