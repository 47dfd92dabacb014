package io.taskprof.agent.jfr;

import static io.taskprof.agent.jvm.JdkInternals.invokeMethod;

import io.taskprof.agent.jfr.parser.JvmEventReader;
import io.taskprof.agent.jvm.JdkInternals;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Enables {@code jdk.Deoptimization} for short windows. JFR cannot throttle that event, and a storm
 * emits it every few microseconds. The event is switched in the JVM directly, because a change of a
 * recording's settings takes longer than a window.
 */
final class DeoptimizationProbe {
  /** The process's CPU time that a window covers. It bounds a window to about 1,000 events. */
  private static final double WINDOW_CPU_NANOS = 2e6;

  /** Bounds the wall time of a window. */
  private static final double MIN_BUSY_CORES = 0.25;

  private static final long INITIAL_PERIOD_NANOS = 200_000_000;
  private static final long PERIOD_NANOS = 1_000_000_000;

  /** Null from JDK 22, whose methods are static. */
  private final @Nullable Object jvm;

  private final Method setEnabled;
  private final long eventTypeId;
  private long lastEndNanos = System.nanoTime();

  // Since the last call of drainScale. Guarded by this.
  private long elapsedNanos;
  private long enabledNanos;

  private DeoptimizationProbe(long eventTypeId, @Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    this.eventTypeId = eventTypeId;
    Class<?> jvmType = Class.forName("jdk.jfr.internal.JVM");
    setEnabled =
        JdkInternals.getMethod(jvmType, "setEnabled", instrumentation, long.class, boolean.class);
    jvm =
        Modifier.isStatic(setEnabled.getModifiers())
            ? null
            : invokeMethod(jvmType.getName(), "getJVM", instrumentation, null);
    invokeMethod(
        jvmType.getName(), "setStackTraceEnabled", instrumentation, jvm, eventTypeId, false);
  }

  /** Returns null if this JDK lacks the event. Call while no other recording exists. */
  static @Nullable DeoptimizationProbe create(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    for (EventType type : FlightRecorder.getFlightRecorder().getEventTypes()) {
      if (type.getName().equals(JvmEventReader.DEOPTIMIZATION)) {
        return new DeoptimizationProbe(type.getId(), instrumentation);
      }
    }
    return null;
  }

  boolean isDue(boolean isInitialRate) {
    return System.nanoTime() - lastEndNanos
        >= (isInitialRate ? INITIAL_PERIOD_NANOS : PERIOD_NANOS);
  }

  /** Blocks for one window. No other recording may exist or start meanwhile. */
  void recordWindow(double busyCoreCount) throws ReflectiveOperationException {
    // Allocated first, so that a full heap cannot leave the event enabled.
    Object[] disable = {eventTypeId, false};
    long startNanos = System.nanoTime();
    try {
      setEnabled.invoke(jvm, eventTypeId, true);
      LockSupport.parkNanos((long) (WINDOW_CPU_NANOS / Math.max(MIN_BUSY_CORES, busyCoreCount)));
    } finally {
      setEnabled.invoke(jvm, disable);
    }
    long endNanos = System.nanoTime();
    synchronized (this) {
      enabledNanos += endNanos - startNanos;
      elapsedNanos += endNanos - lastEndNanos;
    }
    lastEndNanos = endNanos;
  }

  /** Returns the number of events that each one recorded since the last call represents. */
  synchronized double drainScale() {
    double scale = enabledNanos == 0 ? 1 : (double) elapsedNanos / enabledNanos;
    elapsedNanos = 0;
    enabledNanos = 0;
    return scale;
  }
}
