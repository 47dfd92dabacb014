package io.taskprof.agent.spi;

import org.jspecify.annotations.Nullable;

/** Where an engine reports its task attempts. Each call takes microseconds and never blocks. */
public interface AttemptRegistry {
  /**
   * Starts an attempt on the current thread, which becomes its task thread. If that thread already
   * runs an attempt with this {@code id}, as when a hook and the plugin both report it, returns it.
   */
  AttemptHandle begin(String id, String stage);

  /** Returns the running attempt that the current thread runs or was created by, or null. */
  @Nullable AttemptHandle getCurrentAttempt();

  /** Enters {@code phase} in the current thread's attempt, if there is one. */
  default void enterPhase(String phase) {
    AttemptHandle attempt = getCurrentAttempt();
    if (attempt != null) {
      attempt.enterPhase(phase);
    }
  }

  long getRunningCount();

  /**
   * Attributes the current thread, until {@link #endHelping}, to the attempt that created it, or
   * else to the only running attempt. Does nothing on a task thread.
   */
  void beginHelping();

  /** Reads the current helper thread's final counters, as its /proc files vanish when it exits. */
  void endHelping();

  /**
   * Attributes the entire lifetime of {@code helper}, a thread that runs no hook, to an attempt.
   * Its usage between the last {@link #pollHelper} and its exit is not attributed.
   *
   * @return false if no attempt with {@code attemptId} runs, or {@code helper} is already known
   */
  boolean addHelper(Thread helper, String attemptId);

  /** Reads the clocks of {@code helper}, which are unreadable after it exits. Not thread-safe. */
  void pollHelper(Thread helper);
}
