package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskMetricKeys;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Remedies name only settings that exist in the job's engine version and are not in force. */
class EngineRemediesTest {
  @ParameterizedTest
  @CsvSource({
    "2.4.8, false, true,  1e9, Broadcast the smaller side",
    "'',    false, true,  1e9, Broadcast the smaller side",
    "3.1.1, '',    '',    1e9, 'Set spark.sql.adaptive.enabled=true, so'",
    "3.5.9, '',    '',    1e9, Broadcast the smaller side",
    "4.3.0, '',    false, 1e9, 'Set spark.sql.adaptive.skewJoin.enabled=true, so'",
    "4.3.0, false, false, 1e9, Set spark.sql.adaptive.enabled=true and spark.sql.adaptive.skewJoin",
    "4.3.0, false, '',    1e8, Broadcast the smaller side"
  })
  void enablesSkewJoinOnlyWhereItChangesThePlan(
      String version, String adaptive, String skewJoin, double bytes, String expectedStart) {
    FindingsProfileBuilder executor =
        createExecutor()
            .property(PropertyKeys.ENGINE_VERSION, version)
            .setting(EngineSetting.SPARK_ADAPTIVE, adaptive)
            .setting(EngineSetting.SPARK_SKEW_JOIN, skewJoin);
    for (double scale : new double[] {0.1, 0.1, 0.1, 0.1, 1}) {
      executor
          .task("4", 20 * scale, 20 * scale, 0)
          .taskMetric(TaskMetricKeys.BYTES_IN, bytes * scale)
          .taskMetric(TaskMetricKeys.SHUFFLE_BYTES_IN, bytes * scale)
          .stack(
              StackMetric.USER,
              20 * scale,
              "org.apache.spark.sql.execution.joins.SortMergeJoinScanner.next");
    }

    assertThat(executor.assertOnlyFinding("data-skew").remedy).startsWith(expectedStart);
  }

  @ParameterizedTest
  @CsvSource({
    // (640 MB + 16 MB for the index) / 0.8 × 1.1 = 902 MB.
    "640,  4096,  100,  Set mapreduce.task.io.sort.mb=902",
    "640,  1024,  100,  Give each map less input",
    "640,  4096,  1000, Give each map less input",
    "2000, 16384, 100,  Give each map less input"
  })
  void proposesSortBufferThatIsValidAndFitsTheHeap(
      long outputMb, long heapMb, String sortMb, String expectedStart) {
    FindingsProfileBuilder map =
        createCpuBound(8, 0)
            .property(PropertyKeys.ENGINE, "mapreduce")
            .property(PropertyKeys.MAX_HEAP_BYTES, Long.toString(heapMb << 20))
            .setting(EngineSetting.MAPREDUCE_SORT_MB, sortMb)
            .taskMetric(TaskMetricKeys.BYTES_OUT, (double) ((outputMb << 20) - 100))
            .taskMetric(TaskMetricKeys.RECORDS_OUT, 1 << 20)
            .taskMetric(TaskMetricKeys.SPILLED_RECORDS, 2 << 20);

    assertThat(map.assertOnlyFinding("spill").remedy).startsWith(expectedStart);
  }

  @ParameterizedTest
  @CsvSource({
    "false, 5,  Set mapreduce.map.output.compress=true.",
    "TRUE,  5,  Set mapreduce.reduce.shuffle.parallelcopies=20.",
    "true,  50, fallback"
  })
  void selectsFirstSettingThatChanges(String compress, String copies, String expected) {
    FindingsProfileBuilder reduce =
        createCpuBound(1, 0)
            .property(PropertyKeys.ENGINE, "mapreduce")
            .setting(EngineSetting.MAPREDUCE_COMPRESS_MAP_OUTPUT, compress)
            .setting(EngineSetting.MAPREDUCE_PARALLEL_COPIES, copies);
    EngineText text =
        EngineText.withDefault("fallback")
            .withSettings("Set %s.", SettingAdvice.setTo(EngineSetting.TEZ_COMPRESS, "true"))
            .withSettings(
                "Set %s.", SettingAdvice.setTo(EngineSetting.MAPREDUCE_COMPRESS_MAP_OUTPUT, "true"))
            .withSettings(
                "Set %s.", SettingAdvice.raiseTo(EngineSetting.MAPREDUCE_PARALLEL_COPIES, "20"));

    assertThat(text.select(createContext(reduce))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "yarn, on YARN",
    "kubernetes, on Kubernetes",
    "standalone, elsewhere",
    "'', elsewhere"
  })
  void selectsVariantOfClusterManager(String manager, String expected) {
    EngineText text =
        EngineText.withDefault("elsewhere").withYarn("on YARN").withKubernetes("on Kubernetes");

    assertThat(
            text.select(
                createContext(createExecutor().property(PropertyKeys.CLUSTER_MANAGER, manager))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"96, 100663296", "96m, 100663296", "1GB, 1073741824", "512b, 512"})
  void parsesSizeInUnitOfDefault(String value, double expectedBytes) {
    assertThat(EngineConfig.parseNumber(EngineSetting.SPARK_MAX_SIZE_IN_FLIGHT, value))
        .isEqualTo(expectedBytes);
  }

  @ParameterizedTest
  @CsvSource({
    "app.Client.get, false, Add a timeout and a retry to the call in app.Client.get",
    "org.apache.spark.Reader.read, false, 'If the tasks have no side effects, set spark.speculation=true'",
    "org.apache.spark.Reader.read, true, Check the disks of node"
  })
  void proposesCodeChangeOnlyForTheJobsCode(
      String frame, String speculation, String expectedStart) {
    FindingsProfileBuilder executor =
        createExecutor().setting(EngineSetting.SPARK_SPECULATION, speculation);
    for (int i = 0; i < 5; i++) {
      executor.task("4", 1, 1, 0);
    }
    executor.task("4", 21, 1, 0).stack(StackMetric.PARK, 20, frame);

    assertThat(executor.assertOnlyFinding("straggler").remedy).startsWith(expectedStart);
  }

  @ParameterizedTest
  @CsvSource({
    "JavaSerializationStream.writeObject, JavaSerializer, Set spark.serializer=",
    "JavaSerializationStream.writeObject, KryoSerializer, Use DataFrames",
    "JavaSerializerInstance.deserialize,  JavaSerializer, Broadcast"
  })
  void proposesKryoOnlyWhereItReplacesJavaSerialization(
      String method, String serializer, String expectedStart) {
    String prefix = "org.apache.spark.serializer.";
    FindingsProfileBuilder executor =
        createExecutor()
            .setting(EngineSetting.SPARK_SERIALIZER, prefix + serializer)
            .task("4", 10, 10, 0)
            .stack(StackMetric.USER, 8, prefix + method, "java.io.ObjectOutputStream.writeObject");

    assertThat(executor.assertOnlyFinding("serialization-heavy").remedy).startsWith(expectedStart);
  }

  private static FindingsProfileBuilder createExecutor() {
    return onHost("node").property(PropertyKeys.ENGINE, "spark");
  }

  private static RuleContext createContext(FindingsProfileBuilder jvm) {
    return new RuleContext(FindingsProfileBuilder.analyze(List.of(jvm)), List.of());
  }
}
