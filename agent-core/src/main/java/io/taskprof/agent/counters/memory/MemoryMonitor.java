package io.taskprof.agent.counters.memory;

import io.taskprof.agent.counters.ChildProcessMonitor;
import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Gauge;
import java.lang.instrument.Instrumentation;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reads the memory gauges, and keeps their running peaks. Not thread-safe. */
public final class MemoryMonitor {
  private final ProcReader reader;
  private final ChildProcessMonitor children;
  private final @Nullable ResidentHeapMonitor residentHeap;
  private final @Nullable AtomicLong directBytes;
  private final Map<Gauge, Long> peaks = new EnumMap<>(Gauge.class);
  private long previousHeapBytes;

  public MemoryMonitor(
      ProcReader reader, ChildProcessMonitor children, @Nullable Instrumentation instrumentation) {
    this.reader = reader;
    this.children = children;
    residentHeap = reader.readFile("/proc/self/status") ? new ResidentHeapMonitor(reader) : null;
    directBytes = DirectBufferCounter.find(instrumentation);
  }

  /** Call after {@link ChildProcessMonitor#update}. */
  public Map<Gauge, Long> readGauges() {
    Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
    HeapMetrics.readGauges(gauges);
    if (directBytes != null) {
      gauges.put(Gauge.DIRECT_BYTES, directBytes.get());
    }
    if (residentHeap != null) {
      readResidentGauges(residentHeap, gauges);
    }
    raisePeak(Gauge.PEAK_HEAP_LIVE_BYTES, gauges.get(Gauge.HEAP_LIVE_BYTES));
    raisePeak(Gauge.PEAK_DIRECT_BYTES, gauges.get(Gauge.DIRECT_BYTES));
    raisePeak(Gauge.PEAK_METASPACE_BYTES, gauges.get(Gauge.METASPACE_BYTES));
    gauges.putAll(peaks);
    return gauges;
  }

  private void readResidentGauges(ResidentHeapMonitor residentHeap, Map<Gauge, Long> gauges) {
    long heapBytes =
        residentHeap.readResidentBytes(
            gauges.getOrDefault(Gauge.HEAP_USED_BYTES, 0L),
            gauges.getOrDefault(Gauge.HEAP_COMMITTED_BYTES, 0L));
    long residentBytes = reader.getValue("VmRSS") * 1024;
    if (residentBytes < 0) {
      return;
    }
    long highWaterBytes = Math.max(residentBytes, reader.getValue("VmHWM") * 1024);
    long offHeapBytes = Math.max(0, residentBytes - heapBytes);
    long poolBytes =
        gauges.getOrDefault(Gauge.DIRECT_BYTES, 0L)
            + gauges.getOrDefault(Gauge.METASPACE_BYTES, 0L);
    gauges.put(Gauge.RESIDENT_BYTES, residentBytes);
    gauges.put(Gauge.CHILD_RESIDENT_BYTES, children.getResidentBytes());
    gauges.put(Gauge.OTHER_NATIVE_BYTES, Math.max(0, offHeapBytes - poolBytes));
    if (residentHeap.isMeasured()) {
      gauges.put(Gauge.HEAP_RESIDENT_BYTES, heapBytes);
    }
    if (reader.getValue("RssFile") >= 0) {
      gauges.put(Gauge.FILE_RESIDENT_BYTES, reader.getValue("RssFile") * 1024);
    }
    // A new high-water mark above the RSS is a spike since the previous snapshot. It counts as
    // native memory, except for what the heap has released.
    long peakOffHeapBytes =
        highWaterBytes > peaks.getOrDefault(Gauge.PEAK_RESIDENT_BYTES, 0L)
            ? Math.max(offHeapBytes, highWaterBytes - Math.max(heapBytes, previousHeapBytes))
            : offHeapBytes;
    previousHeapBytes = heapBytes;
    raisePeak(Gauge.PEAK_OFF_HEAP_BYTES, peakOffHeapBytes);
    raisePeak(Gauge.PEAK_OTHER_NATIVE_BYTES, Math.max(0, peakOffHeapBytes - poolBytes));
    raisePeak(Gauge.PEAK_RESIDENT_BYTES, highWaterBytes);
    raisePeak(Gauge.PEAK_VIRTUAL_BYTES, Math.max(0, reader.getValue("VmPeak")) * 1024);
    raisePeak(Gauge.PEAK_TREE_RESIDENT_BYTES, residentBytes + children.getResidentBytes());
    raisePeak(Gauge.PEAK_CHILD_RESIDENT_BYTES, children.getPeakResidentBytes());
    raisePeak(Gauge.PEAK_CHILD_VIRTUAL_BYTES, children.getPeakVirtualBytes());
  }

  private void raisePeak(Gauge peak, @Nullable Long bytes) {
    if (bytes != null) {
      peaks.put(peak, Math.max(bytes, peaks.getOrDefault(peak, 0L)));
    }
  }
}
