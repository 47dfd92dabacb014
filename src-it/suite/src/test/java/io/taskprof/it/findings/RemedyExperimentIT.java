package io.taskprof.it.findings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.output.Reports;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The method of {@link RemediesBenchmark}. The savings themselves depend on the machine's load. */
class RemedyExperimentIT {
  @Test
  void batchJobReadsSameBytesWithAndWithoutRemedy(@TempDir Path directory) throws IOException {
    BatchJob job = BatchJob.withCodeRemedy("Job01TinyReads");

    JsonNode before = Reports.createJson(job.run(true, directory.resolve("sick")));
    JsonNode after = Reports.createJson(job.run(false, directory.resolve("healthy")));

    long readBytes = getTaskCounter(before, "readBytes");
    assertThat(getTaskCounter(after, "readBytes")).isCloseTo(readBytes, withinPercentage(10));
    assertThat(getTaskCounter(after, "readCalls")).isLessThan(readBytes / 100);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 6, true",
    "8, 6, true",
    "1.9, 6, false",
    "8.1, 6, false",
    "NaN, 6, false",
    "4, 10, false",
    "4, 14, false"
  })
  void predictionMustBeWithinFactorOfTwoOfSaving(
      double predictedSeconds, double secondsAfter, boolean expected) {
    assertThat(new RemedyExperiment.Result(predictedSeconds, 10, secondsAfter).isWithinTolerance())
        .isEqualTo(expected);
  }

  private static long getTaskCounter(JsonNode report, String counter) {
    return report.requiredAt("/threadGroups/task/" + counter).asLong();
  }
}
