package io.taskprof.agent.jvm;

import io.taskprof.agent.support.ProfilerThread;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The CPU clocks and allocation counters of Java threads. No method needs a safepoint, and each
 * returns -1 if its value is unavailable.
 */
public final class ThreadClocks {
  /** False in a runtime trimmed of {@code java.management}. */
  public static final boolean AVAILABLE =
      JdkInternals.hasClass("java.lang.management.ThreadMXBean");

  private static final boolean COUNTS_ALLOCATION =
      JdkInternals.hasClass("com.sun.management.ThreadMXBean");
  private static final @Nullable ThreadMXBean BEAN =
      AVAILABLE ? ManagementFactory.getThreadMXBean() : null;

  private ThreadClocks() {}

  public static long getCpuNanos(long javaId) {
    return BEAN == null ? -1 : BEAN.getThreadCpuTime(javaId);
  }

  /** Like {@link #getCpuNanos} for the current thread, without the lookup by id. */
  public static long getCurrentThreadCpuNanos() {
    return BEAN == null ? -1 : BEAN.getCurrentThreadCpuTime();
  }

  public static long getUserNanos(long javaId) {
    return BEAN == null ? -1 : BEAN.getThreadUserTime(javaId);
  }

  public static long getAllocatedBytes(long javaId) {
    return COUNTS_ALLOCATION && BEAN instanceof com.sun.management.ThreadMXBean
        ? ((com.sun.management.ThreadMXBean) BEAN).getThreadAllocatedBytes(javaId)
        : -1;
  }

  public static int getLiveThreadCount() {
    return BEAN == null ? -1 : BEAN.getThreadCount();
  }

  public static Thread[] getLiveThreads() {
    ThreadGroup root = ProfilerThread.getRootGroup();
    Thread[] threads = new Thread[root.activeCount() + 16];
    return Arrays.copyOf(threads, root.enumerate(threads));
  }
}
