package io.taskprof.report.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class HprofFormatTest {
  @Property(seed = "1", tries = 500)
  void formatsDatesLikeCtime(
      @ForAll @IntRange(max = 60_000) int day, @ForAll @IntRange(max = 86_399) int second) {
    Instant time = Instant.ofEpochSecond(day * 86_400L + second);
    DateTimeFormatter ctime = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);
    assertThat(HprofFormat.formatDate(time.toEpochMilli()))
        .isEqualTo(ctime.format(time.atOffset(ZoneOffset.UTC)));
  }
}
