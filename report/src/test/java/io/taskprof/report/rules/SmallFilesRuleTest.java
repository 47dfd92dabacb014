package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.assertOnlyFinding;
import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.evaluateRules;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.profile.ThreadKind;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SmallFilesRuleTest {
  private static final String OPEN =
      "org.apache.spark.sql.execution.datasources.FileScanRDD$$anon$1"
          + ".org$apache$spark$sql$execution$datasources$FileScanRDD$$anon$$readCurrentFile";

  @Test
  void reportsTimeThatSparkSpendsOpeningFiles() {
    Finding finding = withFiles(createScan(16), 4_000, 2_048).assertOnlyFinding("small-files");

    assertThat(finding.summary)
        .isEqualTo(
            "In stage 4, tasks spend 80% of their time opening 4,000 files with a mean size of"
                + " 2.00 KB. The query is count at Job.java:12.");
    assertThat(finding.lostNanos).isEqualTo(16_000_000_000L);
  }

  @Test
  void ignoresLargeFilesFewFilesAndCheapOpens() {
    withFiles(createScan(16), 4_000, 128 << 20).assertNoFindings();
    withFiles(createScan(16), 10, 2_048).assertNoFindings();
    withFiles(createScan(4), 4_000, 2_048).assertNoFindings();
  }

  @Test
  void reportsMissingFileCount() {
    Findings findings = createScan(16).evaluateRules();

    assertThat(findings.ranked).isEmpty();
    assertThat(findings.notMeasured).anyMatch(message -> message.startsWith("small-files"));
  }

  @Test
  void replacesTinyTasksForOneMapPerFile() {
    Finding finding = assertOnlyFinding("small-files", evaluateMaps(map -> map));

    assertThat(finding.summary)
        .contains(
            "TextInputFormat starts one JVM for each of 30 files with a mean size of 1.00 MB");
    assertThat(finding.remedy).startsWith("Use CombineTextInputFormat");
    // 30 JVMs compile for 3 s each, and the one JVM that remains still does.
    assertThat(finding.lostNanos).isEqualTo(87_000_000_000L);
  }

  @Test
  void leavesSmallSplitsAndOtherFormatsToTinyTasks() {
    assertOnlyFinding(
        "tiny-tasks",
        evaluateMaps(map -> map.setting(EngineSetting.MAPREDUCE_MAX_SPLIT_BYTES, "1048576")));
    assertOnlyFinding(
        "tiny-tasks",
        evaluateMaps(map -> map.setting(EngineSetting.MAPREDUCE_INPUT_FORMAT, "[other]")));
  }

  private static FindingsProfileBuilder createScan(double openSeconds) {
    return createCpuBound(20, 0)
        .property(PropertyKeys.ENGINE, "spark")
        .stack(StackMetric.USER, openSeconds, OPEN);
  }

  private static FindingsProfileBuilder withFiles(
      FindingsProfileBuilder jvm, long count, long meanBytes) {
    Map<String, String> details =
        Map.of(
            StageInfo.FILES,
            "" + count,
            StageInfo.FILE_BYTES,
            "" + count * meanBytes,
            StageInfo.QUERY_CALL_SITE,
            "count at Job.java:12");
    return jvm.stageInfo(new StageInfo("4", "", 1, details));
  }

  private static Findings evaluateMaps(UnaryOperator<FindingsProfileBuilder> change) {
    return evaluateRules(
        Stream.generate(() ->
                createCpuBound(2, 0)
                    .property(PropertyKeys.ENGINE, "mapreduce")
                    .setting(EngineSetting.MAPREDUCE_NEW_API, "true")
                    .taskMetric(TaskMetricKeys.BYTES_IN, 1 << 20)
                    .group(ThreadKind.JIT, 3))
            .limit(30)
            .map(change)
            .toList());
  }
}
