package io.taskprof.agent.jfr.parser;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Interprets JFR's events about GC causes and compilation, for the agent's dumps and for external
 * recordings. Not thread-safe.
 */
public final class JvmEventReader {
  public static final String GARBAGE_COLLECTION = "jdk.GarbageCollection";
  public static final String CODE_CACHE_STATISTICS = "jdk.CodeCacheStatistics";

  /** From JDK 17. */
  public static final String SYSTEM_GC = "jdk.SystemGC";

  /** From JDK 14. */
  public static final String DEOPTIMIZATION = "jdk.Deoptimization";

  /** The typical CPU time of one uncommon trap, for which JFR records no duration. */
  private static final long DEOPTIMIZATION_NANOS = 5_000;

  /** Receives the time that an event cost. */
  public interface OverheadConsumer {
    void accept(JfrRecord event, StackMetric metric, CallStack stack, long nanos);
  }

  private final OverheadConsumer consumer;
  private final int lineCount;
  private final List<JfrRecord> explicitCollections = new ArrayList<>();
  private final TreeMap<Long, JfrRecord> callsByStartTicks = new TreeMap<>();
  private final Map<Long, Long> codeHeapBytesByAddress = new HashMap<>();
  private boolean isCodeCacheFull;

  /**
   * @param lineCount as for {@link JfrStackTraceResolver#getStack}
   */
  public JvmEventReader(OverheadConsumer consumer, int lineCount) {
    this.consumer = consumer;
    this.lineCount = lineCount;
  }

  /** Ignores events of other types. */
  public void addEvent(JfrRecord event) {
    switch (event.getTypeName()) {
      case GARBAGE_COLLECTION:
        String cause = event.getTextPrefix("cause");
        if (cause.equals("System.gc()")) {
          explicitCollections.add(event);
        }
        // From JDK 20, these collections evict compiled code once 90% of the cache is used.
        isCodeCacheFull |= cause.equals("CodeCache GC Aggressive");
        break;
      case SYSTEM_GC:
        callsByStartTicks.put(event.getLong("startTime"), event);
        break;
      case CODE_CACHE_STATISTICS:
        long address = event.getLong("startAddress");
        codeHeapBytesByAddress.put(address, event.getLong("reservedTopAddress") - address);
        isCodeCacheFull |= event.getLong("fullCount") > 0;
        break;
      case DEOPTIMIZATION:
        // Every other action leads to a recompilation, which removes the trap.
        if (event.getTextPrefix("action").equals("none")) {
          consumer.accept(
              event,
              StackMetric.DEOPTIMIZATION,
              event.chunk.stacks.getMethodStack(event),
              DEOPTIMIZATION_NANOS);
        }
        break;
      default:
        break;
    }
  }

  /** Reports the pauses of each explicit collection, with its caller's stack or an empty one. */
  public void finishChunk() {
    try {
      for (JfrRecord collection : explicitCollections) {
        long pauseNanos = collection.chunk.toNanos(Math.max(0, collection.getLong("sumOfPauses")));
        consumer.accept(
            collection,
            StackMetric.EXPLICIT_GC,
            findCaller(collection.getLong("startTime")),
            pauseNanos);
      }
    } finally {
      explicitCollections.clear();
      callsByStartTicks.clear();
    }
  }

  /** Returns the reserved size of the code cache if it has been full, and otherwise 0. */
  public long getFullCodeCacheBytes() {
    long bytes = 0;
    for (long heapBytes : codeHeapBytesByAddress.values()) {
      bytes += heapBytes;
    }
    return isCodeCacheFull ? bytes : 0;
  }

  /** Of concurrent calls, the last that started before {@code ticks} represents all. */
  private CallStack findCaller(long ticks) {
    Map.Entry<Long, JfrRecord> call = callsByStartTicks.floorEntry(ticks);
    return call == null
        ? CallStack.EMPTY
        : call.getValue().chunk.stacks.getStack(call.getValue(), lineCount);
  }
}
