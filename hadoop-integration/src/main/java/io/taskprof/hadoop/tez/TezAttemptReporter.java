package io.taskprof.hadoop.tez;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.AttemptHandle;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.upload.ArchiveUploader;
import io.taskprof.agent.upload.ProfileUploader;
import io.taskprof.hadoop.adapter.FieldAccess;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Outcome;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.tez.runtime.LogicalIOProcessorRuntimeTask;
import org.apache.tez.runtime.RuntimeTask;
import org.apache.tez.runtime.api.impl.TaskSpec;
import org.apache.tez.runtime.task.TaskRunner2Callable;
import org.jspecify.annotations.Nullable;

/**
 * Reports a container's Tez attempts. They may be many and short, so only a failed one waits for a
 * flush. Otherwise the flush runs once the container is idle, which is when Tez may kill it.
 */
final class TezAttemptReporter implements RecorderListener {
  private final AgentContext context;
  private final TezVertexProperties vertices;
  private final AtomicBoolean hasUnflushedAttempts = new AtomicBoolean();

  TezAttemptReporter(AgentContext context) {
    this.context = context;
    this.vertices = new TezVertexProperties(context);
  }

  void begin(Object runner) throws ReflectiveOperationException {
    LogicalIOProcessorRuntimeTask task = getTask(runner);
    TaskSpec spec = (TaskSpec) FieldAccess.readField(RuntimeTask.class, "taskSpec", task);
    String stage = vertices.recordStage(spec, task.getTaskConf());
    context
        .getAttempts()
        .begin(spec.getTaskAttemptID().toString(), stage)
        .setMetricsSource(() -> TezTaskMetrics.fromCounters(task.getCounters()));
    ArchiveUploader.start(context, task.getTaskConf());
  }

  void end(Object runner, @Nullable Object result, @Nullable Throwable thrown)
      throws ReflectiveOperationException {
    AttemptHandle attempt = context.getAttempts().getCurrentAttempt();
    if (attempt == null) {
      return;
    }
    Throwable error =
        result == null
            ? thrown
            : (Throwable) FieldAccess.readField(result.getClass(), "error", result);
    boolean stopped =
        ((AtomicBoolean) FieldAccess.readField(TaskRunner2Callable.class, "stopRequested", runner))
            .get();
    if (getTask(runner).wasErrorReported() || (error != null && !stopped)) {
      attempt.end(Outcome.FAILED, error);
      // Tez kills the container as soon as it is notified of the failure.
      context.flush(ProfileUploader.TIMEOUT_MILLIS);
    } else {
      attempt.end(stopped ? Outcome.KILLED : Outcome.SUCCEEDED, null);
      hasUnflushedAttempts.set(true);
    }
  }

  @Override
  public void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
    if (context.getAttempts().getRunningCount() == 0 && hasUnflushedAttempts.getAndSet(false)) {
      context.requestFlush();
    }
  }

  private static LogicalIOProcessorRuntimeTask getTask(Object runner)
      throws ReflectiveOperationException {
    return (LogicalIOProcessorRuntimeTask)
        FieldAccess.readField(TaskRunner2Callable.class, "task", runner);
  }
}
