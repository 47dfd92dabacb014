package io.taskprof.report.render.text;

import static io.taskprof.report.job.TestProfileBuilder.cpu;
import static io.taskprof.report.job.TestProfileBuilder.createTaskScope;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.TestProfileBuilder;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.render.json.JobJsonRenderer;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobTextRendererTest {
  private static final String UNSAFE_NAME =
      "x\nCPU SAMPLES\rTRACE 1:\u001b]0;t\u0007\u009b" + "名".repeat(90);

  @Test
  void listsSectionsFromTotalsToCallTrees() {
    TestProfileBuilder profile = TestProfileBuilder.createTypical("a", "node-1");
    profile.builder.putStage(new StageInfo("map", "", 10, Map.of()));
    assertThat(renderText(profile.buildJob()).replaceAll(" +", " "))
        .containsSubsequence(
            "Findings",
            "3 of 11 attempts profiled, on 1 host; 8 missing",
            "CPU 14.0 s: 10.0 s user, 4.00 s system (28.6%)",
            "400 CPU samples cover 60.0%",
            "gc 1.50 s 10.7% 1.00 s 500 ms",
            "remainder 750 ms 5.4% 250 ms 500 ms",
            "I/O 750 ms 100.0%",
            "map 2 of 10 6.00 s",
            "map sort 1.00 s 16.7% 1.00 s 0",
            "node-1 1 10.0 s 4.00 s 28.6% 3 10.0 s",
            "a-m0 map node-1 succeeded 4.00 s 3.00 s 1.00 s",
            "Call tree: system CPU of application threads, 3.00 s",
            "66.7% 2.00 s + app.Job.main\n 66.7% 2.00 s | java.io.FileInputStream.read0",
            "33.3% 1.00 s + [unsampled]");
  }

  @Test
  void showsSampleCountAndUnsampledTimeOfEachStage() throws IOException {
    Job job = TestProfileBuilder.createTypical("a", "node-1").buildJob();
    assertThat(renderText(job).replaceAll(" +", " "))
        .containsSubsequence(
            "in stage map (250 samples), stage reduce",
            "sys % samples",
            "4.00 s 2.00 s 33.3% 250\n",
            "2.00 s 1.00 s 33.3% 150\n",
            "Methods of the stages with the most CPU time",
            "map 25.0% 1.50 s [unsampled]",
            "reduce 50.0% 1.50 s [unsampled]");
    StringWriter json = new StringWriter();
    JobJsonRenderer.write(new JobReport(job), json);
    assertThat(json.toString().replaceAll("\\s", ""))
        .containsSubsequence(
            "\"id\":\"map\"", "\"samples\":250,", "\"id\":\"reduce\"", "\"samples\":150,");
  }

  @Test
  void listsMethodsOfAttemptsBeforeTimeOutsideAttempts() {
    Job job =
        new TestProfileBuilder("a", "node-1")
            .attempt("t", "s", 0, 3, cpu(3, 0))
            .sample(createTaskScope("s", "t"), StackMetric.USER, "java.util.HashMap.get", 1)
            .sample(createTaskScope("", ""), StackMetric.USER, "java.util.zip.Inflater.inflate", 2)
            .snapshot(
                10,
                cpu(20, 0),
                Map.of(
                    ThreadKind.TASK, cpu(5, 0),
                    ThreadKind.JIT, cpu(8, 0),
                    ThreadKind.GC, cpu(4, 0),
                    ThreadKind.PROFILER, cpu(3, 0)))
            .buildJob();
    String expected =
        """
              %    user  system  method
           5.0%  1.00 s       0  java.util.HashMap.get
          10.0%  2.00 s       0  [unsampled]
                                 -- outside attempts --
          10.0%  2.00 s       0  java.util.zip.Inflater.inflate
          40.0%  8.00 s       0  [jit]
          20.0%  4.00 s       0  [gc]
          15.0%  3.00 s       0  [profiler]
        """;
    assertThat(renderText(job)).contains(expected);
    assertThat(renderSummary(job, 3500)).contains(expected);
  }

  @Test
  void drawsBranchesAndAbbreviatesPackagesToFitWidth() {
    String longFrame = "org.apache.spark.sql.catalyst.expressions." + "G".repeat(60) + ".next";
    Job job =
        new TestProfileBuilder("a", "node-1")
            .attempt("t", "s", 0, 10, cpu(10, 0))
            .sample(createTaskScope("s", "t"), StackMetric.USER, "a.A.main;a.A.b;a.A.c", 4)
            .sample(
                createTaskScope("s", "t"), StackMetric.USER, "a.A.main;a.A.b;a.A.d;a.A.e;a.A.f", 3)
            .sample(createTaskScope("s", "t"), StackMetric.USER, "a.A.main;a.A.g;" + longFrame, 3)
            .buildJob();
    assertThat(renderText(job))
        .contains(
            """
              100.0%   10.0 s  a.A.main
               70.0%   7.00 s  + a.A.b
               40.0%   4.00 s  | + a.A.c
               30.0%   3.00 s  | + a.A.d
               30.0%   3.00 s  |   ... a.A.f
               30.0%   3.00 s  + a.A.g
               30.0%   3.00 s    o.a.s.s.c.e.\
            """
                + "G".repeat(60)
                + ".next\n")
        .doesNotContain("Too few samples");
  }

  @Test
  void warnsOfLowSampleCountAndOfMissingSamples() {
    TestProfileBuilder profile =
        new TestProfileBuilder("a", "node-1")
            .attempt("t", "s", 0, 1, cpu(1, 0))
            .snapshot(1, cpu(1, 0), Map.of());
    assertThat(renderText(profile.buildJob()))
        .contains("counters only")
        .doesNotContain("Call tree");
    assertThat(
            renderText(
                profile
                    .sample(createTaskScope("s", "t"), StackMetric.USER, "a.B.c", 0.5)
                    .buildJob()))
        .contains("Too few samples");
  }

  @Test
  void rendersEmptyProfile() {
    Job empty = Job.of(new ProfileBuilder("a", 0).build());
    assertThat(renderText(empty)).contains("not measured", JvmProfile.UNKNOWN_HOST);
    assertThat(renderSummary(empty, 3500)).contains("not measured");
  }

  @Test
  void removesControlCharactersFromNames() {
    assertThat(renderText(createJobWithUnsafeNames()).replace("\n", "").chars())
        .noneMatch(Character::isISOControl);
  }

  @Test
  void summaryStartsWithFindingsAndEndsWithMethods() {
    assertThat(
            renderSummary(TestProfileBuilder.createTypical("a", "node-1").buildJob(), 3500)
                .replaceAll(" +", " "))
        .containsSubsequence(
            "Finding",
            "10.0 s wall; CPU 14.0 s",
            "remainder 750 ms",
            "a-m0 succeeded after 4.00 s, map 3.00 s, sort 1.00 s",
            "14.3% 2.00 s 0 app.Job.parse");
  }

  @Test
  void summaryFitsMaxBytesAndHasNoHprofKeywordAtLineStart() {
    for (int maxBytes : new int[] {300, 1000, 3500}) {
      String summary = renderSummary(createJobWithUnsafeNames(), maxBytes);
      assertThat(summary.getBytes(StandardCharsets.UTF_8).length).isBetween(1, maxBytes);
      assertThat(summary.lines())
          .noneMatch(line -> line.startsWith("CPU") || line.startsWith("TRACE "));
    }
  }

  @Test
  void exitWithUnknownStatusIsNotReportedAsKillOrFailure() {
    TestProfileBuilder profile =
        new TestProfileBuilder("jvm", "host").property(PropertyKeys.END, "exit");
    profile.builder.putAttempt(TaskAttempt.builder("jvm", "Main").time(0, 5_000_000_000L).build());

    assertThat(renderText(profile.buildJob()))
        .contains("1 of unknown outcome")
        .doesNotContain("killed", "still running", "did not succeed", "failed-attempts");
    assertThat(renderSummary(profile.buildJob(), 3500))
        .contains("jvm exited with an unknown status");
  }

  private static String renderText(Job job) {
    return JobTextRenderer.render(new JobReport(job));
  }

  private static String renderSummary(Job job, int maxBytes) {
    return TaskLogSummary.render(new JobReport(job), maxBytes);
  }

  private static Job createJobWithUnsafeNames() {
    TestProfileBuilder profile =
        TestProfileBuilder.createTypical("a", UNSAFE_NAME)
            .property(PropertyKeys.APPLICATION_NAME, UNSAFE_NAME);
    profile.builder.addDiagnostic(UNSAFE_NAME);
    profile.builder.putStage(
        new StageInfo(UNSAFE_NAME, "name " + UNSAFE_NAME, 1, Map.of(UNSAFE_NAME, UNSAFE_NAME)));
    profile.builder.setThreads(
        List.of(new ThreadUsage(UNSAFE_NAME, ThreadKind.TASK, 1, cpu(1, 1))));
    profile.builder.putAttempt(
        TaskAttempt.builder(UNSAFE_NAME, UNSAFE_NAME)
            .outcome(Outcome.FAILED)
            .failure(UNSAFE_NAME)
            .lastStack(CallStack.of(UNSAFE_NAME))
            .build());
    return profile
        .sample(createTaskScope("reduce", ""), StackMetric.SYSTEM, UNSAFE_NAME, 1)
        .buildJob();
  }
}
