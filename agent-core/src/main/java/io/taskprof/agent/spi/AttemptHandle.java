package io.taskprof.agent.spi;

import io.taskprof.profile.Outcome;
import org.jspecify.annotations.Nullable;

/** A task attempt that an engine has begun. Thread-safe. */
public interface AttemptHandle {
  void setMetricsSource(TaskMetricsSource source);

  /** Keeps this attempt's counters, but discards its stacks. */
  void disableStacks();

  /** Ends the current phase and starts the phase {@code name}, unless that is the current one. */
  void enterPhase(String name);

  /**
   * Records what the attempt's code threw. The engine never reports an {@link OutOfMemoryError} as
   * a failure if the JVM's shutdown begins first.
   */
  void recordThrown(Throwable thrown);

  /**
   * Ends the attempt. Later calls are ignored.
   *
   * @param failure its class and stack trace are recorded, never its message
   */
  void end(Outcome outcome, @Nullable Throwable failure);
}
