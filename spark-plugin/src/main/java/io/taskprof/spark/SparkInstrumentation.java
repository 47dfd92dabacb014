package io.taskprof.spark;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.EngineInstrumentation;
import io.taskprof.agent.spi.HelperThreadHook;
import io.taskprof.agent.spi.MethodHook;
import io.taskprof.profile.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.jspecify.annotations.Nullable;

/** The hooks into Spark. {@link TaskprofPlugin} makes the same calls without hooks. */
public final class SparkInstrumentation implements EngineInstrumentation {
  private static final String SPARK = "org.apache.spark.";

  /**
   * The threads that write a task's input to a child process, and so run all the operators upstream
   * of it. Each Spark release has some of these classes.
   */
  static final List<String> WRITER_THREAD_CLASSES =
      Collections.unmodifiableList(
          Arrays.asList(
              // Scala 2.12 and later
              SPARK + "rdd.PipedRDD$$anon$2",
              // Scala 2.11
              SPARK + "rdd.PipedRDD$$anon$3",
              SPARK + "api.python.BasePythonRunner$WriterThread",
              SPARK + "api.r.BaseRRunner$WriterThread",
              SPARK + "api.r.RRunner$$anon$2",
              SPARK + "sql.execution.BaseScriptTransformationWriterThread",
              SPARK + "sql.hive.execution.ScriptTransformationWriterThread"));

  private @Nullable AgentContext context;

  @Override
  public List<MethodHook> createHooks(AgentContext context) {
    this.context = context;
    // Applied here so that an excluded executor never starts JFR.
    SparkOptions.applyFraction(context);
    List<MethodHook> hooks = new ArrayList<>();
    Collections.addAll(
        hooks,
        new DriverStartHook(),
        new ExecutorStartHook(),
        new ExecutorStopHook(),
        new RunTaskHook("scheduler.ResultTask"),
        new RunTaskHook("scheduler.ShuffleMapTask"),
        new StatusUpdateHook("executor.CoarseGrainedExecutorBackend"),
        new StatusUpdateHook("scheduler.local.LocalSchedulerBackend"));
    for (String className : WRITER_THREAD_CLASSES) {
      hooks.add(new HelperThreadHook(context, className, "run"));
    }
    return hooks;
  }

  /** Call only from a hook, because this loads Spark's classes. */
  private SparkBootstrap getBootstrap() {
    return SparkBootstrap.getInstance(Objects.requireNonNull(context));
  }

  /** Runs before any executor is requested. */
  private final class DriverStartHook extends MethodHook {
    DriverStartHook() {
      super(SPARK + "scheduler.TaskSchedulerImpl", "initialize");
    }

    @Override
    public void onEnter(Object self, @Nullable Object[] arguments) throws Exception {
      getBootstrap().startDriver(((TaskSchedulerImpl) self).sc());
    }
  }

  private final class ExecutorStartHook extends MethodHook {
    ExecutorStartHook() {
      super(SPARK + "SparkEnv$", "createExecutorEnv");
    }

    @Override
    public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown)
        throws Exception {
      if (result != null) {
        getBootstrap().startExecutor((SparkEnv) result);
      }
    }
  }

  private final class ExecutorStopHook extends MethodHook {
    ExecutorStopHook() {
      super(SPARK + "executor.Executor", "stop");
    }

    @Override
    public void onEnter(Object self, @Nullable Object[] arguments) {
      getBootstrap().stopExecutor();
    }
  }

  private final class RunTaskHook extends MethodHook {
    RunTaskHook(String taskClass) {
      super(SPARK + taskClass, "runTask");
    }

    @Override
    public void onEnter(Object self, @Nullable Object[] arguments) {
      getBootstrap().getAttemptReporter().begin((TaskContext) Objects.requireNonNull(arguments[0]));
    }

    @Override
    public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown) {
      if (thrown != null) {
        getBootstrap().getAttemptReporter().recordThrown(thrown);
      }
    }
  }

  /** Uses the state that Spark reports, which also covers the serialization of the result. */
  private final class StatusUpdateHook extends MethodHook {
    StatusUpdateHook(String backendClass) {
      super(SPARK + backendClass, "statusUpdate");
    }

    @Override
    public void onEnter(Object self, @Nullable Object[] arguments) {
      switch (String.valueOf(arguments[1])) {
        case "FINISHED":
          getBootstrap().getAttemptReporter().end(Outcome.SUCCEEDED);
          break;
        case "FAILED":
          getBootstrap().getAttemptReporter().end(Outcome.FAILED);
          break;
        case "KILLED":
          getBootstrap().getAttemptReporter().end(Outcome.KILLED);
          break;
        default:
          break;
      }
    }
  }
}
