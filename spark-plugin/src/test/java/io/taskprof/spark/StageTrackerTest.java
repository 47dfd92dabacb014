package io.taskprof.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StageTrackerTest {
  @ParameterizedTest
  @CsvSource({
    "count at Job.scala:12, count at Job.scala:12",
    "collect at /home/etl/job.py:13, collect at job.py:13",
    "show at <console>:1, show at <console>:1",
    "load at jdbc:mysql://user:secret@db:3306, ''",
    "Spark Connect - sql { query: secret }, ''"
  })
  void keepsOnlyTheCallSiteOfAName(String name, String expected) {
    assertThat(StageTracker.toSafeName(name)).isEqualTo(expected);
  }
}
