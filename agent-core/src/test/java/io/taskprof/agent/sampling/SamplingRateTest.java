package io.taskprof.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.taskprof.agent.sampling.attribution.SampleYield;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplingRateTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "JFR sees everything, 1.0, 10, 0.005, 40, 0.0025",
    "JFR sees nothing, 0.0, 3, 0.005, 150, 0.007",
    "dumps are slow on a busy host, 0.8, 0, 0.005, 25, 0.0032",
    "JFR's scan is slow and dumps suffice, 1.0, 25, 0.8, 150, 0.007",
    "both are slow, 1.0, 0, 0.8, 31, 0.00565"
  })
  void favoursSamplerWithHigherYield(
      String description,
      double jfrSamplesPerPeriod,
      double dumpsPerCpuSecond,
      double scanMillis,
      int expectedPeriodMillis,
      double expectedPollCpuFraction) {
    SamplingRate rate =
        SamplingRate.ofSteadyState(
            new SampleYield(jfrSamplesPerPeriod, dumpsPerCpuSecond), scanMillis);

    assertThat(rate.jfrPeriodMillis).isEqualTo(expectedPeriodMillis);
    assertThat(rate.maxPollCpuFraction).isCloseTo(expectedPollCpuFraction, within(1e-9));
  }
}
