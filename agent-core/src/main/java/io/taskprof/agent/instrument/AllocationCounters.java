package io.taskprof.agent.instrument;

import io.taskprof.profile.CallStack;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the allocations at each source line of the application's classes. Sampling alone is not
 * enough for a regular loop: the samples alias with its period, and can miss one of its lines
 * entirely.
 */
public final class AllocationCounters {
  private static final int ARRAY_HEADER_BYTES = 16;

  /** The index of each site's object counter. For an array, the byte counter follows it. */
  private static final Map<CallStack, Integer> COUNTER_INDEX_BY_SITE = new HashMap<>();

  private AllocationCounters() {}

  /** Instruments the classes that are loaded from now on. Call once. */
  public static void start(Instrumentation instrumentation) throws ReflectiveOperationException {
    BootstrapBridge.define(instrumentation);
    ShadowStackRegistry.getCurrent();
    instrumentation.addTransformer(
        new FilteringTransformer(new IncludeFilter(Collections.<String>emptyList())) {
          @Override
          byte @Nullable [] instrument(byte[] classFile) {
            return AllocationClassVisitor.instrument(classFile);
          }
        });
  }

  public static void releaseTerminatedThreads() {
    ShadowStackRegistry.sampleAll(0);
  }

  /**
   * Returns {@code {objects, bytes}} by site, which is a stack of a source line and a class. The
   * byte count is 0 unless the class is an array.
   */
  public static synchronized Map<CallStack, long[]> read() {
    long[] counters = ShadowStackRegistry.readCounters();
    Map<CallStack, long[]> counts = new HashMap<>();
    for (Map.Entry<CallStack, Integer> site : COUNTER_INDEX_BY_SITE.entrySet()) {
      int counterIndex = site.getValue();
      if (counters[counterIndex] > 0) {
        long bytes = isArray(site.getKey()) ? counters[counterIndex + 1] : 0;
        counts.put(site.getKey(), new long[] {counters[counterIndex], bytes});
      }
    }
    return counts;
  }

  /** Returns the size of an array of {@code arrayClass}, such as {@code int[]}, on a 64-bit JVM. */
  public static long computeArrayBytes(String arrayClass, long length) {
    return computeAlignedBytes(length, getElementShift(arrayClass));
  }

  static synchronized int register(CallStack site) {
    Integer counterIndex = COUNTER_INDEX_BY_SITE.get(site);
    if (counterIndex == null) {
      counterIndex = MethodRegistry.reserveCounters(isArray(site) ? 2 : 1);
      if (counterIndex != MethodRegistry.NONE) {
        COUNTER_INDEX_BY_SITE.put(site, counterIndex);
      }
    }
    return counterIndex;
  }

  /** Returns the {@code key} that instrumented code passes to {@link #countArray}. */
  static int encodeArrayKey(int counterIndex, String arrayClass) {
    return counterIndex << 2 | getElementShift(arrayClass);
  }

  static void countArray(int length, int key) {
    ShadowStackRegistry.addToPair(key >> 2, computeAlignedBytes(length, key & 3));
  }

  private static long computeAlignedBytes(long length, int elementShift) {
    return (ARRAY_HEADER_BYTES + (length << elementShift) + 7) & -8L;
  }

  private static int getElementShift(String arrayClass) {
    switch (arrayClass) {
      case "byte[]":
      case "boolean[]":
        return 0;
      case "char[]":
      case "short[]":
        return 1;
      case "int[]":
      case "float[]":
        return 2;
      case "long[]":
      case "double[]":
        return 3;
      default:
        // References are compressed in heaps below 32 GB.
        return Runtime.getRuntime().maxMemory() < 32L << 30 ? 2 : 3;
    }
  }

  private static boolean isArray(CallStack site) {
    return site.frame.endsWith("[]");
  }
}
