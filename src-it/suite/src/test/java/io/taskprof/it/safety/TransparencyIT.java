package io.taskprof.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.safety.JdkDefaultsProbe;
import io.taskprof.profile.PropertyKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares what {@link JdkDefaultsProbe} observes with and without the agent. */
class TransparencyIT {
  /** The probe starts after JFR's first dump and the first profile.out. */
  private static final List<String> AFTER_FIRST_FLUSH =
      List.of("profile.jfr", "FLR", "profile.out", "");

  @TempDir Path directory;

  @ParameterizedTest(name = "JDK {0} {1}")
  @CsvSource(
      delimiter = '|',
      value = {
        "8|''",
        "11|''",
        "17|''",
        "21|''",
        "25|''",
        "25|cpu=times,heap=sites,monitor=y",
      })
  @Execution(ExecutionMode.CONCURRENT)
  void taskObservesTheSameJvm(int jdk, String options) throws IOException {
    Command.Result expected = runProbe(jdk, "baseline", List.of(), List.of());
    Command.Result actual =
        runProbe(
            jdk,
            "profiled",
            List.of("-javaagent:" + Project.JAR + "=" + options),
            AFTER_FIRST_FLUSH);

    assertThat(expected.stdout().lines())
        .contains(
            "time zone=Asia/Tokyo Asia/Tokyo",
            "sort algorithm=merge sort",
            "wildcard address=0.0.0.0",
            "max direct buffer=1048576",
            "security property=custom",
            "log manager=CustomLogManager",
            "common pool=7",
            "MBean server=custom",
            "URL handler=port 7");
    assertThat(normalize(actual.stdout())).containsExactlyElementsOf(normalize(expected.stdout()));
    assertThat(actual.stderr()).isEqualTo(expected.stderr());
    assertThat(actual.exitCode()).isEqualTo(expected.exitCode()).isEqualTo(3);
    TaskResult profiled = new TaskResult(actual, directory.resolve("profiled"));
    assertThat(profiled.readProfile("profile.jsonl").getProperty(PropertyKeys.SAMPLER))
        .startsWith("jfr");
  }

  private Command.Result runProbe(int jdk, String name, List<String> flags, List<String> arguments)
      throws IOException {
    Command java =
        TestAssumptions.requireJdk(jdk)
            .java("-XX:TieredStopAtLevel=1", "-XX:MaxDirectMemorySize=1m");
    return java.with(flags, "-cp", Project.JOBS_JAR, JdkDefaultsProbe.class.getName(), arguments)
        .in(Files.createDirectory(directory.resolve(name)))
        .run();
  }

  /**
   * Removes the probe's arguments and working directory, and two effects of the JVM itself: JDK 8
   * appends every agent to {@code java.class.path}, and JFR exports its event writer's package to
   * every module that declares an event.
   */
  private static List<String> normalize(String stdout) {
    return stdout
        .replace(":" + Project.JAR, "")
        .lines()
        .filter(line -> !line.matches("property (sun\\.java\\.command|user\\.dir)=.*"))
        .map(line ->
            line.startsWith("exported packages=")
                ? line.replaceFirst(", jdk\\.jfr\\.internal\\.(handlers|event)\\b", "")
                : line)
        .toList();
  }
}
