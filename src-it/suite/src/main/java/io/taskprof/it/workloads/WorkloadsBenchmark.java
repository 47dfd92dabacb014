package io.taskprof.it.workloads;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.Reports;
import io.taskprof.it.spark.PySpark;
import io.taskprof.it.spark.SparkSubmitCommand;
import io.taskprof.it.tpch.TpchBenchmark;
import io.taskprof.it.tpch.TpchRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs ordinary Spark workloads under default options, and prints their findings. */
@CommandLine.Command(name = "workloads", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class WorkloadsBenchmark implements Callable<Integer> {
  enum Workload {
    TPCH,
    MLLIB,
    STREAMING
  }

  @Parameters(paramLabel = "WORKLOAD", description = "tpch, mllib or streaming")
  List<Workload> workloads = List.of(Workload.values());

  @Option(names = "--scale-factor", description = "of TPC-H")
  double scaleFactor = TpchBenchmark.DEFAULT_SCALE_FACTOR;

  @Option(names = "--conf", description = "an additional Spark setting, as NAME=VALUE")
  String[] settings = {};

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new WorkloadsBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws IOException {
    for (Workload workload : workloads) {
      Path directory =
          switch (workload) {
            case TPCH -> TpchRun.executeAllQueries(scaleFactor, this::configure).driverDirectory();
            case MLLIB -> runScript("mllib_fit.py");
            case STREAMING -> runScript("streaming_query.py");
          };
      printFindings(workload, directory);
    }
    return 0;
  }

  /** Restores the defaults that the tests override to save time, and adds {@link #settings}. */
  private SparkSubmitCommand configure(SparkSubmitCommand submit) {
    return submit.withoutJvmFlags().conf("spark.sql.shuffle.partitions=200").conf(settings);
  }

  private Path runScript(String script) throws IOException {
    Path directory = Project.createOutputDirectory("workloads");
    SparkSubmitCommand submit =
        configure(
            PySpark.createSubmitCommand(directory)
                .withLargeExecutor()
                .properties("spark-plugin.conf"));
    submit.createApplication(PySpark.SCRIPTS.resolve(script)).run().requireSuccess();
    submit.awaitExecutorExit();
    return directory;
  }

  private static void printFindings(Workload workload, Path directory) throws IOException {
    JsonNode report = Reports.createJson(directory);
    System.out.printf(
        Locale.ROOT,
        "%n%s: %d s, %d stages, %d attempts. The profiles and the report are in %s%n",
        workload,
        (report.get("endMillis").asLong() - report.get("startMillis").asLong()) / 1000,
        report.get("stages").size(),
        report.requiredAt("/coverage/profiledAttempts").asLong(),
        directory);
    for (JsonNode finding : report.get("findings")) {
      System.out.printf(
          Locale.ROOT,
          "- %s `%s`, %.1f s lost: %s%n  Remedy: %s%n",
          finding.get("severity").asText(),
          finding.get("id").asText(),
          finding.path("lostSeconds").asDouble(),
          finding.get("summary").asText(),
          finding.get("remedy").asText());
    }
  }
}
