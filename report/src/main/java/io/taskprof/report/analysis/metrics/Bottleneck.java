package io.taskprof.report.analysis.metrics;

/** A component of attempts' wall time. The largest one is a stage's bottleneck. */
public enum Bottleneck {
  /** CPU time and run-queue wait, including the CPU time of child processes. */
  COMPUTE("compute", "compute bound"),
  /** GC pauses. */
  MEMORY("memory", "memory bound"),
  STORAGE("storage", "storage bound"),
  /** Blocked on sockets, or waiting for the shuffle. */
  NETWORK("network", "network bound"),
  /** Locks, sleeps, pipes, and waits of unknown kind. */
  WAITING("waiting", "mostly waiting");

  /** The name in JSON and CSV. */
  public final String key;

  public final String label;

  Bottleneck(String key, String label) {
    this.key = key;
    this.label = label;
  }
}
