package io.taskprof.hadoop.tez;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultimap;
import io.taskprof.hadoop.adapter.FakeAgentContext;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.common.TezUtils;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.records.TezTaskAttemptID;
import org.apache.tez.runtime.LogicalIOProcessorRuntimeTask;
import org.apache.tez.runtime.api.impl.TaskSpec;
import org.apache.tez.runtime.task.TaskRunner2Callable;
import org.apache.tez.runtime.task.TaskRunner2Callable.TaskRunner2CallableResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TezAttemptReporterTest {
  private static final String ATTEMPT_ID = "attempt_17_0002_1_04_000000_0";

  private final FakeAgentContext context = new FakeAgentContext("Main");
  private final TezAttemptReporter reporter = new TezAttemptReporter(context);
  private final Configuration tezConf = new Configuration(false);
  private final Configuration hiveConf = new Configuration(false);

  @Test
  void successfulAttemptHasSummedMetricsAndFlushesOnceWhenIdle() throws Exception {
    LogicalIOProcessorRuntimeTask task = createTask("Map 1");
    TezCounters input = task.addAndGetTezCounter("input");
    input.findCounter(TaskCounter.INPUT_RECORDS_PROCESSED).increment(10);
    input.findCounter(TaskCounter.INPUT_SPLIT_LENGTH_BYTES).increment(100);
    TezCounters shuffle = task.addAndGetTezCounter("shuffle");
    shuffle.findCounter(TaskCounter.REDUCE_INPUT_RECORDS).increment(5);
    shuffle.findCounter(TaskCounter.SHUFFLE_BYTES).increment(50);
    TaskRunner2Callable runner = new TaskRunner2Callable(task, null, null);
    reporter.begin(runner);
    reporter.onSnapshot(null, null);
    assertThat(context.flushRequestCount).isZero();
    reporter.end(runner, new TaskRunner2CallableResult(null), null);
    reporter.onSnapshot(null, null);
    reporter.onSnapshot(null, null);

    TaskAttempt attempt = context.buildProfile().attempts.getFirst();
    assertThat(attempt.id).isEqualTo(ATTEMPT_ID);
    assertThat(attempt.outcome).isEqualTo(Outcome.SUCCEEDED);
    assertThat(attempt.taskMetrics)
        .isEqualTo(
            Map.of(
                TaskMetricKeys.RECORDS_IN,
                15L,
                TaskMetricKeys.BYTES_IN,
                150L,
                TaskMetricKeys.SHUFFLE_BYTES_IN,
                50L));
    assertThat(context.flushRequestCount).isOne();
    assertThat(context.flushCount).isZero();
  }

  @ParameterizedTest
  @CsvSource({"false, FAILED, java.io.IOException, 1", "true, KILLED, '', 0"})
  void errorFailsAttemptAndFlushesUnlessStopWasRequested(
      boolean stopRequested,
      Outcome expectedOutcome,
      String expectedFailure,
      int expectedFlushCount)
      throws Exception {
    TaskRunner2Callable runner = new TaskRunner2Callable(createTask("Map 1"), null, null);
    reporter.begin(runner);
    if (stopRequested) {
      runner.abortTask();
    }
    reporter.end(runner, new TaskRunner2CallableResult(new IOException()), null);

    TaskAttempt attempt = context.buildProfile().attempts.getFirst();
    assertThat(attempt.outcome).isEqualTo(expectedOutcome);
    assertThat(attempt.failure).isEqualTo(expectedFailure);
    assertThat(context.flushCount).isEqualTo(expectedFlushCount);
  }

  @ParameterizedTest
  @CsvSource({
    "Map 1, etl_2027_ab-cd, dag 1/Map 1, etl_2027_ab-cd",
    "select secret from t, select secret, dag 1/vertex #4,"
  })
  void stageHasOnlyIdentifiers(
      String vertexName, String queryId, String expectedStage, String expectedQueryId)
      throws Exception {
    hiveConf.set("hive.query.id", queryId);
    reporter.begin(new TaskRunner2Callable(createTask(vertexName), null, null));

    assertThat(context.stages).map(stage -> stage.id).containsExactly(expectedStage);
    assertThat(context.stages.getFirst().details.get("hive.query.id")).isEqualTo(expectedQueryId);
    assertThat(context.properties)
        .containsEntry(PropertyKeys.ENGINE, "tez")
        .containsEntry(PropertyKeys.APPLICATION_ID, "application_17_0002");
  }

  @ParameterizedTest
  @CsvSource({"0.5,", "1.25, 3", "4,"})
  void containerIsRecordedOnlyIfItsSizeMatchesHeap(double sizePerHeap, String expectedCores)
      throws Exception {
    tezConf.setInt(
        "tez.task.resource.memory.mb",
        (int) (sizePerHeap * (Runtime.getRuntime().maxMemory() >> 20)));
    tezConf.setInt("tez.task.resource.cpu.vcores", 3);
    reporter.begin(new TaskRunner2Callable(createTask("Map 1"), null, null));
    assertThat(context.properties.get(PropertyKeys.RESERVED_CORES)).isEqualTo(expectedCores);
  }

  /** The expected values follow {@code DagUtils.getContainerResource} of Hive. */
  @ParameterizedTest
  @CsvSource({"3000, 3, 2000, 2, 3000, 3", "-1, -1, 2000, 2, 2000, 2", "-1, -1, -1, -1, 1024, 1"})
  void hiveFallsBackOnSizeOfMaps(
      int hiveMb, int hiveCores, int mapMb, int mapCores, String expectedMb, String expectedCores)
      throws Exception {
    tezConf.setInt("tez.task.resource.memory.mb", 5000);
    hiveConf.setInt("hive.tez.container.size", hiveMb);
    hiveConf.setInt("hive.tez.cpu.vcores", hiveCores);
    hiveConf.setInt("mapreduce.map.memory.mb", mapMb);
    hiveConf.setInt("mapreduce.map.cpu.vcores", mapCores);
    reporter.begin(new TaskRunner2Callable(createTask("Map 1"), null, null));

    assertThat(context.properties)
        .containsEntry(PropertyKeys.RESERVED_MEMORY_MB, expectedMb)
        .containsEntry(PropertyKeys.RESERVED_CORES, expectedCores);
  }

  private LogicalIOProcessorRuntimeTask createTask(String vertexName) throws IOException {
    ProcessorDescriptor processor =
        ProcessorDescriptor.create("Processor")
            .setUserPayload(TezUtils.createUserPayloadFromConf(hiveConf));
    TaskSpec spec =
        new TaskSpec(
            TezTaskAttemptID.fromString(ATTEMPT_ID),
            "dag",
            vertexName,
            1,
            processor,
            List.of(),
            List.of(),
            null);
    return new LogicalIOProcessorRuntimeTask(
        spec,
        0,
        tezConf,
        new String[0],
        null,
        Map.of(),
        Map.of(),
        HashMultimap.create(),
        null,
        "",
        null,
        1 << 20,
        false,
        null,
        null);
  }
}
