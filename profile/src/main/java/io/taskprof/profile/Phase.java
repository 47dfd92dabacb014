package io.taskprof.profile;

/** An interval of an attempt, such as map, sort, shuffle or reduce. */
public final class Phase {
  public final String name;
  public final long startMillis;
  public final long wallNanos;
  public final Counters counters;

  public Phase(String name, long startMillis, long wallNanos, Counters counters) {
    this.name = name;
    this.startMillis = startMillis;
    this.wallNanos = wallNanos;
    this.counters = counters;
  }

  /** Returns the sum with a phase of the same name. It has the earlier start time. */
  public Phase plus(Phase other) {
    return new Phase(
        name,
        Math.min(startMillis, other.startMillis),
        wallNanos + other.wallNanos,
        counters.plus(other.counters));
  }
}
