package io.taskprof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimeRangeOptionsTest {
  private final TimeRangeOptions.EpochMillisConverter converter =
      new TimeRangeOptions.EpochMillisConverter();

  @Test
  void parsesEachInstantFormat() {
    assertThat(
            Stream.of(
                    "2023-11-14T22:13:20Z",
                    "2023-11-14 22:13:20 UTC",
                    "2023-11-14T23:13:20+01:00",
                    "1700000000",
                    "1700000000000")
                .map(converter::convert))
        .containsOnly(1_700_000_000_000L);
    long localMidnight =
        LocalDateTime.of(2023, 11, 14, 0, 0)
            .atZone(ZoneId.systemDefault())
            .toInstant()
            .toEpochMilli();
    assertThat(Stream.of("2023-11-14", "2023-11-14 00:00").map(converter::convert))
        .containsOnly(localMidnight);
  }

  @Test
  void parsesAge() {
    long before = System.currentTimeMillis();
    assertThat(converter.convert("15m") + 900_000).isBetween(before, System.currentTimeMillis());
    assertThat(converter.convert("2d") + 172_800_000).isBetween(before, System.currentTimeMillis());
  }

  @Test
  void rejectsAmbiguousValue() {
    for (String text : List.of("01/02/2024", "30", "20240102")) {
      assertThatThrownBy(() -> converter.convert(text))
          .hasMessageContaining("'" + text + "' is not a time");
    }
  }
}
