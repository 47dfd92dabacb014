package io.taskprof.it.tpch;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Runs TPC-H on Spark, and prints how taskprof's stacks compare with async-profiler's. */
@CommandLine.Command(name = "tpch", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class TpchBenchmark implements Callable<Integer> {
  public static final double DEFAULT_SCALE_FACTOR = 3;
  public static final List<Integer> DEFAULT_QUERIES = List.of(1, 3, 5, 6, 9, 13, 18, 21);

  private static final int STAGE_COUNT = 8;
  private static final int TOP_METHOD_COUNT = 10;
  private static final long WARM_UP_MILLIS = 60_000;

  @Option(names = "--jdks", split = ",", description = "8 and 11 run Spark 3.5, others Spark 4")
  List<Integer> versions = List.of(Jdk.current().version());

  @Option(names = "--scale-factor")
  double scaleFactor = DEFAULT_SCALE_FACTOR;

  @Option(names = "--queries", split = ",", description = "query numbers, 1 to 22")
  List<Integer> queryNumbers = DEFAULT_QUERIES;

  @Option(names = "--iterations", description = "how many times the list of queries runs")
  int iterationCount = 1;

  @Option(
      names = "--no-async-profiler",
      description = "run taskprof alone; async-profiler enables DebugNonSafepoints for both")
  boolean withoutAsyncProfiler;

  public static void main(String[] args) {
    System.exit(new CommandLine(new TpchBenchmark()).execute(args));
  }

  /** Runs each query once under both profilers, and prints the results on stdout. */
  public static void run(Jdk jdk, double scaleFactor, List<Integer> queryNumbers)
      throws IOException {
    TpchBenchmark benchmark = new TpchBenchmark();
    benchmark.scaleFactor = scaleFactor;
    benchmark.queryNumbers = queryNumbers;
    benchmark.runOn(jdk);
  }

  @Override
  public Integer call() throws IOException {
    for (Jdk jdk : versions.stream().map(TestAssumptions::requireJdk).toList()) {
      runOn(jdk);
    }
    return 0;
  }

  private void runOn(Jdk jdk) throws IOException {
    TpchRun run =
        TpchRun.execute(
            jdk,
            scaleFactor,
            queryNumbers.stream().map(TpchQuery::new).toList(),
            iterationCount,
            submit ->
                (withoutAsyncProfiler ? submit : TpchRun.addAsyncProfiler(submit))
                    .withoutJvmFlags());
    ExecutorProfile profile = ExecutorProfile.read(run.getExecutorProfile());
    printLine(
        "%nTPC-H on JDK %d, scale factor %s, queries %s, iterations %d. Executor lifetime: %d s.%n",
        jdk.version(),
        scaleFactor,
        queryNumbers,
        iterationCount,
        profile.getLifetimeMillis() / 1000);
    printStages(StageAccuracy.measureBusiestStages(run, STAGE_COUNT));

    OptionalDouble coreFraction = profile.getProfilerCoreFraction(WARM_UP_MILLIS);
    printLine(
        "%n- Profiler threads after the executor's first minute: %s",
        coreFraction.isPresent()
            ? String.format(Locale.ROOT, "%.2f%% of one core", 100 * coreFraction.getAsDouble())
            : "not measured, as the executor exited earlier");
    JobReport driverReport = JobReport.readDriverReport(run);
    printLine(
        "- `[pruned]` in the driver's report: %.1f%% of the CPU that has stacks",
        100 * driverReport.getPrunedFraction());
    printComparison(driverReport, "the executor's profile", run.getExecutorProfile());
    // The driver's report also covers the driver's own JVM, so only this pair has equal input.
    printComparison(
        driverReport, "both JVMs' profiles", run.getExecutorProfile(), run.getDriverProfile());
    printLine("- Files: %s", run.driverDirectory());
  }

  private static void printStages(List<StageAccuracy> stages) {
    printLine(
        "| Stage | Query | CPU, s | Samples | Samples per CPU second | `[unsampled]`"
            + " | async-profiler's samples | Mean difference | Largest difference"
            + " | Its method (taskprof/async-profiler) |");
    printLine("|--:|---|--:|--:|--:|--:|--:|--:|--:|---|");
    for (StageAccuracy stage : stages) {
      printLine(
          "| %s | %s | %.1f | %d | %.1f | %.1f%% | %.0f | %s |",
          stage.stageId(),
          stage.query(),
          stage.cpuSeconds(),
          stage.sampleCount(),
          stage.sampleCount() / stage.cpuSeconds(),
          100 * stage.unsampledFraction(),
          stage.asyncFractions().getTotalWeight(),
          stage
              .fractions()
              .compareWith(stage.asyncFractions())
              .map(TpchBenchmark::formatDifference)
              .orElse("| | not compared: a profiler has no samples"));
    }
  }

  private static String formatDifference(InclusiveFractions.Difference difference) {
    return String.format(
        Locale.ROOT,
        "%.1f%% | %.1f%% | `%s` %.1f/%.1f",
        100 * difference.mean(),
        100 * difference.max(),
        difference.worstMethod().replaceFirst("^([a-z]\\w*\\.)+", ""),
        100 * difference.worstFraction(),
        100 * difference.worstReferenceFraction());
  }

  private static void printComparison(JobReport driverReport, String input, Path... profiles)
      throws IOException {
    JobReport cliReport = JobReport.create(profiles);
    printLine("- The driver's report against `taskprof report` on %s:", input);
    printLine(
        "  - top %d methods: %s",
        TOP_METHOD_COUNT,
        describeDifference(
            driverReport.getTopMethods(TOP_METHOD_COUNT),
            cliReport.getTopMethods(TOP_METHOD_COUNT)));
    printLine(
        "  - findings: %s",
        describeDifference(driverReport.getFindingIds(), cliReport.getFindingIds()));
  }

  private static String describeDifference(List<String> driverNames, List<String> cliNames) {
    List<String> driverOnly =
        driverNames.stream().filter(name -> !cliNames.contains(name)).toList();
    List<String> cliOnly = cliNames.stream().filter(name -> !driverNames.contains(name)).toList();
    return driverOnly.isEmpty() && cliOnly.isEmpty()
        ? "same (" + driverNames.size() + ")"
        : "DIFFERENT. Only the driver: " + driverOnly + ". Only `report`: " + cliOnly;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void printLine(String format, Object... arguments) {
    System.out.println(String.format(Locale.ROOT, format, arguments));
  }
}
