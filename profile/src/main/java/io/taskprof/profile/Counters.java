package io.taskprof.profile;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value for each {@link Counter} that was measured. Values are never negative. */
public final class Counters {
  private static final int COUNTER_COUNT = Counter.values().length;
  private static final long ABSENT = -1;

  public static final Counters NONE = builder().build();

  private final long[] values;

  private Counters(long[] values) {
    this.values = values;
  }

  public static Builder builder() {
    long[] values = new long[COUNTER_COUNT];
    Arrays.fill(values, ABSENT);
    return new Builder(values);
  }

  public static Counters ofCpu(long userNanos, long systemNanos) {
    return builder()
        .set(Counter.USER_NANOS, userNanos)
        .set(Counter.SYSTEM_NANOS, systemNanos)
        .build();
  }

  public Builder toBuilder() {
    return new Builder(values.clone());
  }

  public boolean has(Counter counter) {
    return values[counter.ordinal()] != ABSENT;
  }

  /** Returns the value of {@code counter}, or 0 if it was not measured. */
  public long get(Counter counter) {
    return Math.max(0, values[counter.ordinal()]);
  }

  public long getUserNanos() {
    return get(Counter.USER_NANOS);
  }

  public long getSystemNanos() {
    return get(Counter.SYSTEM_NANOS);
  }

  public long getCpuNanos() {
    return getUserNanos() + getSystemNanos();
  }

  /** Returns the sum, which has every counter that either operand has. */
  public Counters plus(Counters other) {
    return new Counters(toBuilder().add(other).values);
  }

  /** Returns {@code max(0, this - other)} for each counter that this instance has. */
  public Counters minus(Counters other) {
    long[] difference = values.clone();
    for (int i = 0; i < COUNTER_COUNT; i++) {
      if (difference[i] != ABSENT && other.values[i] != ABSENT) {
        difference[i] = Math.max(0, difference[i] - other.values[i]);
      }
    }
    return new Counters(difference);
  }

  /** Returns these counters, with the value of {@code fallback} for each one that is absent. */
  public Counters orElse(Counters fallback) {
    long[] merged = values.clone();
    for (int i = 0; i < COUNTER_COUNT; i++) {
      merged[i] = merged[i] == ABSENT ? fallback.values[i] : merged[i];
    }
    return new Counters(merged);
  }

  public Counters times(double factor) {
    long[] scaled = values.clone();
    for (int i = 0; i < COUNTER_COUNT; i++) {
      if (scaled[i] != ABSENT) {
        scaled[i] = Math.round(scaled[i] * factor);
      }
    }
    return new Counters(scaled);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Counters && Arrays.equals(values, ((Counters) other).values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    Map<String, Long> measured = new LinkedHashMap<>();
    for (Counter counter : Counter.values()) {
      if (has(counter)) {
        measured.put(counter.key, get(counter));
      }
    }
    return measured.toString();
  }

  public static final class Builder {
    private final long[] values;

    private Builder(long[] values) {
      this.values = values;
    }

    /** A negative {@code value} means that {@code counter} was not measured. */
    public Builder set(Counter counter, long value) {
      values[counter.ordinal()] = Math.max(ABSENT, value);
      return this;
    }

    /** As {@link Counters#plus}. */
    public Builder add(Counters other) {
      for (int i = 0; i < COUNTER_COUNT; i++) {
        if (other.values[i] != ABSENT) {
          values[i] = Math.max(0, values[i]) + other.values[i];
        }
      }
      return this;
    }

    public Counters build() {
      return new Counters(values.clone());
    }
  }
}
