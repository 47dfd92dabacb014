package io.taskprof.agent.counters;

import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.profile.Counters;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads counters from MXBeans, where /proc is unavailable. They omit GC and JIT threads. */
final class MxBeanCounterSource extends ProcessCounterSource {
  private final Map<Long, Thread> threads = new HashMap<>();

  MxBeanCounterSource() {
    super(readPid(), true);
  }

  private static long readPid() {
    // The only source on JDK 8: "pid@host".
    String name = ManagementFactory.getRuntimeMXBean().getName();
    return Long.parseLong(name.substring(0, name.indexOf('@')));
  }

  @Override
  public long[] listThreadIds() {
    threads.clear();
    Thread[] live = ThreadClocks.getLiveThreads();
    long[] ids = new long[live.length];
    for (int i = 0; i < live.length; i++) {
      // DestroyJavaVM is the main thread under a new id, with the same CPU clock.
      ids[i] = live[i].getId();
      if (!live[i].getName().equals("DestroyJavaVM")) {
        threads.put(ids[i], live[i]);
      }
    }
    return ids;
  }

  @Override
  public boolean hasExited(long threadId) {
    return readCpuNanos(threadId) < 0;
  }

  @Override
  public long readCpuNanos(long threadId) {
    return ThreadClocks.getCpuNanos(threadId);
  }

  @Override
  public long getCpuResolutionNanos() {
    return 0;
  }

  @Override
  public @Nullable ThreadCounters readThread(long threadId) {
    Thread thread = threads.get(threadId);
    long userNanos = ThreadClocks.getUserNanos(threadId);
    long cpuNanos = readCpuNanos(threadId);
    if (thread == null || cpuNanos < 0) {
      return null;
    }
    userNanos = userNanos < 0 ? cpuNanos : Math.min(userNanos, cpuNanos);
    return new ThreadCounters(thread.getName(), Counters.ofCpu(userNanos, cpuNanos - userNanos));
  }

  @Override
  public Counters readProcessCounters() {
    OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
    return system instanceof com.sun.management.OperatingSystemMXBean
        ? Counters.ofCpu(((com.sun.management.OperatingSystemMXBean) system).getProcessCpuTime(), 0)
        : Counters.NONE;
  }
}
