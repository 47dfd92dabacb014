package io.taskprof.agent.sampling.attribution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Consecutive time intervals, each with a value. An interval includes its end instant. */
public final class IntervalSequence<T> {
  private final List<@Nullable T> values = new ArrayList<>();

  /** Interval {@code i} is from element {@code i} to element {@code i + 1}. */
  private long[] boundaryNanos = new long[4];

  public IntervalSequence(long startNanos) {
    boundaryNanos[0] = startNanos;
  }

  /** Adds an interval up to {@code endNanos}, or extends the last one if it has {@code value}. */
  public IntervalSequence<T> append(long endNanos, T value) {
    if (!value.equals(getLastValue())) {
      values.add(value);
    }
    if (size() == boundaryNanos.length) {
      boundaryNanos = Arrays.copyOf(boundaryNanos, 2 * size());
    }
    boundaryNanos[size()] = endNanos;
    return this;
  }

  /** Returns the same intervals with other values, which may be null. */
  public <R> IntervalSequence<R> mapValues(Function<T, @Nullable R> mapper) {
    IntervalSequence<R> mapped = new IntervalSequence<>(0);
    mapped.boundaryNanos = boundaryNanos.clone();
    values.forEach(value -> mapped.values.add(value == null ? null : mapper.apply(value)));
    return mapped;
  }

  public @Nullable T getLastValue() {
    return values.isEmpty() ? null : values.get(size() - 1);
  }

  int size() {
    return values.size();
  }

  @Nullable T getValue(int index) {
    return values.get(index);
  }

  /** Returns null before the first interval, and the last value after the last one. */
  @Nullable T getValueAt(long timeNanos) {
    return values.isEmpty() || timeNanos - boundaryNanos[0] < 0
        ? null
        : values.get(Math.min(getIndexAt(timeNanos), size() - 1));
  }

  /** Returns 0 before the first interval, and {@link #size} after the last one. */
  int getIndexAt(long timeNanos) {
    int index = Arrays.binarySearch(boundaryNanos, 1, size() + 1, timeNanos);
    return (index >= 0 ? index : -index - 1) - 1;
  }

  /** For {@code index == size()}, returns the end of the last interval. */
  long getStartNanos(int index) {
    return boundaryNanos[index];
  }

  long getOverlapNanos(int index, long fromNanos, long toNanos) {
    return Math.max(
        0, Math.min(toNanos, boundaryNanos[index + 1]) - Math.max(fromNanos, boundaryNanos[index]));
  }
}
