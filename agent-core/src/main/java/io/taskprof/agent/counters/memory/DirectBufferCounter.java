package io.taskprof.agent.counters.memory;

import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.agent.support.AgentLog;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds the JDK's count of the bytes that {@code -XX:MaxDirectMemorySize} limits. {@code
 * BufferPoolMXBean} has the same value, but its lookup initialises the network library.
 */
final class DirectBufferCounter {
  private DirectBufferCounter() {}

  /** Returns null if the counter is inaccessible. */
  static @Nullable AtomicLong find(@Nullable Instrumentation instrumentation) {
    try {
      if (JdkInternals.canAccess(instrumentation)) {
        for (Field field : Class.forName("java.nio.Bits").getDeclaredFields()) {
          String name = field.getName();
          if (field.getType() == AtomicLong.class
              && (name.equals("totalCapacity") || name.equals("TOTAL_CAPACITY"))) {
            return (AtomicLong) JdkInternals.makeAccessible(field, instrumentation).get(null);
          }
        }
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      AgentLog.logError("finding the direct buffer counter", e);
    }
    return null;
  }
}
