package io.taskprof.report.model.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobBuilder;
import io.taskprof.report.job.TestProfileBuilder;
import io.taskprof.report.render.json.DiffJsonRenderer;
import io.taskprof.report.render.text.DiffTextRenderer;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiffReportTest {
  @Test
  void proportionallyLargerInputIsNotRegression() {
    DiffReport diff =
        new DiffReport(
            createMapRun(1000, 2, 2, 2).buildJob(), createMapRun(3000, 6, 6, 6).buildJob());

    assertThat(diff.stages.get(0).work.getRelativeChange()).isEqualTo(2);
    assertThat(diff.cpu.getDifference()).isZero();
    assertThat(diff.verdict).contains("within the noise");
  }

  @Test
  void reportsStackThatGrewOnSameWork() throws IOException {
    TestProfileBuilder before = addSample(createMapRun(1000, 2, 2, 2), "Job.run;Job.parse", 6);
    TestProfileBuilder after =
        addSample(
            addSample(createMapRun(2000, 6, 6, 6), "Job.run;Job.parse", 12), "Job.run;Job.log", 6);
    DiffReport diff = new DiffReport(before.buildJob(), after.buildJob());

    assertThat(diff.stacks).hasSize(1);
    assertThat(diff.verdict)
        .contains("50.0% more CPU time: 18.0 s instead of 12.0 s", "+6.00 s in Job.log");
    assertThat(DiffTextRenderer.render(diff))
        .containsPattern("map +record +\\+100.0% +2.00 ms +3.00 ms +\\+50.0% +\\+6.00 s");
    StringWriter json = new StringWriter();
    DiffJsonRenderer.write(diff, json);
    assertThat(json.toString().replaceAll("\\s", ""))
        .contains("\"sameWork\":{\"cpuSeconds\":{\"before\":12.0,\"after\":18.0,\"change\":0.5}")
        .contains("\"perUnit\":{\"cpuSeconds\":{\"before\":0.002,\"after\":0.003,\"change\":0.5}")
        .contains("\"frames\":[\"Job.run\",\"Job.log\"]");
  }

  @Test
  void changeWithinVarianceOfAttemptsIsNotSignificant() {
    assertThat(
            new DiffReport(
                    createMapRun(1000, 1, 5, 9).buildJob(), createMapRun(1000, 2, 6, 10).buildJob())
                .stages
                .get(0)
                .isSignificant())
        .isFalse();
    assertThat(
            new DiffReport(
                    createMapRun(1000, 5, 5, 5).buildJob(), createMapRun(1000, 6, 6, 6).buildJob())
                .stages
                .get(0)
                .isSignificant())
        .isTrue();
  }

  @Test
  void comparesPerAttemptIfOneRunHasNoInputMetric() {
    DiffReport diff =
        new DiffReport(createMapRun(1000, 4, 4).buildJob(), createMapRun(0, 3).buildJob());

    assertThat(diff.stages.get(0).unit).isEqualTo(WorkUnit.ATTEMPT);
    assertThat(diff.cpu.getRelativeChange()).isCloseTo(-0.25, within(1e-9));
    assertThat(diff.caveats)
        .anyMatch(caveat -> caveat.contains("assumed to do the same amount of work"));
  }

  @Test
  void matchesStagesWhoseIdsAndLineNumbersChanged() {
    DiffReport diff =
        new DiffReport(
            createSparkJob("map at A.scala:10", "sort at A.scala:20", "save at A.scala:30"),
            createSparkJob("count at A.scala:5", "map at A.scala:10", "save at A.scala:34"));

    assertThat(diff.stages).extracting(StageDiff::getLabel).containsExactly("0 -> 1", "2");
    assertThat(diff.onlyBefore)
        .extracting(stage -> stage.name)
        .containsExactly("sort at A.scala:20");
    assertThat(diff.onlyAfter)
        .extracting(stage -> stage.name)
        .containsExactly("count at A.scala:5");
  }

  @Test
  void sumsSeveralRunsOnOneSide() {
    JobBuilder before = new JobBuilder();
    for (String application : new String[] {"one", "two"}) {
      TestProfileBuilder run =
          new TestProfileBuilder(application, "host")
              .property(PropertyKeys.APPLICATION_ID, application);
      before.add(addAttempts(run, "map", 1000, application.equals("one") ? 2 : 4).buildProfile());
    }
    DiffReport diff = new DiffReport(before.build(), createMapRun(1000, 6).buildJob());

    assertThat(diff.stages).hasSize(1);
    assertThat(diff.cpu.getRelativeChange()).isCloseTo(1, within(1e-9));
  }

  @Test
  void listsFindingsAndSettingsThatChanged() {
    TestProfileBuilder before =
        createMapRun(1000, 2, 2).property("setting.memory", "1g").property(PropertyKeys.PID, "1");
    before.builder.putAttempt(
        TaskAttempt.builder("lost", "map")
            .outcome(Outcome.FAILED)
            .time(TestProfileBuilder.toEpochMillis(0), TestProfileBuilder.toNanos(9))
            .build());
    Job after =
        createMapRun(1000, 2, 2)
            .property("setting.memory", "2g")
            .property(PropertyKeys.PID, "2")
            .buildJob();

    DiffReport diff = new DiffReport(before.buildJob(), after);
    assertThat(diff.removedFindings).extracting(finding -> finding.id).contains("failed-attempts");
    assertThat(diff.settings)
        .extracting(setting -> setting.name + setting.before + setting.after)
        .containsExactly("setting.memory1g2g");
    assertThat(new DiffReport(after, before.buildJob()).addedFindings)
        .extracting(finding -> finding.id)
        .contains("failed-attempts");
  }

  @Test
  void comparesRunsWithoutAttempts() {
    Job empty = new TestProfileBuilder("jvm", "host").buildJob();

    assertThat(DiffTextRenderer.render(new DiffReport(empty, empty)))
        .contains("no stage in common");
  }

  private static TestProfileBuilder createMapRun(long records, double... cpuSeconds) {
    return addAttempts(new TestProfileBuilder("jvm", "host"), "map", records, cpuSeconds);
  }

  private static Job createSparkJob(String... names) {
    TestProfileBuilder run = new TestProfileBuilder("jvm", "host");
    for (int i = 0; i < names.length; i++) {
      addAttempts(run, String.valueOf(i), 1000, 1)
          .builder
          .putStage(new StageInfo(String.valueOf(i), names[i], 1, Map.of()));
    }
    return run.buildJob();
  }

  private static TestProfileBuilder addAttempts(
      TestProfileBuilder run, String stage, long records, double... cpuSeconds) {
    for (int i = 0; i < cpuSeconds.length; i++) {
      run.builder.putAttempt(
          TaskAttempt.builder(stage + "-" + i, stage)
              .outcome(Outcome.SUCCEEDED)
              .time(TestProfileBuilder.toEpochMillis(0), TestProfileBuilder.toNanos(cpuSeconds[i]))
              .counters(TestProfileBuilder.cpu(cpuSeconds[i], 0))
              .taskMetrics(Map.of(TaskMetricKeys.RECORDS_IN, records))
              .build());
    }
    return run;
  }

  private static TestProfileBuilder addSample(
      TestProfileBuilder run, String stack, double seconds) {
    return run.sample(
        TestProfileBuilder.createTaskScope("map", ""), StackMetric.USER, stack, seconds);
  }
}
