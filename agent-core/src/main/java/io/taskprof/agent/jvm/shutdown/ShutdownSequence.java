package io.taskprof.agent.jvm.shutdown;

import org.jspecify.annotations.Nullable;

/** Runs one shutdown hook, JFR's, after the final flush instead of concurrently with it. */
public final class ShutdownSequence {
  /** The hook's timeout after a flush that has used the entire shutdown timeout. */
  private static final long MIN_HOOK_TIMEOUT_MILLIS = 500;

  private static volatile @Nullable Thread lastHook;
  private static volatile boolean exiting;
  private static volatile long exitStartNanos;

  private ShutdownSequence() {}

  public static void setLastHook(Thread hook) {
    lastHook = hook;
  }

  public static boolean hasLastHook() {
    return lastHook != null;
  }

  /** Returns the hook to the JVM, which then waits for it without a timeout. */
  public static synchronized void restoreLastHook() {
    Thread hook = lastHook;
    try {
      if (hook != null && !exiting) {
        Runtime.getRuntime().addShutdownHook(hook);
        lastHook = null;
      }
    } catch (IllegalStateException shutdownInProgress) {
      // The hook stays in lastHook, so finishExit runs it.
    }
  }

  public static boolean isExiting() {
    return exiting;
  }

  public static void beginExit() {
    exitStartNanos = System.nanoTime();
    exiting = true;
  }

  /** Runs the hook, and waits for it until {@code timeoutMillis} after {@link #beginExit}. */
  public static void finishExit(long timeoutMillis) throws InterruptedException {
    Thread hook = getLastHook();
    if (hook != null) {
      hook.start();
      long elapsedMillis = (System.nanoTime() - exitStartNanos) / 1_000_000;
      hook.join(Math.max(MIN_HOOK_TIMEOUT_MILLIS, timeoutMillis - elapsedMillis));
    }
  }

  /** Waits for a {@link #restoreLastHook} in progress. */
  private static synchronized @Nullable Thread getLastHook() {
    return lastHook;
  }
}
