package io.taskprof.it.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.Profiles;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A finished JVM that ran under the agent in {@code directory}, and whose agent logged no error.
 */
record ProfiledRun(Command.Result result, Profile profile, Path directory) {
  static final String JOB_PACKAGE = "io.taskprof.jobs.hprof.";

  static Command createCommand(int jdk, Path directory, String options, Object... program)
      throws IOException {
    return TestAssumptions.requireJdk(jdk)
        .java("-javaagent:" + Project.JAR + "=" + options, "-cp", Project.JOBS_JAR)
        .with(program)
        .in(Files.createDirectories(directory));
  }

  /** Runs the program on the build's JDK. */
  static ProfiledRun execute(Path directory, String options, Object... program) throws IOException {
    return execute(Jdk.current().version(), directory, options, program);
  }

  static ProfiledRun execute(int jdk, Path directory, String options, Object... program)
      throws IOException {
    Command.Result result = createCommand(jdk, directory, options, program).run().requireSuccess();
    return new ProfiledRun(
        result, Profiles.readWithoutErrors(directory.resolve("profile.jsonl")), directory);
  }

  /** Returns the rows of hprof's table {@code title}, split into fields. */
  static List<List<String>> readTable(Path text, String title) throws IOException {
    List<String> lines = Files.readAllLines(text);
    assertThat(lines).contains(title + " END");
    return lines.stream()
        .dropWhile(line -> !line.startsWith(title + " BEGIN"))
        .takeWhile(line -> !line.equals(title + " END"))
        .filter(line -> line.contains("%"))
        .map(line -> List.of(line.trim().split(" +", -1)))
        .toList();
  }

  /** Returns the JSON report of the profiles in {@code directory}. */
  static JsonNode readReport(Path directory) throws IOException {
    return Command.taskprof("report", directory, "--format", "json").readJson();
  }

  Path getProfileOut() {
    return directory.resolve("profile.out");
  }

  /** Returns the timings by method name, without {@link #JOB_PACKAGE}. */
  Map<String, MethodTiming> getMethodTimings() {
    return profile.methodTimings.stream()
        .collect(
            Collectors.toMap(timing -> timing.method.replace(JOB_PACKAGE, ""), timing -> timing));
  }

  /** Returns the duration that the program measured for {@code name}. */
  long getMeasuredNanos(String name) {
    return result
        .stdout()
        .lines()
        .filter(line -> line.startsWith("MEASURED " + name + " "))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .findFirst()
        .orElseThrow();
  }
}
