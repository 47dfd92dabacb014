package io.taskprof.agent.instrument;

import io.taskprof.agent.support.ProfilerThread;
import java.util.concurrent.locks.LockSupport;

/** Samples all shadow stacks until the JVM exits, using at most about 2% of a core. */
final class ShadowStackSampler extends ProfilerThread {
  private static final long MIN_PERIOD_NANOS = 2_000_000;
  private static final long MAX_PERIOD_NANOS = 50_000_000;
  private static final int SLEEP_TO_WORK_RATIO = 50;

  /** With a coarse clock, two consecutive reads can return the same value. */
  private static final long MIN_CLOCK_COST_NANOS = 16;

  private long clockCostNanos = Long.MAX_VALUE;
  private long lastNanos = System.nanoTime();
  private long workNanos;

  ShadowStackSampler() {
    super("call-sampler");
  }

  @Override
  protected void runTask() {
    while (true) {
      sleepAndSample();
    }
  }

  private void sleepAndSample() {
    LockSupport.parkNanos(
        Math.min(MAX_PERIOD_NANOS, Math.max(MIN_PERIOD_NANOS, SLEEP_TO_WORK_RATIO * workNanos)));
    long startNanos = System.nanoTime();
    long nowNanos = System.nanoTime();
    if (nowNanos - startNanos < clockCostNanos) {
      clockCostNanos = nowNanos - startNanos;
      MethodStats.clockCostNanos = Math.max(MIN_CLOCK_COST_NANOS, clockCostNanos);
    }
    ShadowStackRegistry.sampleAll(nowNanos - lastNanos);
    lastNanos = nowNanos;
    // Limits the increase, because one slow sample is more likely due to preemption than to work.
    workNanos = Math.min(System.nanoTime() - nowNanos, 2 * workNanos + 1000);
  }
}
