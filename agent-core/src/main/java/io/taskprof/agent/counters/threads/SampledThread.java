package io.taskprof.agent.counters.threads;

/** A Java thread that the sampler thread polls. */
public final class SampledThread {
  public final Thread thread;

  /** The id in /proc, or 0 if it is unknown. */
  public final long osId;

  /** Whether its waits are reported, besides its CPU time. */
  public final boolean isTask;

  public SampledThread(Thread thread, long osId, boolean isTask) {
    this.thread = thread;
    this.osId = osId;
    this.isTask = isTask;
  }
}
