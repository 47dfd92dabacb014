package io.taskprof.cli.input;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A thread pool whose tasks may submit further tasks. If the queue is full, the caller runs the
 * task, which bounds the input that is buffered in memory.
 */
final class BoundedExecutor implements AutoCloseable {
  private static final int THREAD_COUNT =
      Math.max(1, Math.min(16, Runtime.getRuntime().availableProcessors() - 1));

  private final ExecutorService pool =
      new ThreadPoolExecutor(
          THREAD_COUNT,
          THREAD_COUNT,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(3 * THREAD_COUNT),
          new ThreadPoolExecutor.CallerRunsPolicy());

  /** Has one party for each unfinished task, and one for the caller of {@link #awaitCompletion}. */
  private final Phaser unfinishedTasks = new Phaser(1);

  private final AtomicReference<Throwable> firstFailure = new AtomicReference<>();

  /** Throws the failure of an earlier task, if there is one. */
  void execute(Runnable task) {
    rethrowFailure();
    unfinishedTasks.register();
    pool.execute(() -> {
      try {
        task.run();
        unfinishedTasks.arriveAndDeregister();
      } catch (RuntimeException | Error e) {
        firstFailure.compareAndSet(null, e);
        unfinishedTasks.forceTermination();
      }
    });
  }

  /** Waits until all tasks have completed, or until one has failed, whose failure it throws. */
  void awaitCompletion() {
    unfinishedTasks.arriveAndAwaitAdvance();
    rethrowFailure();
  }

  private void rethrowFailure() {
    Throwable failure = firstFailure.get();
    if (failure instanceof Error) {
      throw (Error) failure;
    } else if (failure != null) {
      throw (RuntimeException) failure;
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
