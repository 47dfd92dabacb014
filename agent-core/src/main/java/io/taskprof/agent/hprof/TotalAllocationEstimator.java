package io.taskprof.agent.hprof;

import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrRecord;
import io.taskprof.agent.spi.JfrEventConsumer;
import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import java.util.Collections;
import java.util.Map;

/**
 * Estimates the total allocation without allocation events, because JDK 8's C1 code refills TLABs
 * without one ({@code FastTLABRefill}). It takes the maximum of two lower bounds: the bytes freed
 * by GC plus those in use, which stops growing if JFR stops; and the threads' counters, which lack
 * the last allocations of a thread that exits.
 */
final class TotalAllocationEstimator implements JfrEventConsumer {
  private static final String HEAP_SUMMARY_EVENT = "jdk.GCHeapSummary";

  private long freedBytes;
  private long threadAllocatedBytes;

  @Override
  public Map<String, String> getSettings() {
    return Collections.singletonMap(HEAP_SUMMARY_EVENT + "#enabled", "true");
  }

  @Override
  public void onEvent(JfrChunk chunk, JfrRecord event) {
    if (event.getTypeName().equals(HEAP_SUMMARY_EVENT)) {
      long bytes = event.getLong("heapUsed");
      freedBytes += event.getText("when").equals("Before GC") ? bytes : -bytes;
    }
  }

  void update(CounterSnapshot snapshot) {
    threadAllocatedBytes = 0;
    for (Counters group : snapshot.groups.values()) {
      threadAllocatedBytes += group.get(Counter.ALLOCATED_BYTES);
    }
  }

  long getAllocatedBytes() {
    Runtime runtime = Runtime.getRuntime();
    return Math.max(
        freedBytes + runtime.totalMemory() - runtime.freeMemory(), threadAllocatedBytes);
  }
}
