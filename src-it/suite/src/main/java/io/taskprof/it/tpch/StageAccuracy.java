package io.taskprof.it.tpch;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.it.launch.Command;
import io.taskprof.it.output.Reports;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Both profilers' results for one stage.
 *
 * @param unsampledFraction the fraction of the stage's CPU time that is {@code [unsampled]}
 * @param fractions taskprof's fractions of the remaining CPU time
 * @param asyncFractions async-profiler's fractions; empty if it did not run
 */
record StageAccuracy(
    String stageId,
    String query,
    double cpuSeconds,
    long sampleCount,
    double unsampledFraction,
    InclusiveFractions fractions,
    InclusiveFractions asyncFractions) {

  /** Measures the {@code stageCount} stages with the most CPU, in descending order. */
  static List<StageAccuracy> measureBusiestStages(TpchRun run, int stageCount) throws IOException {
    ExecutorProfile profile = ExecutorProfile.read(run.getExecutorProfile());
    TaskLog taskLog = TaskLog.read(run);
    Map<String, InclusiveFractions> asyncFractions =
        Files.exists(run.getAsyncRecording())
            ? AsyncRecording.readStageFractions(run.getAsyncRecording(), taskLog)
            : Map.of();
    List<StageAccuracy> stages = new ArrayList<>();
    for (JsonNode stage : JobReport.create(run.getExecutorProfile()).getBusiestStages(stageCount)) {
      String stageId = stage.get("id").asText();
      InclusiveFractions fractions = new InclusiveFractions();
      double unsampledMicros = 0;
      double totalMicros = 0;
      for (String line : readCollapsedStacks(run, stageId)) {
        int separatorIndex = line.lastIndexOf(' ');
        List<String> frames = List.of(line.substring(0, separatorIndex).split(";", -1));
        double micros = Double.parseDouble(line.substring(separatorIndex + 1));
        totalMicros += micros;
        if (frames.contains("[unsampled]")) {
          unsampledMicros += micros;
        } else {
          fractions.addStack(frames, micros);
        }
      }
      stages.add(
          new StageAccuracy(
              stageId,
              taskLog.getQuery(stageId),
              Reports.getCpuSeconds(stage),
              profile.countSamples(stageId),
              unsampledMicros / totalMicros,
              fractions,
              asyncFractions.getOrDefault(stageId, new InclusiveFractions())));
    }
    return stages;
  }

  private static List<String> readCollapsedStacks(TpchRun run, String stageId) {
    return Command.taskprof("stacks", run.getExecutorProfile(), "--kind", "cpu", "--stage", stageId)
        .readStdout()
        .lines()
        .toList();
  }
}
