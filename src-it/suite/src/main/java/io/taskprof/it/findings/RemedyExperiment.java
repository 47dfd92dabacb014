package io.taskprof.it.findings;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.output.Reports;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A job that has the finding {@code findingId}, and does the same work with that finding's remedy.
 *
 * @param remedy a short description of the change
 */
record RemedyExperiment(String findingId, String remedy, SavingMetric metric, Job job) {
  private static final double MAX_RATIO = 2;

  interface Job {
    /**
     * Runs the job, without the remedy if {@code sick}. That run comes first.
     *
     * @param logs a directory for the profiles, which does not exist yet
     * @return the directory that contains the profiles
     */
    Path run(boolean sick, Path logs) throws IOException;
  }

  /**
   * @param predictedSeconds the finding's time lost, or NaN if it was not reported
   */
  record Result(double predictedSeconds, double secondsBefore, double secondsAfter) {
    double getSavedSeconds() {
      return secondsBefore - secondsAfter;
    }

    double getRatio() {
      return predictedSeconds / getSavedSeconds();
    }

    boolean isWithinTolerance() {
      return getRatio() >= 1 / MAX_RATIO && getRatio() <= MAX_RATIO;
    }
  }

  /** Runs the job without and then with the remedy, with its profiles under {@code directory}. */
  Result run(Path directory) throws IOException {
    JsonNode before = Reports.createJson(job.run(true, directory.resolve("sick")));
    JsonNode after = Reports.createJson(job.run(false, directory.resolve("healthy")));
    double predictedSeconds =
        before
            .get("findings")
            .valueStream()
            .filter(finding -> finding.get("id").asText().equals(findingId))
            .mapToDouble(finding -> finding.get("lostSeconds").asDouble())
            .findFirst()
            .orElse(Double.NaN);
    return new Result(predictedSeconds, metric.readSeconds(before), metric.readSeconds(after));
  }
}
