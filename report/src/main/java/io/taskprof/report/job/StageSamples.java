package io.taskprof.report.job;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import java.util.HashMap;
import java.util.Map;

/** The CPU samples of each stage, by {@link JobStage#id}. An unknown id has none. */
public final class StageSamples {
  private static final Sums NONE = new Sums();

  private final Map<String, Sums> sumsByStage = new HashMap<>();

  private static final class Sums {
    double sampleCount;
    double cpuMicros;
    double unsampledMicros;
  }

  public StageSamples(Job job) {
    job.visitStacks(
        StackQuery.cpu().inAttempts(),
        (jvm, labels, metric, stack, amount, samples) -> {
          Sums sums = sumsByStage.computeIfAbsent(jvm.qualifyId(labels.stage), id -> new Sums());
          sums.sampleCount += metric == StackMetric.USER ? samples : 0;
          sums.cpuMicros += amount;
          sums.unsampledMicros += stack.frame.equals(CallStack.UNSAMPLED) ? amount : 0;
        });
  }

  /** Returns the sum of the sample counts of the stage's {@link StackMetric#USER} stacks. */
  public long getSampleCount(String stageId) {
    return Math.round(sumsByStage.getOrDefault(stageId, NONE).sampleCount);
  }

  /** Returns the {@link CallStack#UNSAMPLED} fraction of the stage's CPU time; 0 without CPU. */
  public double getUnsampledFraction(String stageId) {
    Sums sums = sumsByStage.getOrDefault(stageId, NONE);
    return sums.cpuMicros > 0 ? sums.unsampledMicros / sums.cpuMicros : 0;
  }
}
