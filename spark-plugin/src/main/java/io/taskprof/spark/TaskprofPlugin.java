package io.taskprof.spark;

import io.taskprof.agent.Agent;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOptions;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.Outcome;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskCommitDenied;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * The entry point for {@code spark.plugins}. It does not need {@code -javaagent}; if both are used,
 * each event that both report counts once.
 */
public final class TaskprofPlugin implements SparkPlugin {
  @Override
  public @Nullable DriverPlugin driverPlugin() {
    SparkPlugin delegate = findPluginOfRunningRecorder();
    return delegate == null ? new TaskprofDriverPlugin() : delegate.driverPlugin();
  }

  @Override
  public @Nullable ExecutorPlugin executorPlugin() {
    SparkPlugin delegate = findPluginOfRunningRecorder();
    return delegate == null ? new TaskprofExecutorPlugin() : delegate.executorPlugin();
  }

  /**
   * If a recorder runs in another class loader, returns a plugin from that loader, and otherwise
   * null. With {@code userClassPathFirst}, Spark loads the jar again, which would start a second
   * recorder.
   */
  private static @Nullable SparkPlugin findPluginOfRunningRecorder() {
    try {
      ThreadGroup root = ProfilerThread.getRootGroup();
      Thread[] threads = new Thread[2 * root.activeCount()];
      for (Thread thread : Arrays.copyOf(threads, root.enumerate(threads, false))) {
        if (thread.getName().equals(ProfilerThread.NAME_PREFIX + ProfilerThread.RECORDER_NAME)
            && !(thread instanceof ProfilerThread)) {
          return Class.forName(
                  TaskprofPlugin.class.getName(), true, thread.getClass().getClassLoader())
              .asSubclass(SparkPlugin.class)
              .getConstructor()
              .newInstance();
        }
      }
    } catch (Throwable e) {
      AgentLog.logError("joining the running recorder", e);
    }
    return null;
  }

  /** Starts the recorder with the options in {@code conf}, unless it already runs. */
  private static SparkBootstrap startRecorder(SparkConf conf) {
    String initialOptions = SparkOptions.toOptionText(conf, AgentOptions.DEFAULTS);
    return SparkBootstrap.getInstance(Agent.getOrStart(initialOptions));
  }

  private static void runAndLogErrors(ProfilerThread.Task callback) {
    try {
      callback.run();
    } catch (Throwable e) {
      AgentLog.logError("handling a Spark plugin call", e);
    }
  }

  private static final class TaskprofDriverPlugin implements DriverPlugin {
    @Override
    public Map<String, String> init(SparkContext spark, PluginContext context) {
      runAndLogErrors(() -> startRecorder(spark.conf()).startDriver(spark));
      return Collections.emptyMap();
    }
  }

  private static final class TaskprofExecutorPlugin implements ExecutorPlugin {
    private volatile @Nullable SparkBootstrap bootstrap;

    @Override
    public void init(PluginContext context, Map<String, String> extraConf) {
      runAndLogErrors(() -> {
        SparkEnv env = SparkEnv.get();
        bootstrap = startRecorder(env.conf());
        getBootstrap().startExecutor(env);
      });
    }

    @Override
    public void onTaskStart() {
      runAndLogErrors(() -> getBootstrap().getAttemptReporter().begin(TaskContext.get()));
    }

    @Override
    public void onTaskSucceeded() {
      runAndLogErrors(() -> getBootstrap().getAttemptReporter().end(Outcome.SUCCEEDED));
    }

    @Override
    public void onTaskFailed(TaskFailedReason reason) {
      runAndLogErrors(() -> reportFailure(getBootstrap().getAttemptReporter(), reason));
    }

    @Override
    public void shutdown() {
      runAndLogErrors(() -> getBootstrap().stopExecutor());
    }

    private SparkBootstrap getBootstrap() {
      return Objects.requireNonNull(bootstrap);
    }

    private static void reportFailure(SparkAttemptReporter tasks, TaskFailedReason reason) {
      if (reason instanceof ExceptionFailure) {
        scala.Option<Throwable> exception = ((ExceptionFailure) reason).exception();
        if (exception.isDefined()) {
          tasks.recordThrown(exception.get());
        }
      }
      boolean killed = reason instanceof TaskKilled || reason instanceof TaskCommitDenied;
      tasks.end(killed ? Outcome.KILLED : Outcome.FAILED);
    }
  }
}
