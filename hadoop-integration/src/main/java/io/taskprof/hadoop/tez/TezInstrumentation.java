package io.taskprof.hadoop.tez;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.EngineInstrumentation;
import io.taskprof.agent.spi.HelperThreadHook;
import io.taskprof.agent.spi.MethodHook;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The hooks into Tez. */
public final class TezInstrumentation implements EngineInstrumentation {
  private static final String TASK = "org.apache.tez.runtime.LogicalIOProcessorRuntimeTask";
  private static final String LIBRARY = "org.apache.tez.runtime.library.common.";

  /** Pairs of a class and the method that its helper threads run. */
  private static final String[][] HELPER_THREAD_METHODS = {
    {TASK + "$InitializeInputCallable", "callInternal"},
    {TASK + "$InitializeOutputCallable", "callInternal"},
    {TASK + "$StartInputCallable", "callInternal"},
    {LIBRARY + "shuffle.Fetcher", "callInternal"},
    {LIBRARY + "shuffle.orderedgrouped.FetcherOrderedGrouped", "callInternal"},
    {LIBRARY + "shuffle.orderedgrouped.Shuffle$RunShuffleCallable", "callInternal"},
    {LIBRARY + "shuffle.orderedgrouped.MergeThread", "run"},
    {LIBRARY + "sort.impl.PipelinedSorter$SortTask", "callInternal"},
    {LIBRARY + "sort.impl.dflt.DefaultSorter$SpillThread", "run"},
    {LIBRARY + "writers.UnorderedPartitionedKVWriter$SpillCallable", "callInternal"}
  };

  private @Nullable TezAttemptReporter reporter;

  @Override
  public List<MethodHook> createHooks(AgentContext context) {
    List<MethodHook> hooks = new ArrayList<>();
    hooks.add(
        new MethodHook("org.apache.tez.runtime.task.TaskRunner2Callable", "callInternal") {
          @Override
          public void onEnter(Object self, @Nullable Object[] arguments) throws Exception {
            getReporter(context).begin(self);
          }

          @Override
          public void onExit(Object self, @Nullable Object result, @Nullable Throwable thrown)
              throws Exception {
            getReporter(context).end(self, result, thrown);
          }
        });
    for (String phase : new String[] {"initialize", "run", "close"}) {
      hooks.add(
          new MethodHook(TASK, phase) {
            @Override
            public void onEnter(Object self, @Nullable Object[] arguments) {
              context.getAttempts().enterPhase(phase);
            }
          });
    }
    for (String[] helper : HELPER_THREAD_METHODS) {
      hooks.add(new HelperThreadHook(context, helper[0], helper[1]));
    }
    return hooks;
  }

  /** Created on first use, since loading it loads Tez's classes. */
  private synchronized TezAttemptReporter getReporter(AgentContext context) {
    if (reporter == null) {
      reporter = new TezAttemptReporter(context);
      context.addListener(reporter);
    }
    return reporter;
  }
}
