package io.taskprof.hadoop.mapreduce;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.EngineInstrumentation;
import io.taskprof.agent.spi.HelperThreadHook;
import io.taskprof.agent.spi.MethodHook;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hooks into MapReduce. Task JVMs, uber jobs and local jobs all run the same task classes. */
public final class MapReduceInstrumentation implements EngineInstrumentation {
  private static final String MAPRED = "org.apache.hadoop.mapred.";
  private static final String SHUFFLE = "org.apache.hadoop.mapreduce.task.reduce.";
  private static final String APP_MASTER = "org.apache.hadoop.mapreduce.v2.app.MRAppMaster";
  private static final String[] HELPER_THREAD_CLASSES = {
    MAPRED + "MapTask$MapOutputBuffer$SpillThread",
    SHUFFLE + "Fetcher",
    SHUFFLE + "LocalFetcher",
    SHUFFLE + "EventFetcher",
    SHUFFLE + "MergeThread",
    "org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper$MapRunner"
  };

  private @Nullable MapReduceAttemptReporter reporter;
  private volatile @Nullable AppMasterReporter masterReporter;

  @Override
  public List<MethodHook> createHooks(AgentContext context) {
    List<MethodHook> hooks = new ArrayList<>();
    hooks.add(createTaskRunHook(context, "MapTask"));
    hooks.add(createTaskRunHook(context, "ReduceTask"));
    hooks.add(
        new MethodHook(MAPRED + "TaskStatus", "setPhase") {
          @Override
          public void onEnter(Object self, @Nullable Object[] arguments) {
            context.getAttempts().enterPhase(String.valueOf(arguments[0]).toLowerCase(Locale.ROOT));
          }
        });
    // Runs after the commit, and before the application master is notified and may kill the
    // container.
    hooks.add(
        new MethodHook(MAPRED + "Task", "sendLastUpdate") {
          @Override
          public void onEnter(Object self, @Nullable Object[] arguments) {
            getReporter(context).onSuccess();
          }
        });
    for (String helper : HELPER_THREAD_CLASSES) {
      // Hadoop 3.5 moved its threads' bodies from run to work.
      hooks.add(new HelperThreadHook(context, helper, "run"));
      hooks.add(new HelperThreadHook(context, helper, "work"));
    }
    addMasterHooks(context, hooks);
    return hooks;
  }

  private MethodHook createTaskRunHook(AgentContext context, String taskClass) {
    return new MethodHook(MAPRED + taskClass, "run") {
      @Override
      public void onEnter(Object self, @Nullable Object[] arguments) throws Exception {
        getReporter(context).begin(self, Objects.requireNonNull(arguments[0]));
      }

      @Override
      public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown) {
        getReporter(context).onRunExit(thrown);
      }
    };
  }

  private void addMasterHooks(AgentContext context, List<MethodHook> hooks) {
    hooks.add(
        new MethodHook(APP_MASTER, "serviceStart") {
          @Override
          public void onEnter(Object self, @Nullable Object[] arguments) throws Exception {
            AppMasterReporter started = new AppMasterReporter(context, self);
            context.addListener(started);
            masterReporter = started;
          }
        });
    hooks.add(
        new MethodHook("org.apache.hadoop.mapreduce.v2.app.rm.RMCommunicator", "register") {
          @Override
          public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown)
              throws Exception {
            if (thrown == null) {
              JobProperties.recordRegistration(context, self);
            }
          }
        });
    hooks.add(
        new MethodHook(APP_MASTER, "shutDownJob") {
          @Override
          public void onEnter(Object self, @Nullable Object[] arguments) {
            AppMasterReporter started = masterReporter;
            if (started != null) {
              started.endJob();
            }
          }
        });
  }

  /** Created on first use, since loading it loads Hadoop's classes. */
  private synchronized MapReduceAttemptReporter getReporter(AgentContext context) {
    if (reporter == null) {
      reporter = new MapReduceAttemptReporter(context);
    }
    return reporter;
  }
}
