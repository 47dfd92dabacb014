package io.taskprof.it.fleet;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import io.taskprof.it.output.Reports;
import io.taskprof.it.spark.PySpark;
import io.taskprof.it.spark.SparkRelease;
import io.taskprof.it.spark.SparkSubmitCommand;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Runs Spark jobs in oversized executors on a YARN that checks memory, and again with the settings
 * that {@code oversized-memory} recommends. Fails if there are none, or if a rerun loses a task.
 */
public final class SizingBenchmark {
  private static final List<String> JOBS = List.of("direct", "off-heap", "python");
  private static final Pattern SETTING = Pattern.compile("--conf ([^ `]+)");

  private SizingBenchmark() {}

  /** Runs the jobs in {@code arguments}, or all if there are none. */
  static void main(String[] arguments) throws IOException {
    IO.println("| Job | Checks | Container, MB | Peak RSS, MB | Recommended settings |");
    IO.println("|---|---|--:|--:|---|");
    List<String> jobs = arguments.length > 0 ? List.of(arguments) : JOBS;
    compareRuns(false, jobs);
    if (jobs.contains("python")) {
      compareRuns(true, List.of("python"));
    }
  }

  private static void compareRuns(boolean checksVirtualMemory, List<String> jobs)
      throws IOException {
    try (YarnCluster yarn =
        YarnCluster.start(
            HadoopRelease.V3_4,
            SparkSubmitCommand.createWorkDirectory(),
            "yarn.nodemanager.pmem-check-enabled=true",
            "yarn.nodemanager.vmem-check-enabled=" + checksVirtualMemory,
            "yarn.nodemanager.container-monitor.interval-ms=300",
            "yarn.nodemanager.resource.memory-mb=8192",
            "yarn.scheduler.maximum-allocation-mb=8192")) {
      for (String job : jobs) {
        JsonNode before = runJob(yarn, job, List.of());
        String remedy = findRemedy(before, "oversized-memory");
        List<String> settings =
            SETTING.matcher(remedy).results().map(match -> match.group(1)).toList();
        if (settings.isEmpty()) {
          throw new IllegalStateException(
              "no recommendation for " + job + ": " + before.get("notMeasured"));
        }
        JsonNode after = runJob(yarn, job, settings);
        if (!findRemedy(after, "memory-at-risk").isEmpty()) {
          throw new IllegalStateException("the rerun of " + job + " has memory-at-risk");
        }
        System.out.printf(
            "| %s | %s | %s | %s | `%s` |%n",
            job,
            checksVirtualMemory ? "physical, virtual" : "physical",
            formatChange(before, after, "/reservedMemoryMb"),
            formatChange(before, after, "/peak/residentMb"),
            String.join(" ", settings));
      }
    }
  }

  /** The application fails with its first failed task, so a killed executor cannot go unnoticed. */
  private static JsonNode runJob(YarnCluster yarn, String job, List<String> settings)
      throws IOException {
    Path directory = SparkSubmitCommand.createWorkDirectory();
    boolean isPython = job.equals("python");
    SparkSubmitCommand submit =
        (isPython
                ? PySpark.createSubmitCommand(directory)
                : new SparkSubmitCommand(SparkRelease.V4, directory))
            .yarn(yarn, "client")
            .withoutJvmFlags()
            .properties("spark-plugin.conf")
            .conf("spark.taskprof.level=counters", "spark.task.maxFailures=1")
            .conf("spark.executor.instances=1", "spark.yarn.am.memoryOverhead=1536m")
            .conf("spark.executor.memory=4g", "spark.executor.memoryOverhead=2g")
            .conf("spark.memory.offHeap.enabled=" + job.equals("off-heap"))
            .conf("spark.memory.offHeap.size=700m")
            .conf(settings.toArray(String[]::new));
    Command command =
        isPython
            ? submit.createApplication(PySpark.SCRIPTS.resolve("worker_memory.py"))
            : submit.createJob("NativeMemoryJob", job);
    return Reports.createJson(
        yarn.awaitLogs(YarnCluster.parseApplicationId(command.run().requireSuccess())));
  }

  /** Returns the empty string if {@code report} has no finding {@code id}. */
  private static String findRemedy(JsonNode report, String id) {
    return report
        .get("findings")
        .valueStream()
        .filter(finding -> finding.get("id").asText().equals(id))
        .map(finding -> finding.get("remedy").asText())
        .findFirst()
        .orElse("");
  }

  private static String formatChange(JsonNode before, JsonNode after, String member) {
    String pointer = "/utilisation/containers/0" + member;
    return "%,d → %,d"
        .formatted(before.requiredAt(pointer).asLong(), after.requiredAt(pointer).asLong());
  }
}
