package io.taskprof.hadoop.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.hadoop.adapter.FakeAgentContext;
import io.taskprof.hadoop.adapter.FieldAccess;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;
import org.apache.hadoop.mapreduce.split.JobSplit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MapReduceAttemptReporterTest {
  private static final String MAP_ID = "attempt_17_0002_m_000003_0";
  private static final String REDUCE_ID = "attempt_17_0002_r_000000_0";

  private final JobConf conf = new JobConf(false);
  private final FakeAgentContext context = new FakeAgentContext("com.example.Client");
  private final MapReduceAttemptReporter reporter = new MapReduceAttemptReporter(context);

  @Test
  void mapAttemptHasPhasesAndMetrics() throws Exception {
    Task task = createTask(MAP_ID);
    reporter.begin(task, conf);
    Counters counters = getCounters(task);
    counters.incrCounter(TaskCounter.MAP_INPUT_RECORDS, 10);
    counters.incrCounter(TaskCounter.MAP_OUTPUT_RECORDS, 20);
    counters.incrCounter(TaskCounter.MAP_OUTPUT_BYTES, 200);
    counters.incrCounter(FileInputFormatCounter.BYTES_READ, 100);
    counters.incrCounter(FileOutputFormatCounter.BYTES_WRITTEN, 999);
    counters.incrCounter(TaskCounter.SPILLED_RECORDS, 7);
    counters.incrCounter("com.example.TaskCounter", "SPILLED_RECORDS", 999);
    context.getAttempts().enterPhase("sort");
    reporter.onSuccess();
    reporter.onRunExit(null);

    TaskAttempt attempt = context.buildProfile().attempts.getFirst();
    assertThat(attempt.id).isEqualTo(MAP_ID);
    assertThat(attempt.stage).isEqualTo("map");
    assertThat(attempt.outcome).isEqualTo(Outcome.SUCCEEDED);
    assertThat(attempt.phases).map(phase -> phase.name).containsExactly("map", "sort");
    assertThat(attempt.taskMetrics)
        .isEqualTo(
            Map.of(
                TaskMetricKeys.RECORDS_IN,
                10L,
                TaskMetricKeys.RECORDS_OUT,
                20L,
                TaskMetricKeys.BYTES_IN,
                100L,
                TaskMetricKeys.BYTES_OUT,
                200L,
                TaskMetricKeys.SPILLED_RECORDS,
                7L));
    assertThat(context.properties)
        .containsEntry(PropertyKeys.APPLICATION_ID, "job_17_0002")
        .doesNotContainKey(PropertyKeys.RESERVED_MEMORY_MB);
    assertThat(context.flushCount).isZero();
  }

  @Test
  void reduceMetricsComeFromShuffleAndCreateNoCounter() throws Exception {
    Task task = createTask(REDUCE_ID);
    Counters counters = getCounters(task);
    counters.incrCounter(TaskCounter.REDUCE_INPUT_RECORDS, 10);
    counters.incrCounter(TaskCounter.REDUCE_SHUFFLE_BYTES, 100);
    counters.incrCounter(FileOutputFormatCounter.BYTES_WRITTEN, 50);
    int counterCount = counters.countCounters();

    assertThat(new MapReduceTaskMetrics(task).readMetrics())
        .containsEntry(TaskMetricKeys.RECORDS_IN, 10L)
        .containsEntry(TaskMetricKeys.BYTES_IN, 100L)
        .containsEntry(TaskMetricKeys.SHUFFLE_BYTES_IN, 100L)
        .containsEntry(TaskMetricKeys.BYTES_OUT, 50L);
    assertThat(counters.countCounters()).isEqualTo(counterCount);
  }

  @Test
  void outcomeFollowsRunExitAndLaterJobHasOwnStages() throws Exception {
    reporter.begin(createTask(MAP_ID), conf);
    reporter.onRunExit(new IOException("canary"));
    reporter.begin(createTask("attempt_17_0003_r_000000_0"), conf);
    reporter.onRunExit(null);

    assertThat(context.buildProfile().attempts)
        .map(attempt -> attempt.stage + " " + attempt.outcome.name() + " " + attempt.failure)
        .containsExactly("map FAILED java.io.IOException", "job_17_0003/reduce KILLED ");
  }

  @Test
  void containerRecordsItsSizeAndFlushesAtEndOfAttempt(@TempDir Path directory) throws Exception {
    FakeAgentContext container = new FakeAgentContext("org.apache.hadoop.mapred.YarnChild");
    conf.set(MRJobConfig.MAPREDUCE_JOB_DIR, "file://" + directory);
    conf.set(MRJobConfig.QUEUE_NAME, "etl");
    conf.setInt(MRJobConfig.MAP_MEMORY_MB, 512);
    conf.setInt(MRJobConfig.REDUCE_MEMORY_MB, 1500);
    conf.setInt(MRJobConfig.REDUCE_CPU_VCORES, 2);
    conf.set("yarn.scheduler.minimum-allocation-mb", "1024", "yarn-site.xml");
    MapReduceAttemptReporter containerReporter = new MapReduceAttemptReporter(container);
    containerReporter.begin(createTask(REDUCE_ID), conf);
    containerReporter.onSuccess();
    containerReporter.onRunExit(null);

    assertThat(container.flushCount).isOne();
    assertThat(container.properties)
        .containsEntry(PropertyKeys.ENGINE, "mapreduce")
        .containsEntry(PropertyKeys.APPLICATION_ID, "application_17_0002")
        .containsEntry(PropertyKeys.QUEUE, "etl")
        .containsEntry(PropertyKeys.SETTING_PREFIX + MRJobConfig.REDUCE_MEMORY_MB, "1500")
        .containsEntry(PropertyKeys.RESERVED_MEMORY_MB, "2048")
        .containsEntry(PropertyKeys.RESERVED_CORES, "2");
  }

  private static Task createTask(String attemptId) {
    TaskAttemptID id = TaskAttemptID.forName(attemptId);
    return attemptId.contains("_m_")
        ? new MapTask("job.xml", id, 0, new JobSplit.TaskSplitIndex(), 1)
        : new ReduceTask("job.xml", id, 0, 1, 1);
  }

  private static Counters getCounters(Task task) throws ReflectiveOperationException {
    return (Counters) FieldAccess.readField(Task.class, "counters", task);
  }
}
