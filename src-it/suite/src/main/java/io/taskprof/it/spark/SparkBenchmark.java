package io.taskprof.it.spark;

import io.taskprof.it.launch.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Measures the plugin's overhead against the same job without it.
 *
 * <ul>
 *   <li>{@code soak TASKS JDK}: CPU time per task and memory, with empty tasks and generated
 *       classes.
 *   <li>{@code stop PAIRS}: the time that reporting adds to the end of a job of 100 tasks.
 * </ul>
 */
public final class SparkBenchmark {
  public static final String SOAK_JOB = "SparkSoakJob";
  public static final String START_TIMER = "io.taskprof.jobs.spark.CallbackTimerPlugin$Start";
  public static final String STOP_TIMER = "io.taskprof.jobs.spark.CallbackTimerPlugin$Stop";

  private SparkBenchmark() {}

  public static void main(String[] args) throws IOException {
    if (!String.join(" ", args).matches("soak [1-9]\\d{4,6} \\d+|stop [1-9]")) {
      System.err.println("usage: src-it/benchmark spark soak 100000 17 | stop 3");
      System.exit(2);
    }
    Path directory = SparkSubmitCommand.createWorkDirectory();
    if (args[0].equals("soak")) {
      compareSoakRuns(directory, args[1], Integer.parseInt(args[2]));
    } else {
      for (int pair = 0; pair < Integer.parseInt(args[1]); pair++) {
        double baseline =
            measureStopSeconds(
                new SparkSubmitCommand(SparkRelease.V3_5, directory.resolve("baseline" + pair)));
        double profiled =
            measureStopSeconds(
                new SparkSubmitCommand(SparkRelease.V3_5, directory.resolve("profiled" + pair))
                    .properties("spark-plugin.conf"));
        System.out.printf("stop: %.2f s baseline, %.2f s profiled%n", baseline, profiled);
      }
    }
  }

  private static double measureStopSeconds(SparkSubmitCommand submit) {
    Command job =
        submit.standalone(2, 1).createJob("SparkScenarios", "executors=2", "tiny=98", "last");
    return parseRows(job.readStdout(), "stopped").get(0)[0] / 1e9;
  }

  private static void compareSoakRuns(Path directory, String taskCount, int jdk)
      throws IOException {
    String baseline = runSoak(directory.resolve("baseline"), "", taskCount, jdk);
    String profiled =
        runSoak(directory.resolve("profiled"), "io.taskprof.spark.TaskprofPlugin,", taskCount, jdk);

    System.out.printf(
        "CPU added to each task's thread: %.1f us%n%8s %20s %20s%n",
        (parseRows(profiled, "callbacks").get(0)[0] - parseRows(baseline, "callbacks").get(0)[0])
            / 1e3,
        "tasks",
        "added live heap, MB",
        "added resident, MB");
    List<long[]> baselineRows = parseRows(baseline, "memory");
    List<long[]> profiledRows = parseRows(profiled, "memory");
    for (int i = 0; i < baselineRows.size(); i++) {
      System.out.printf(
          "%8d %20.1f %20.1f%n",
          profiledRows.get(i)[0],
          (profiledRows.get(i)[1] - baselineRows.get(i)[1]) / 1e6,
          (profiledRows.get(i)[2] - baselineRows.get(i)[2]) / 1e6);
    }
    System.out.println("The profile and its report are in " + directory.resolve("profiled"));
  }

  private static String runSoak(Path directory, String plugin, String taskCount, int jdk)
      throws IOException {
    System.err.println("Running " + taskCount + " tasks, " + directory.getFileName() + ".");
    return new SparkSubmitCommand(
            jdk > SparkRelease.V3_5.javaVersion ? SparkRelease.V4 : SparkRelease.V3_5, directory)
        .onJdk(jdk)
        // As in YARN's containers.
        .env("MALLOC_ARENA_MAX", 4)
        .local(2)
        .with("--jars", "taskprof.jar")
        .conf("spark.plugins=" + START_TIMER + "," + plugin + STOP_TIMER)
        // The heap is pre-touched, so resident memory varies only with off-heap memory.
        // MarkSweepDeadRatio=0 makes a full collection remove all garbage.
        .conf(
            "spark.driver.defaultJavaOptions=-XX:+UseSerialGC -Xms600m -XX:+AlwaysPreTouch -XX:MarkSweepDeadRatio=0")
        .conf("spark.ui.retainedStages=10", "spark.ui.retainedTasks=100")
        .createJob(SOAK_JOB, taskCount)
        .readStdout();
  }

  private static List<long[]> parseRows(String output, String label) {
    return output
        .lines()
        .filter(line -> line.startsWith(label + " "))
        .map(line -> Stream.of(line.split(" ")).skip(1).mapToLong(Long::parseLong).toArray())
        .toList();
  }
}
