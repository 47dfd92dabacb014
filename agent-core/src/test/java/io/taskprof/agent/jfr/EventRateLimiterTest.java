package io.taskprof.agent.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class EventRateLimiterTest {
  @Test
  void raisesWaitThresholdWhileWaitsAreFrequent() {
    EventRateLimiter limiter = new EventRateLimiter();
    limiter.updateLimits(5_000, 0);
    assertThat(limiter.getWaitThresholdMillis()).isEqualTo(40);
    limiter.updateLimits(100, 0);
    assertThat(limiter.getWaitThresholdMillis()).isEqualTo(40);
    limiter.updateLimits(0, 0);
    limiter.updateLimits(0, 0);
    limiter.updateLimits(0, 0);
    assertThat(limiter.getWaitThresholdMillis()).isEqualTo(10);
  }

  @Test
  void reducesDutyCycleAtHighAllocationRate() {
    EventRateLimiter limiter = new EventRateLimiter();
    limiter.updateLimits(0, 1_000);

    assertThat(measureDutyCycle(limiter)).isCloseTo(0.1, within(0.02));
  }

  @Test
  void keepsFullDutyCycleAtLowAllocationRate() {
    EventRateLimiter limiter = new EventRateLimiter();
    limiter.updateLimits(0, 150);

    assertThat(measureDutyCycle(limiter)).isEqualTo(1);
  }

  private static double measureDutyCycle(EventRateLimiter limiter) {
    long startNanos = System.nanoTime();
    int enabledCount = 0;
    for (long poll = 0; poll < 500_000; poll++) {
      limiter.advanceDutyCycle(startNanos + poll * 10_000_000);
      enabledCount += limiter.recordsAllocations() ? 1 : 0;
    }
    return enabledCount / 500_000.0;
  }
}
