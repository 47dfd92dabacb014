package io.taskprof.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollScheduleTest {
  @ParameterizedTest
  @CsvSource({
    "50, 0, false, 30",
    "400, 0, false, 80",
    "100, 1600, false, 200",
    "100, 1600, true, 400",
    "100, 50000, false, 1500"
  })
  void keepsCpuTimeAndPausesWithinTheirLimits(
      long cpuMicros, long pauseMicros, boolean isInDebt, long expectedMillis) {
    PollSchedule schedule = new PollSchedule();
    schedule.setLimits(30_000_000, 0.005);
    for (int i = 0; i < 100; i++) {
      schedule.recordPoll(cpuMicros * 1000, pauseMicros * 1000);
    }

    assertThat(schedule.getIntervalNanos(isInDebt))
        .isCloseTo(expectedMillis * 1_000_000, withinPercentage(1));
    assertThat(schedule.hasSlowPauses()).isEqualTo(pauseMicros > 1000);
  }
}
