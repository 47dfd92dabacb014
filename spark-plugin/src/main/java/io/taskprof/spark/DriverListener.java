package io.taskprof.spark;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.upload.ArchiveUploader;
import io.taskprof.profile.PropertyKeys;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.Stage;
import org.apache.spark.scheduler.StageInfo;
import scala.Option;

/** Handles one application's scheduler events in its driver, from startup to the final report. */
final class DriverListener implements SynchronousEventQueue.Handler {
  /** Spark SQL is optional, so its events are read by reflection. */
  private static final String SQL_EVENT_PREFIX =
      "org.apache.spark.sql.execution.ui.SparkListenerSQLExecution";

  private final AgentContext context;
  private final SparkContext spark;
  private final StageTracker stages;
  private final TaskprofSource metrics;
  private final ExecutorProfileCache cache;
  private final ExecutorRegistry executors;
  private final DriverReportThread reportThread;
  private final Set<String> hosts = ConcurrentHashMap.newKeySet();
  private final boolean countsHosts;

  private DriverListener(
      AgentContext context, SparkContext spark, StageTracker stages, TaskprofSource metrics) {
    this.context = context;
    this.spark = spark;
    this.stages = stages;
    this.metrics = metrics;
    // Decoding and merging the profiles needs a few times this budget in addition.
    cache = new ExecutorProfileCache(Math.min(Runtime.getRuntime().maxMemory() / 40, 32 << 20));
    executors = new ExecutorRegistry(cache);
    reportThread = new DriverReportThread(context, stages, executors, cache);
    // On Kubernetes, what Spark calls a host is a pod.
    countsHosts = !SparkResourceRequest.isKubernetes(spark.conf());
  }

  static void start(
      AgentContext context, SparkContext spark, StageTracker stages, TaskprofSource metrics)
      throws ReflectiveOperationException {
    DriverListener listener = new DriverListener(context, spark, stages, metrics);
    SynchronousEventQueue.subscribe(spark, listener);
    ProfilerRpcEndpoint.register(spark.env().rpcEnv(), listener.executors);
  }

  @Override
  public void handle(SparkListenerEvent event) throws ReflectiveOperationException {
    if (event instanceof SparkListenerTaskStart) {
      onTaskStart((SparkListenerTaskStart) event);
    } else if (event instanceof SparkListenerStageSubmitted) {
      onStageSubmitted((SparkListenerStageSubmitted) event);
    } else if (event instanceof SparkListenerStageCompleted) {
      StageInfo stage = ((SparkListenerStageCompleted) event).stageInfo();
      if (stage.failureReason().isDefined()) {
        stages.recordStopReason(stage.stageId(), stage.failureReason().get());
      }
    } else if (event instanceof SparkListenerJobStart) {
      onJobStart((SparkListenerJobStart) event);
    } else if (event instanceof SparkListenerExecutorRemoved) {
      SparkListenerExecutorRemoved removal = (SparkListenerExecutorRemoved) event;
      cache.recordRemoval(removal.executorId(), String.valueOf(removal.reason()));
      executors.remove(removal.executorId());
    } else if (event instanceof SparkListenerApplicationStart) {
      onApplicationStart();
    } else if (event instanceof SparkListenerApplicationEnd) {
      reportThread.finish();
    } else if (event.getClass().getName().equals(SQL_EVENT_PREFIX + "Start")) {
      stages.onQueryStarted(readString(event, "executionId"), readString(event, "description"));
    } else if (event.getClass().getName().equals(SQL_EVENT_PREFIX + "End")) {
      stages.onQueryEnded(readString(event, "executionId"));
    }
  }

  private static String readString(Object event, String getterName)
      throws ReflectiveOperationException {
    return String.valueOf(event.getClass().getMethod(getterName).invoke(event));
  }

  private void onApplicationStart() throws ReflectiveOperationException {
    context.setProperty(PropertyKeys.APPLICATION_ID, spark.applicationId());
    reportThread.start(spark.applicationId());
    metrics.register(spark.env());
    ArchiveUploader.start(context, spark.hadoopConfiguration());
  }

  private void onJobStart(SparkListenerJobStart job) throws ReflectiveOperationException {
    for (Object stageId : ScalaGetters.invokeForList(job, "stageIds")) {
      stages.addJob((Integer) stageId, job.jobId());
    }
  }

  private void onStageSubmitted(SparkListenerStageSubmitted stage)
      throws ReflectiveOperationException {
    int stageId = stage.stageInfo().stageId();
    Properties properties = stage.properties();
    stages.onStageSubmitted(
        stageId,
        stage.stageInfo().name(),
        properties == null ? null : properties.getProperty("spark.sql.execution.id"));
    // This runs on the DAG scheduler's thread, which owns stageIdToStage.
    Option<Stage> scheduled = spark.dagScheduler().stageIdToStage().get(stageId);
    if (scheduled.isDefined()) {
      stages.recordFiles(stageId, ScannedFiles.countIn(scheduled.get().rdd()));
    }
  }

  private void onTaskStart(SparkListenerTaskStart task) {
    stages.onAttemptStarted(task.stageId());
    if (countsHosts && hosts.add(task.taskInfo().host())) {
      context.setProperty(PropertyKeys.APPLICATION_HOSTS, Integer.toString(hosts.size()));
    }
  }
}
