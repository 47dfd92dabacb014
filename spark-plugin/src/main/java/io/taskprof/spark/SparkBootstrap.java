package io.taskprof.spark;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.agent.upload.ArchiveUploader;
import io.taskprof.agent.upload.ProfileUploader;
import java.lang.ref.WeakReference;
import java.util.Objects;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.jspecify.annotations.Nullable;

/** Initializes this JVM as a driver or an executor, once for each application. */
final class SparkBootstrap {
  /** Static, because the hooks and the plugin may both be active and must share one instance. */
  private static @Nullable SparkBootstrap instance;

  private final AgentContext context;
  private final StageTracker stages = new StageTracker();
  private final @Nullable WriterThreadPoller writerPoller;
  private volatile @Nullable SparkAttemptReporter attemptReporter;
  private @Nullable ExecutorProfileSender sender;
  private @Nullable TaskprofSource metrics;

  /** A JVM may run several applications in sequence, each with its own environment. */
  private WeakReference<@Nullable SparkEnv> currentEnv = new WeakReference<>(null);

  private int applicationCount;

  private SparkBootstrap(AgentContext context) {
    this.context = context;
    context.addListener(stages);
    writerPoller =
        context.getInstrumentation() == null ? new WriterThreadPoller(context.getAttempts()) : null;
    if (writerPoller != null) {
      writerPoller.start();
    }
  }

  static synchronized SparkBootstrap getInstance(AgentContext context) {
    if (instance == null) {
      instance = new SparkBootstrap(context);
    }
    return instance;
  }

  synchronized void startDriver(SparkContext spark) throws ReflectiveOperationException {
    if (startApplication(spark.env(), spark.conf(), spark.isLocal())) {
      SparkProperties.recordDriver(context, spark);
      DriverListener.start(context, spark, stages, getMetrics());
    }
  }

  synchronized void startExecutor(SparkEnv env) throws ReflectiveOperationException {
    if (startApplication(env, env.conf(), /* isLocal= */ false)) {
      SparkProperties.recordExecutor(context, env);
      getMetrics().register(env);
      ProfileUploader archiveUploader =
          context.getOptions().has(AgentOption.COPY)
              ? ArchiveUploader.start(context, SparkHadoopUtil.get().newConfiguration(env.conf()))
              : null;
      sender = ExecutorProfileSender.connect(context, env, getAttemptReporter(), archiveUploader);
      if (sender == null) {
        getAttemptReporter().enableIdleFlush();
      }
    }
  }

  synchronized void stopExecutor() {
    if (sender != null) {
      sender.finish();
    } else if (attemptReporter != null) {
      // The JVM may be killed before its shutdown hooks run.
      context.requestFlush();
    }
  }

  SparkAttemptReporter getAttemptReporter() {
    return Objects.requireNonNull(attemptReporter);
  }

  /** Returns false if the application of {@code env} has already been started. */
  private boolean startApplication(SparkEnv env, SparkConf conf, boolean isLocal) {
    if (env.equals(currentEnv.get())) {
      return false;
    }
    currentEnv = new WeakReference<>(env);
    applicationCount++;
    context.addOptions(SparkOptions.toOptionText(conf, context.getOptions()));
    // Each application numbers its tasks and stages from 0, and local ones share one profile.
    String idPrefix =
        isLocal && applicationCount > 1
            ? applicationCount + ":"
            : YarnAttempt.getIdPrefix(conf, System.getenv("CONTAINER_ID"));
    attemptReporter = new SparkAttemptReporter(context, idPrefix, stages, writerPoller);
    stages.startApplication(idPrefix);
    return true;
  }

  private TaskprofSource getMetrics() {
    if (metrics == null) {
      metrics = new TaskprofSource();
      context.addListener(metrics);
    }
    return metrics;
  }
}
