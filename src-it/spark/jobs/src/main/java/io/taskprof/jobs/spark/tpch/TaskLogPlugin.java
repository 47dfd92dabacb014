package io.taskprof.jobs.spark.tpch;

import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * Prints {@code task STAGE_ID QUERY JAVA_THREAD_ID START_MILLIS END_MILLIS} on the executor's
 * stdout for each task that succeeds. With these lines another profiler's samples can be assigned
 * to stages without any data from taskprof.
 */
public final class TaskLogPlugin implements SparkPlugin, ExecutorPlugin {
  /** The local property that names the running query. */
  static final String QUERY_PROPERTY = "tpch.query";

  /** The current task's line, without END_MILLIS. */
  private static final ThreadLocal<String> LINE_PREFIX = new ThreadLocal<>();

  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return this;
  }

  @Override
  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  public void onTaskStart() {
    TaskContext task = TaskContext.get();
    String query = task.getLocalProperty(QUERY_PROPERTY);
    LINE_PREFIX.set(
        String.join(
            " ",
            "task",
            Integer.toString(task.stageId()),
            query == null ? "schema" : query,
            Long.toString(Thread.currentThread().getId()),
            Long.toString(System.currentTimeMillis())));
  }

  @Override
  public void onTaskSucceeded() {
    System.out.println(LINE_PREFIX.get() + " " + System.currentTimeMillis());
  }
}
