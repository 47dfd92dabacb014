package io.taskprof.spark;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.AttemptHandle;
import io.taskprof.agent.spi.EngineSettingRecorder;
import io.taskprof.agent.spi.TaskMetricsSource;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.upload.UploadSchedule;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.TaskMetricKeys;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.ShuffleReadMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.util.TaskFailureListener;
import org.jspecify.annotations.Nullable;

/**
 * Reports Spark's task attempts, each under its task id (TID). All calls come from the task's
 * thread, and a repeated one does nothing.
 */
final class SparkAttemptReporter {

  private static final ThreadLocal<@Nullable RunningTask> RUNNING = new ThreadLocal<>();

  private final AgentContext context;
  private final String idPrefix;
  private final StageFilter stageFilter;
  private final StageTracker stages;

  /** Null if the agent's hooks are installed. */
  private final @Nullable WriterThreadPoller writerPoller;

  private final TaskFailureListener failureListener = (task, thrown) -> recordThrown(thrown);

  /** Keeps a job of many short stages from flushing after each one. */
  private final UploadSchedule idleFlushSchedule =
      new UploadSchedule(System.nanoTime(), 30, 500, 10_000);

  private final EngineSettingRecorder settings;
  private volatile int lastStageId = -1;
  private volatile long lastBeginNanos = System.nanoTime();
  private volatile boolean flushesWhenIdle;

  SparkAttemptReporter(
      AgentContext context,
      String idPrefix,
      StageTracker stages,
      @Nullable WriterThreadPoller writerPoller) {
    this.context = context;
    this.stages = stages;
    this.writerPoller = writerPoller;
    this.idPrefix = idPrefix;
    settings = new EngineSettingRecorder(context, EngineType.SPARK);
    stageFilter =
        StageFilter.parse(context.getOptions().getList(AgentOption.STAGES), AgentLog::warn);
  }

  void begin(TaskContext task) {
    AttemptHandle attempt =
        context.getAttempts().begin(idPrefix + task.taskAttemptId(), idPrefix + task.stageId());
    TaskMetrics metrics = task.taskMetrics();
    attempt.setMetricsSource(() -> new SparkTaskMetrics(metrics).readMetrics());
    if (!stageFilter.includes(task.stageId())) {
      attempt.disableStacks();
    }
    RUNNING.set(new RunningTask(attempt, task));
    if (task.stageId() != lastStageId) {
      lastStageId = task.stageId();
      // Spark SQL passes its session's settings to each task as local properties.
      settings.recordFrom(task::getLocalProperty);
    }
    if (writerPoller != null) {
      writerPoller.watchCurrentThread(idPrefix);
      // Spark does not call the plugin for a task that fails during the JVM's shutdown.
      task.addTaskFailureListener(failureListener);
    }
    lastBeginNanos = System.nanoTime();
  }

  /** Stores {@code thrown} as the cause, in case the attempt ends as failed. */
  void recordThrown(Throwable thrown) {
    RunningTask running = RUNNING.get();
    if (running != null) {
      running.thrown = thrown;
      running.attempt.recordThrown(thrown);
    }
  }

  void end(Outcome outcome) {
    RunningTask running = RUNNING.get();
    if (running != null) {
      RUNNING.set(null);
      // A copy, so that attempts queued for the recorder do not retain their accumulators.
      running.attempt.setMetricsSource(new SparkTaskMetrics(running.task.taskMetrics()));
      if (outcome == Outcome.KILLED && running.task.getKillReason().isDefined()) {
        stages.recordStopReason(running.task.stageId(), running.task.getKillReason().get());
      }
      running.attempt.end(outcome, outcome == Outcome.FAILED ? running.thrown : null);
      if (flushesWhenIdle && context.getAttempts().getRunningCount() == 0) {
        flushIfDue();
      }
    }
  }

  /** For an executor whose driver will not wait for it, so that it may be killed after any task. */
  void enableIdleFlush() {
    flushesWhenIdle = true;
  }

  private void flushIfDue() {
    long nowNanos = System.nanoTime();
    if (idleFlushSchedule.getElapsedIntervals(nowNanos) > 1) {
      idleFlushSchedule.recordUpload(nowNanos);
      context.requestFlush();
    }
  }

  /** Returns the {@link System#nanoTime} at which the latest attempt began. */
  long getLastBeginNanos() {
    return lastBeginNanos;
  }

  private static final class RunningTask {
    final AttemptHandle attempt;
    final TaskContext task;
    @Nullable Throwable thrown;

    RunningTask(AttemptHandle attempt, TaskContext task) {
      this.attempt = attempt;
      this.task = task;
    }
  }

  /** A task's metrics at one instant. */
  private static final class SparkTaskMetrics implements TaskMetricsSource {
    private static final String[] KEYS = {
      TaskMetricKeys.RECORDS_IN,
      TaskMetricKeys.BYTES_IN,
      TaskMetricKeys.RECORDS_OUT,
      TaskMetricKeys.BYTES_OUT,
      TaskMetricKeys.SHUFFLE_BYTES_IN,
      TaskMetricKeys.SHUFFLE_WAIT_MILLIS,
      TaskMetricKeys.SPILLED_BYTES
    };

    private final long[] values;

    SparkTaskMetrics(TaskMetrics task) {
      ShuffleReadMetrics shuffle = task.shuffleReadMetrics();
      values =
          new long[] {
            task.inputMetrics().recordsRead() + shuffle.recordsRead(),
            task.inputMetrics().bytesRead() + shuffle.totalBytesRead(),
            task.outputMetrics().recordsWritten() + task.shuffleWriteMetrics().recordsWritten(),
            task.outputMetrics().bytesWritten() + task.shuffleWriteMetrics().bytesWritten(),
            shuffle.totalBytesRead(),
            shuffle.fetchWaitTime(),
            task.diskBytesSpilled()
          };
    }

    @Override
    public Map<String, Long> readMetrics() {
      Map<String, Long> metrics = new LinkedHashMap<>();
      for (int i = 0; i < KEYS.length; i++) {
        if (values[i] > 0) {
          metrics.put(KEYS[i], values[i]);
        }
      }
      return metrics;
    }
  }
}
