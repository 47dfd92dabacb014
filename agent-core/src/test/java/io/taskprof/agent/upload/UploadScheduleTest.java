package io.taskprof.agent.upload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UploadScheduleTest {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  @ParameterizedTest
  @CsvSource({"0, 120000, 5", "60, 120000, 30", "1000, 120000, 120", "0, 1000, 1"})
  void intervalIsClampedFractionOfAge(long ageSeconds, long maxMillis, long expectedSeconds) {
    long startNanos = Long.MAX_VALUE - SECOND;
    UploadSchedule schedule = new UploadSchedule(startNanos, 2, 5_000, maxMillis);
    assertThat(schedule.getIntervalNanos(startNanos + ageSeconds * SECOND))
        .isEqualTo(expectedSeconds * SECOND);
  }

  @Test
  void elapsedIntervalsCountFromLastUpload() {
    UploadSchedule schedule = new UploadSchedule(0, 2, 5_000, 120_000);
    assertThat(schedule.getElapsedIntervals(40 * SECOND)).isEqualTo(2.0);
    schedule.recordUpload(35 * SECOND);
    assertThat(schedule.getElapsedIntervals(40 * SECOND)).isEqualTo(0.25);
  }
}
