package io.taskprof.agent.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.agent.sampling.SamplingRate;
import io.taskprof.agent.sampling.attribution.SampleYield;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplingPeriodControllerTest {
  private static final SamplingRate STEADY_RATE =
      SamplingRate.ofSteadyState(new SampleYield(1, 10), 0);

  @ParameterizedTest
  @CsvSource({"false, 200, 1, 40", "false, 5000, 1, 50", "true, 60, 1, 90", "false, 100, 25, 8"})
  void lengthensWithThreadCountAndShortensWithBusyCores(
      boolean lacksMembar, int threadCount, double busyCoreCount, int expectedMillis) {
    SamplingPeriodController period = new SamplingPeriodController(lacksMembar);
    period.update(STEADY_RATE, threadCount, busyCoreCount);

    assertThat(period.getMillis()).isEqualTo(expectedMillis);
  }

  @Test
  void ignoresSmallChangesAndDrainsEachChangeOnce() {
    SamplingPeriodController period = new SamplingPeriodController(false);
    period.update(SamplingRate.INITIAL, 50, 1);
    period.update(SamplingRate.INITIAL, 3300, 1);
    period.update(STEADY_RATE, 50, 1);

    assertThat(period.drainHistory().values()).containsExactly(10_000_000L, 40_000_000L);
    assertThat(period.drainHistory().values()).containsExactly(40_000_000L);
  }
}
