package io.taskprof.it.launch;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Awaitility, configured for tests that run concurrently and poll other processes. */
public final class Polling {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(3);
  private static final long INTERVAL_STEP_MILLIS = 10;
  private static final long MAX_INTERVAL_MILLIS = 200;

  private Polling() {}

  /** Polls until {@code condition} is true, for at most three minutes. */
  public static void waitUntil(String description, Callable<Boolean> condition) {
    waitUntil(description, DEFAULT_TIMEOUT, condition);
  }

  static void waitUntil(String description, Duration timeout, Callable<Boolean> condition) {
    Awaitility.await(description)
        .atMost(timeout)
        .pollDelay(Duration.ZERO)
        .pollInterval((pollCount, _) ->
            Duration.ofMillis(Math.min(INTERVAL_STEP_MILLIS * pollCount, MAX_INTERVAL_MILLIS)))
        .pollInSameThread()
        // Otherwise it replaces the JVM's default handler, which concurrent tests share.
        .dontCatchUncaughtExceptions()
        .until(condition);
  }
}
