package io.taskprof.cli.jfr;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A group of events that measures all of a quantity, so that two sources must not be summed. */
enum EventSource {
  ASYNC_CPU_SAMPLES,
  JDK_CPU_TIME_SAMPLES,
  /** Includes the time in the run queue. */
  WALL_RUNNABLE_SAMPLES,
  /** Includes the time in the run queue, and misses native code. */
  JDK_EXECUTION_SAMPLES,
  WALL_SLEEPING_SAMPLES,
  /** Only waits that exceeded a threshold and ended. */
  WAIT_EVENTS,
  /** {@link #WALL_SLEEPING_SAMPLES} leaves these waits out. */
  ASYNC_LOCK_EVENTS,
  TLAB_EVENTS,
  ALLOCATION_SAMPLES,
  /** The metrics for which {@code StackMetric.isJvmOverhead} holds. */
  JVM_OVERHEAD;

  private static final List<EventSource> CPU_SOURCES =
      Arrays.asList(
          ASYNC_CPU_SAMPLES, JDK_CPU_TIME_SAMPLES, WALL_RUNNABLE_SAMPLES, JDK_EXECUTION_SAMPLES);

  boolean isCpu() {
    return CPU_SOURCES.contains(this);
  }

  /** The sources that replace this one for the time in which they were recorded. */
  List<EventSource> getPreferredSources() {
    switch (this) {
      case WAIT_EVENTS:
        return Collections.singletonList(WALL_SLEEPING_SAMPLES);
      case ALLOCATION_SAMPLES:
        return Collections.singletonList(TLAB_EVENTS);
      default:
        return CPU_SOURCES.subList(0, Math.max(0, CPU_SOURCES.indexOf(this)));
    }
  }
}
