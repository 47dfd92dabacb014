package io.taskprof.agent.spi;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Profile;

/**
 * Extends the recording. All methods run on the recorder thread, which logs what they throw. They
 * must return promptly: run anything that may block on a {@link ProfilerThread}.
 */
public interface RecorderListener {
  /** Why the recorder flushes. */
  enum FlushReason {
    /** Every 4 s in the JVM's first minute, then every 27 s. */
    PERIODIC,
    /** An extension requested it, typically because the JVM may be killed from now on. */
    REQUESTED,
    /** The JVM is shutting down. After a signal it may have only 250 ms left. */
    EXIT
  }

  /** Called at startup, about once a second, and before each flush. */
  default void onSnapshot(FlushContext recording, CounterSnapshot snapshot) throws Exception {}

  /** Called after the latest stacks are recorded and before {@code profile.out} is written. */
  default void onFlush(FlushContext recording, FlushReason reason) throws Exception {}

  /** Returns true if this listener has handled {@code text}, the content of {@code profile.out}. */
  default boolean writeText(String text, ProfileFiles files) throws Exception {
    return false;
  }

  /** Called with the complete {@code profile} so far, after the files are written. */
  default void afterFlush(Profile profile, FlushReason reason) throws Exception {}
}
