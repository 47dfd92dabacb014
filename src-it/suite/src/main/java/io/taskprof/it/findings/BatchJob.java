package io.taskprof.it.findings;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * An example job in one JVM that repeats a batch of work. The run without the remedy has a fixed
 * duration, and the run with the remedy has the same batch count.
 */
final class BatchJob implements RemedyExperiment.Job {
  private static final int SICK_SECONDS = 5;
  private static final String BATCH_COUNT_PREFIX = "batches=";

  private final String example;
  private final String remedyArgument;
  private final List<String> sickFlags;
  private final List<String> remedyFlags;
  private String batchCountProperty;

  private BatchJob(
      String example, String remedyArgument, List<String> sickFlags, List<String> remedyFlags) {
    this.example = example;
    this.remedyArgument = remedyArgument;
    this.sickFlags = sickFlags;
    this.remedyFlags = remedyFlags;
  }

  /** The remedy is the example's {@code healthy} variant. */
  static BatchJob withCodeRemedy(String example) {
    return new BatchJob(example, "healthy", List.of(), List.of());
  }

  /**
   * The remedy replaces {@code sickFlags} with {@code remedyFlags}, each separated by spaces.
   *
   * @param remedyArgument the variant that runs the same code as {@code sick}
   */
  static BatchJob withFlagRemedy(
      String example, String remedyArgument, String sickFlags, String remedyFlags) {
    return new BatchJob(
        example, remedyArgument, List.of(sickFlags.split(" ")), List.of(remedyFlags.split(" ")));
  }

  @Override
  public Path run(boolean sick, Path logs) {
    List<String> flags =
        Stream.concat(
                (sick ? sickFlags : remedyFlags).stream(),
                Stream.of(sick ? "-Dseconds=" + SICK_SECONDS : "-D" + batchCountProperty))
            .toList();
    String stdout =
        Command.of(
                new ExampleJvm(Jdk.current(), logs, "node", "")
                    .createCommandLine(flags, example, sick ? "sick" : remedyArgument))
            .readStdout();
    if (sick) {
      batchCountProperty =
          stdout
              .lines()
              .filter(line -> line.startsWith(BATCH_COUNT_PREFIX))
              .findFirst()
              .orElseThrow(() -> new IllegalStateException(example + " printed no batch count"));
    }
    return logs;
  }
}
