package io.taskprof.hadoop.fs;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Retries a file system operation whose failure no later operation would repair. */
public final class Retry {
  /** An operation that is safe to repeat. */
  public interface Operation {
    void run() throws IOException;
  }

  private static final int MAX_TRIES = 3;

  /** Short, because the end of an attempt or of a job may be waiting. */
  private static final long DELAY_MILLIS = 100;

  private Retry() {}

  /** Runs {@code operation} until it succeeds, or throws its third exception. */
  public static void run(Operation operation) throws IOException {
    for (int tryCount = 1; ; tryCount++) {
      try {
        operation.run();
        return;
      } catch (IOException e) {
        if (tryCount == MAX_TRIES) {
          throw e;
        }
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(DELAY_MILLIS));
    }
  }
}
