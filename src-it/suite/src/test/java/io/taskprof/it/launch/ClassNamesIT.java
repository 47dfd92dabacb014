package io.taskprof.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.accuracy.Workload;
import io.taskprof.it.spark.SparkBenchmark;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resolves the names that scripts and benchmarks hold in strings, because no test runs them. */
class ClassNamesIT {
  @ParameterizedTest
  @ValueSource(strings = {"demo", "src-it/example"})
  void mainClassesOfScriptExist(String script) throws IOException {
    String text = Files.readString(Project.ROOT.resolve(script));

    assertThat(
            Pattern.compile("io\\.taskprof[\\w.]+").matcher(text).results().map(MatchResult::group))
        .isNotEmpty()
        .allSatisfy(name ->
            assertThat(ClassLoader.getSystemResource(name.replace('.', '/') + ".class"))
                .as(name)
                .isNotNull());
  }

  @ParameterizedTest
  @EnumSource
  void methodsOfAccuracyWorkloadExist(Workload workload) throws ClassNotFoundException {
    assertThat(Class.forName("io.taskprof.jobs.accuracy.WorkloadMethods").getDeclaredMethods())
        .extracting(Method::getName)
        .contains(workload.getMethods().split(" "));
  }

  @Test
  void classesOfSparkBenchmarkExist() throws IOException {
    try (JarFile jar = new JarFile(SparkRelease.JOBS_JAR.toFile())) {
      assertThat(
              List.of(
                  SparkSubmitCommand.JOB_PACKAGE + SparkBenchmark.SOAK_JOB,
                  SparkBenchmark.START_TIMER,
                  SparkBenchmark.STOP_TIMER))
          .allMatch(name -> jar.getEntry(name.replace('.', '/') + ".class") != null);
    }
  }
}
