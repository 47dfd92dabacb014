package io.taskprof.profile;

/** The cumulative counters of one thread, or the sum over several low-CPU threads of one kind. */
public final class ThreadUsage {
  public final String name;
  public final ThreadKind kind;

  /** The number of threads in the sum, including those that have exited. */
  public final long count;

  public final Counters counters;

  public ThreadUsage(String name, ThreadKind kind, long count, Counters counters) {
    this.name = name;
    this.kind = kind;
    this.count = count;
    this.counters = counters;
  }
}
