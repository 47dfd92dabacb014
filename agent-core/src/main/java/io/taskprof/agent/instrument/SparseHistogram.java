package io.taskprof.agent.instrument;

import java.util.Arrays;
import org.HdrHistogram.Histogram;

/**
 * A histogram of durations with a precision of 1%, which stores only non-empty buckets. A {@link
 * Histogram} for each of thousands of methods would exhaust a task's heap. Not thread-safe.
 */
final class SparseHistogram {
  private static final int SIGNIFICANT_BITS = 7;

  /** The midpoints of the buckets, in ascending order. */
  private long[] values = new long[1];

  private long[] counts = new long[1];
  private int size;

  void add(long nanos, long count) {
    int droppedBits = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(nanos) - SIGNIFICANT_BITS);
    long value = (nanos >> droppedBits << droppedBits) + (1L << droppedBits >> 1);
    int index = Arrays.binarySearch(values, 0, size, value);
    if (index < 0) {
      index = -index - 1;
      if (size == values.length) {
        counts = Arrays.copyOf(counts, 2 * size);
        values = Arrays.copyOf(values, 2 * size);
      }
      System.arraycopy(values, index, values, index + 1, size - index);
      System.arraycopy(counts, index, counts, index + 1, size - index);
      values[index] = value;
      counts[index] = 0;
      size++;
    }
    counts[index] += count;
  }

  void addTo(Histogram histogram) {
    for (int i = 0; i < size; i++) {
      histogram.recordValueWithCount(values[i], counts[i]);
    }
  }
}
