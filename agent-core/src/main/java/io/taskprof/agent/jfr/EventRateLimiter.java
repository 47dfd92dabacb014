package io.taskprof.agent.jfr;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Limits the events that JFR cannot throttle, based on their rate in the last dump. Each has a
 * stack trace, which costs task time to record and profiler time to parse. Thread-safe.
 */
final class EventRateLimiter {
  private static final long MIN_WAIT_THRESHOLD_MILLIS = 10;
  private static final long MAX_WAIT_THRESHOLD_MILLIS = 640;
  private static final double MAX_WAITS_PER_SECOND = 200;
  private static final double MAX_ALLOCATIONS_PER_SECOND = 100;

  /** Each cycle changes JFR's settings twice. */
  private static final long MEAN_CYCLE_NANOS = 3_000_000_000L;

  private static final double MIN_DUTY_CYCLE = 0.02;

  private long waitThresholdMillis = MIN_WAIT_THRESHOLD_MILLIS;
  private double allocationDutyCycle = 1;
  private boolean recordsAllocations = true;
  private long nextSwitchNanos = System.nanoTime();

  /** Shorter waits are sampled by thread dumps. */
  synchronized long getWaitThresholdMillis() {
    return waitThresholdMillis;
  }

  /** Whether the TLAB events of JDK 8 and 11 are enabled in this part of the duty cycle. */
  synchronized boolean recordsAllocations() {
    return recordsAllocations;
  }

  synchronized void updateLimits(double waitsPerSecond, double allocationsPerSecond) {
    if (waitsPerSecond > MAX_WAITS_PER_SECOND) {
      waitThresholdMillis = Math.min(MAX_WAIT_THRESHOLD_MILLIS, 4 * waitThresholdMillis);
    } else if (waitsPerSecond < MAX_WAITS_PER_SECOND / 20) {
      waitThresholdMillis = Math.max(MIN_WAIT_THRESHOLD_MILLIS, waitThresholdMillis / 2);
    }
    double dutyCycle =
        allocationDutyCycle * MAX_ALLOCATIONS_PER_SECOND / Math.max(1, allocationsPerSecond);
    allocationDutyCycle = dutyCycle > 0.5 ? 1 : Math.max(MIN_DUTY_CYCLE, dutyCycle);
  }

  /** Returns whether {@link #recordsAllocations} has changed. */
  synchronized boolean advanceDutyCycle(long nowNanos) {
    if (nowNanos - nextSwitchNanos < 0 || (recordsAllocations && allocationDutyCycle == 1)) {
      return false;
    }
    recordsAllocations = !recordsAllocations;
    double cycleFraction =
        recordsAllocations
            ? allocationDutyCycle
            : (1 - allocationDutyCycle) * (0.5 + ThreadLocalRandom.current().nextDouble());
    nextSwitchNanos = nowNanos + (long) (cycleFraction * MEAN_CYCLE_NANOS);
    return true;
  }
}
