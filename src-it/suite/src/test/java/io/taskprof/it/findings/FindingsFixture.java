package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.output.ReportJson;
import io.taskprof.profile.PropertyKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs example jobs with one log directory, and reads their findings with the packaged jar. */
final class FindingsFixture {
  static final int JDK = Integer.getInteger("sick.jdk", Jdk.current().version());

  final Path logs;

  private FindingsFixture(Path logs) {
    this.logs = logs;
  }

  static FindingsFixture createEmpty(Path parent) throws IOException {
    return of(Files.createTempDirectory(parent, "logs"));
  }

  static FindingsFixture of(Path logs) {
    return new FindingsFixture(logs);
  }

  /**
   * Returns the command line of {@code example} on {@code host}, with additional agent {@code
   * options}. The system property {@code sick.jdk} selects another JDK by its version.
   */
  List<Object> createCommandLine(String host, String options, String example, Object argument) {
    return new ExampleJvm(TestAssumptions.requireJdk(JDK), logs, host, options)
        .createCommandLine(
            options.contains("level=counters") ? List.of() : List.of(getAwaitSamplerFlag(host)),
            example,
            argument);
  }

  /** Returns the JVM flag that keeps an example running until stack sampling has started. */
  String getAwaitSamplerFlag(String host) {
    return "-Dawait=" + logs.resolve(host + "/profile.jsonl");
  }

  /** Runs all {@code jobs} concurrently, and returns their results. */
  static List<Command.Result> runConcurrently(List<List<Object>> jobs) {
    List<Command.Running> running = jobs.stream().map(job -> Command.of(job).start()).toList();
    try {
      return running.stream().map(job -> job.await(Duration.ofMinutes(6))).toList();
    } finally {
      running.forEach(Command.Running::close);
    }
  }

  /** Runs two {@code jobs} at a time, so that each has a core on a machine with two. */
  static void runInPairs(List<List<Object>> jobs) {
    for (int index = 0; index < jobs.size(); index += 2) {
      runConcurrently(jobs.subList(index, Math.min(jobs.size(), index + 2)))
          .forEach(Command.Result::requireSuccess);
    }
  }

  /**
   * Returns the findings for {@code hosts}, or for all hosts if it is empty, in the report's order.
   */
  List<JsonNode> readFindings(String... hosts) throws IOException {
    List<Path> directories =
        hosts.length == 0 ? List.of(logs) : Stream.of(hosts).map(logs::resolve).toList();
    for (Path directory : directories) {
      try (Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.filter(path -> path.endsWith("profile.jsonl")).toList()) {
          assertThat(Files.readString(file)).doesNotContain("\"" + PropertyKeys.ERRORS + "\"");
        }
      }
    }
    return ReportJson.fromProfiles(directories.toArray(Path[]::new)).getElements("findings");
  }

  /** Excludes cpu-starved, which applies to any job on a loaded machine. */
  List<JsonNode> readRelevantFindings(String... hosts) throws IOException {
    return readFindings(hosts).stream()
        .filter(finding -> !getId(finding).equals("cpu-starved"))
        .toList();
  }

  /** Asserts that the first finding has {@code id}, and the severity warning or critical. */
  JsonNode assertFirstFinding(String id, String... hosts) throws IOException {
    List<JsonNode> findings = readRelevantFindings(hosts);
    assertThat(findings).isNotEmpty();
    assertThat(getId(findings.get(0))).as("the first of %s", findings).isEqualTo(id);
    assertThat(isWarning(findings.get(0))).as("a warning: %s", findings.get(0)).isTrue();
    return findings.get(0);
  }

  void assertNoWarnings(String... hosts) throws IOException {
    assertThat(readRelevantFindings(hosts)).noneMatch(FindingsFixture::isWarning);
  }

  String readProfileOut(String host) throws IOException {
    return Files.readString(logs.resolve(host + "/profile.out"));
  }

  static String getId(JsonNode finding) {
    return finding.get("id").asText();
  }

  static List<String> getHosts(JsonNode finding) {
    return finding.get("hosts").valueStream().map(JsonNode::asText).toList();
  }

  private static boolean isWarning(JsonNode finding) {
    return !finding.get("severity").asText().equals("info");
  }
}
