package io.taskprof.agent.jvm.safepoint;

import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.jvm.JdkInternals;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Reads the time for which safepoints other than garbage collections have stopped the JVM. The
 * requester's wall time would overestimate it: on a busy host most of that is spent in the run
 * queue, while the other threads run.
 */
final class SafepointTimer {
  private final Object runtimeBean;
  private final Method getTotalMillis;

  /** Null before JDK 13, whose total includes the time to reach the safepoint. */
  private final @Nullable Method getSyncMillis;

  private SafepointTimer(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.management.ManagementFactoryHelper");
    runtimeBean =
        JdkInternals.getMethod(factory, "getHotspotRuntimeMBean", instrumentation).invoke(null);
    Class<?> beanType = Class.forName("sun.management.HotspotRuntimeMBean");
    getTotalMillis = JdkInternals.getMethod(beanType, "getTotalSafepointTime", instrumentation);
    getSyncMillis =
        JdkInternals.getJavaVersion() < 13
            ? null
            : JdkInternals.getMethod(beanType, "getSafepointSyncTime", instrumentation);
  }

  /** Returns null if the JVM has no such counters, as with {@code -XX:-UsePerfData}. */
  static @Nullable SafepointTimer create(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    if (!JdkInternals.hasClass("sun.management.HotspotRuntimeMBean")
        || !JdkInternals.canAccess(instrumentation)) {
      return null;
    }
    SafepointTimer timer = new SafepointTimer(instrumentation);
    return timer.readMillis(timer.getTotalMillis) >= 0 ? timer : null;
  }

  /** The resolution is 1 ms, so a difference is correct only on average. */
  long readNanos() {
    long millis = readMillis(getTotalMillis) + readMillis(getSyncMillis);
    return millis * 1_000_000 - HeapMetrics.getGcPauseNanos();
  }

  /**
   * The part of {@link #readNanos} that includes the release of the stopped threads, which on a
   * busy host preempt the VM thread before it reads its clock. 0 before JDK 13, which reads the
   * clock first.
   */
  long readUpperBoundNanos() {
    return getSyncMillis == null
        ? 0
        : readMillis(getTotalMillis) * 1_000_000 - HeapMetrics.getGcPauseNanos();
  }

  private long readMillis(@Nullable Method getter) {
    try {
      return getter == null ? 0 : (Long) getter.invoke(runtimeBean);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot call " + getter, e);
    }
  }
}
