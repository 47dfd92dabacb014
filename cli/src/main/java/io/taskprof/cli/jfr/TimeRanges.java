package io.taskprof.cli.jfr;

import java.util.Map;
import java.util.TreeMap;

/** A union of closed intervals, in nanoseconds since the epoch. */
final class TimeRanges {
  private final TreeMap<Long, Long> endByStart = new TreeMap<>();

  void add(long startNanos, long endNanos) {
    long start = startNanos;
    long end = endNanos;
    for (Map.Entry<Long, Long> range = endByStart.floorEntry(end);
        range != null && range.getValue() >= start;
        range = endByStart.floorEntry(end)) {
      start = Math.min(start, range.getKey());
      end = Math.max(end, range.getValue());
      endByStart.remove(range.getKey());
    }
    endByStart.put(start, end);
  }

  boolean isEmpty() {
    return endByStart.isEmpty();
  }

  boolean contains(long nanos) {
    Map.Entry<Long, Long> range = endByStart.floorEntry(nanos);
    return range != null && nanos <= range.getValue();
  }

  long getStartNanos() {
    return endByStart.firstKey();
  }

  long getEndNanos() {
    return endByStart.lastEntry().getValue();
  }

  /** Without the gaps. */
  long getTotalNanos() {
    return endByStart.entrySet().stream()
        .mapToLong(range -> range.getValue() - range.getKey())
        .sum();
  }
}
