package io.taskprof.agent.jvm;

import io.taskprof.profile.Gauge;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Heap and metaspace usage and garbage collection times, from the JVM's MXBeans. */
public final class HeapMetrics {
  private static final List<GarbageCollectorMXBean> PAUSING_COLLECTORS = new ArrayList<>();
  private static final List<MemoryPoolMXBean> NON_EDEN_POOLS = new ArrayList<>();
  private static final List<MemoryPoolMXBean> METASPACE_POOLS = new ArrayList<>();

  static {
    if (ThreadClocks.AVAILABLE) {
      for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
        // ZGC and Shenandoah have separate beans for concurrent work ("Cycles") and for "Pauses".
        if (!collector.getName().endsWith("Cycles")) {
          PAUSING_COLLECTORS.add(collector);
        }
      }
      for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
        if (pool.getType() == MemoryType.HEAP && !pool.getName().contains("Eden")) {
          NON_EDEN_POOLS.add(pool);
        } else if (pool.getName().equals("Metaspace")) {
          METASPACE_POOLS.add(pool);
        }
      }
    }
  }

  private HeapMetrics() {}

  public static String getCollectorNames() {
    StringBuilder names = new StringBuilder();
    for (GarbageCollectorMXBean collector : PAUSING_COLLECTORS) {
      names.append(names.length() == 0 ? "" : ",").append(collector.getName());
    }
    return names.toString();
  }

  /** Returns the total time of all GC pauses, with a resolution of 1 ms. */
  public static long getGcPauseNanos() {
    long millis = 0;
    for (GarbageCollectorMXBean collector : PAUSING_COLLECTORS) {
      millis += Math.max(0, collector.getCollectionTime());
    }
    return millis * 1_000_000;
  }

  public static void readGauges(Map<Gauge, Long> gauges) {
    Runtime runtime = Runtime.getRuntime();
    long committed = runtime.totalMemory();
    gauges.put(Gauge.HEAP_COMMITTED_BYTES, committed);
    gauges.put(Gauge.HEAP_USED_BYTES, Math.max(0, committed - runtime.freeMemory()));
    for (MemoryPoolMXBean pool : METASPACE_POOLS) {
      gauges.put(Gauge.METASPACE_BYTES, pool.getUsage().getCommitted());
    }
    for (GarbageCollectorMXBean collector : PAUSING_COLLECTORS) {
      if (collector.getCollectionCount() > 0) {
        gauges.put(Gauge.HEAP_LIVE_BYTES, getSurvivingBytes());
        return;
      }
    }
  }

  /** Returns the committed heap with the empty survivor space, which {@link Runtime} omits. */
  public static long getMappedHeapBytes() {
    long bytes = Runtime.getRuntime().totalMemory();
    for (MemoryPoolMXBean pool : NON_EDEN_POOLS) {
      if (pool.getName().contains("Survivor") && !pool.getName().startsWith("G1")) {
        bytes += pool.getUsage().getCommitted();
      }
    }
    return bytes;
  }

  /** Returns the maximum heap size less the bytes that survived the last collection. */
  public static long getFreeHeapBytes() {
    return Runtime.getRuntime().maxMemory() - getSurvivingBytes();
  }

  /** Returns {@code -XX:MaxMetaspaceSize}, or -1 if there is no limit. */
  public static long getMaxMetaspaceBytes() {
    return METASPACE_POOLS.isEmpty() ? -1 : METASPACE_POOLS.get(0).getUsage().getMax();
  }

  /** The remainder of {@code -XX:MaxMetaspaceSize}; {@code Long.MAX_VALUE} if there is no limit. */
  public static long getFreeMetaspaceBytes() {
    for (MemoryPoolMXBean pool : METASPACE_POOLS) {
      MemoryUsage usage = pool.getUsage();
      if (usage.getMax() >= 0) {
        return usage.getMax() - usage.getCommitted();
      }
    }
    return Long.MAX_VALUE;
  }

  private static long getSurvivingBytes() {
    long bytes = 0;
    for (MemoryPoolMXBean pool : NON_EDEN_POOLS) {
      // The other pools change only in collections, so their current usage is exact. Their
      // collection usage is not: it stays 0 until the old generation is first collected.
      String name = pool.getName();
      boolean isAllocationPool =
          !(name.contains("Old") || name.contains("Tenured") || name.contains("Survivor"));
      MemoryUsage usage = isAllocationPool ? pool.getCollectionUsage() : pool.getUsage();
      bytes += usage == null ? 0 : usage.getUsed();
    }
    return bytes;
  }
}
