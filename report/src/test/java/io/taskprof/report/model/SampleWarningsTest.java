package io.taskprof.report.model;

import static io.taskprof.report.job.TestProfileBuilder.cpu;
import static io.taskprof.report.job.TestProfileBuilder.createTaskScope;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.job.TestProfileBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class SampleWarningsTest {
  private static final String LOW_SAMPLE_COUNT =
      "Too few samples for reliable per-method percentages in ";

  private final TestProfileBuilder profile = new TestProfileBuilder("a", "node-1");

  @Test
  void warnsByStageAlthoughJobHasEnoughSamples() {
    addStage("enough", 4, 4);
    addStage("few", 3.99, 3.99);
    addStage("unsampled", 20, 5);
    assertThat(createWarnings())
        .containsExactly(
            LOW_SAMPLE_COUNT + "stage few (399 samples)",
            "Over 20% of the CPU time is [unsampled] in stage unsampled (75.0%)");
  }

  @Test
  void ignoresStagesWithLittleOfTheCpuTime() {
    addStage("large", 100, 90);
    for (int i = 0; i < 50; i++) {
      addStage("tiny" + i, 0.1, 0.01);
    }
    assertThat(createWarnings()).isEmpty();
  }

  @Test
  void namesThreeLargestStagesAndCountsTheRest() {
    for (int i = 0; i < 50; i++) {
      addStage("tiny" + i, 0.1, 0);
    }
    addStage("d", 0.75, 0.75);
    addStage("a", 2, 2);
    addStage("c", 1, 1);
    addStage("b", 1.25, 1.25);
    assertThat(createWarnings())
        .containsExactly(
            LOW_SAMPLE_COUNT
                + "stage a (200 samples), stage b (125 samples), stage c (100 samples)"
                + " and 51 more stages with 57.5% of the attempts' CPU time");
  }

  @Test
  void countsStagesIfNoneIsLarge() {
    for (int i = 0; i < 50; i++) {
      addStage("tiny" + i, 0.1, 0.1);
    }
    assertThat(createWarnings())
        .containsExactly(
            LOW_SAMPLE_COUNT + "50 small stages with 100.0% of the attempts' CPU time");
  }

  @Test
  void doesNotWarnWithoutSampling() {
    addStage("counters", 10, 0);
    assertThat(createWarnings()).isEmpty();
  }

  private void addStage(String id, double cpuSeconds, double sampledSeconds) {
    profile.attempt(id, id, 0, cpuSeconds, cpu(cpuSeconds, 0));
    if (sampledSeconds > 0) {
      profile.sample(createTaskScope(id, id), StackMetric.USER, "app.Job.map", sampledSeconds);
    }
  }

  private List<String> createWarnings() {
    return SampleWarnings.create(new JobReport(profile.buildJob()));
  }
}
