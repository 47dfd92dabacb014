package io.taskprof.it.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Project;
import io.taskprof.it.output.Profiles;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Spark loads a job's classes with a loader of its own, and runs them in a pool of threads. */
class MethodTimesOnSparkIT {
  @Test
  void executorTimesOnlyApplicationMethods() throws IOException {
    Path directory = SparkSubmitCommand.createWorkDirectory();
    Path text = directory.resolve("logs/profile.out");
    new SparkSubmitCommand(SparkRelease.V4, directory)
        .standalone(1, 2)
        .conf(
            "spark.executor.extraJavaOptions=-javaagent:" + Project.JAR + "=cpu=times,file=" + text)
        .createJob("SparkScenarios", "mixed")
        .run()
        .requireSuccess();

    // Eight tasks, each of which computes or sleeps for 300 ms.
    assertThat(Profiles.readWithoutErrors(text.resolveSibling("profile.jsonl")).methodTimings)
        .allMatch(timing -> timing.method.startsWith("io.taskprof.jobs."))
        .filteredOn(timing -> timing.method.endsWith("SparkScenarios.burnOrSleep"))
        .singleElement()
        .satisfies(timing -> {
          assertThat(timing.calls).isEqualTo(8);
          assertThat(timing.totalNanos).isGreaterThan(8 * 300_000_000L);
        });
  }
}
