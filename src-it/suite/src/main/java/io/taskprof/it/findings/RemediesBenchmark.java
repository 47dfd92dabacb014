package io.taskprof.it.findings;

import io.taskprof.it.launch.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** Applies each finding's remedy, and prints the predicted and the real saving. */
@CommandLine.Command(
    name = "remedies",
    mixinStandardHelpOptions = true,
    description = "Exits with 1 if a prediction is not within a factor of 2 of the real saving.")
public final class RemediesBenchmark implements Callable<Integer> {
  @Parameters(paramLabel = "FINDING", description = "finding ids; the default is all")
  List<String> findingIds = List.of();

  public static void main(String[] args) {
    System.exit(new CommandLine(new RemediesBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    List<String> knownIds =
        RemedyCatalog.EXPERIMENTS.stream().map(RemedyExperiment::findingId).distinct().toList();
    if (!knownIds.containsAll(findingIds)) {
      System.err.println("expected finding ids from " + knownIds + ", got " + findingIds);
      return CommandLine.ExitCode.USAGE;
    }
    Path directory = Project.createOutputDirectory("remedies");
    System.err.println("The profiles of jobs without an engine are in " + directory);
    System.out.println(
        "| Finding | Remedy | Metric | Before, s | Predicted saving, s | Real saving, s | Ratio |");
    System.out.println("|---|---|---|--:|--:|--:|--:|");
    boolean isWithinTolerance = true;
    for (RemedyExperiment experiment : RemedyCatalog.EXPERIMENTS) {
      if (findingIds.isEmpty() || findingIds.contains(experiment.findingId())) {
        try {
          RemedyExperiment.Result result =
              experiment.run(Files.createTempDirectory(directory, experiment.findingId() + "-"));
          System.out.println(formatRow(experiment, result));
          isWithinTolerance &= result.isWithinTolerance();
        } catch (RuntimeException e) {
          // One missing prerequisite, such as root for a CPU quota, does not end the benchmark.
          System.err.println(experiment.findingId() + " was not measured: " + e);
          isWithinTolerance = false;
        }
      }
    }
    return isWithinTolerance ? 0 : 1;
  }

  private static String formatRow(RemedyExperiment experiment, RemedyExperiment.Result result) {
    String ratio =
        Double.isNaN(result.predictedSeconds())
            ? "not reported"
            : String.format(Locale.ROOT, "%.2f", result.getRatio());
    return String.format(
        Locale.ROOT,
        "| `%s` | %s | %s | %.2f | %.2f | %.2f | %s |",
        experiment.findingId(),
        experiment.remedy(),
        experiment.metric().description,
        result.secondsBefore(),
        result.predictedSeconds(),
        result.getSavedSeconds(),
        result.isWithinTolerance() ? ratio : "**" + ratio + "**");
  }
}
