package io.taskprof.agent.support;

import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Base class of the profiler's daemon threads. They are outside the task's thread group, their CPU
 * time is reported as the profiler's, and their exceptions are logged.
 */
public abstract class ProfilerThread extends Thread {
  public static final String NAME_PREFIX = "taskprof-";

  /** The name of the recorder thread, after {@link #NAME_PREFIX}. */
  public static final String RECORDER_NAME = "recorder";

  private static volatile @Nullable Runnable startupAction;

  /** The body of a thread. */
  public interface Task {
    void run() throws Exception;
  }

  private final CountDownLatch terminated = new CountDownLatch(1);

  protected ProfilerThread(String name) {
    super(getRootGroup(), NAME_PREFIX + name);
    setDaemon(true);
  }

  /** Sets an action that each profiler thread runs before {@link #runTask}. */
  public static void setStartupAction(Runnable action) {
    startupAction = action;
  }

  /** Starts a profiler thread that runs {@code task}. */
  public static ProfilerThread startTask(String name, Task task) {
    ProfilerThread thread =
        new ProfilerThread(name) {
          @Override
          protected void runTask() throws Exception {
            task.run();
          }
        };
    thread.start();
    return thread;
  }

  protected abstract void runTask() throws Exception;

  /** Waits as {@link #await} does, and returns whether {@link #runTask} has returned or thrown. */
  public final boolean awaitTermination(long timeoutMillis) {
    return await(terminated, timeoutMillis);
  }

  @Override
  public final void run() {
    try {
      Runnable action = startupAction;
      if (action != null) {
        action.run();
      }
      runTask();
    } catch (Throwable e) {
      // Hadoop's and Spark's uncaught exception handlers would end the JVM.
      AgentLog.logError("running " + getName(), e);
    } finally {
      terminated.countDown();
    }
  }

  /** Does nothing. Some tasks interrupt all threads, which would close the profiler's files. */
  @Override
  public final void interrupt() {}

  /**
   * Waits up to {@code timeoutMillis} for {@code latch}, and returns whether it opened. An
   * interrupt during the wait ends it. An earlier one does not, since tasks often end with the flag
   * set. The flag is preserved in both cases.
   */
  public static boolean await(CountDownLatch latch, long timeoutMillis) {
    boolean interrupted = Thread.interrupted();
    try {
      return latch.await(timeoutMillis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static ThreadGroup getRootGroup() {
    ThreadGroup group = Objects.requireNonNull(Thread.currentThread().getThreadGroup());
    for (ThreadGroup parent = group; parent != null; parent = parent.getParent()) {
      group = parent;
    }
    return group;
  }
}
