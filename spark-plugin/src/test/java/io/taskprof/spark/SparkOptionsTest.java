package io.taskprof.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkOptionsTest {
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({"0, 0", "0.01, 1", "0.1, 10", "0.25, 25", "0.3, 30", "1, 100"})
  void fractionSelectsProportionalExecutorCount(double fraction, long expectedCount) {
    assertThat(
            LongStream.rangeClosed(1, 100)
                .filter(id -> SparkOptions.isSelected(id, fraction))
                .count())
        .isEqualTo(expectedCount);
  }

  @Test
  void anyPositiveFractionSelectsExecutorOne() {
    assertThat(SparkOptions.isSelected(1, 1e-6)).isTrue();
  }

  @Test
  void hostIsReadFromEnvironmentVariable() {
    assertThat(formatOption("host", "env:NODE")).isEqualTo("host=node-7");
    assertThat(formatOption("host", "env:UNSET")).isEmpty();
    assertThat(formatOption("file", "env:NODE")).isEqualTo("file=env:NODE");
    assertThat(warnings).isEmpty();
  }

  @Test
  void commaSeparatesListItemsAndCannotInjectOptions() {
    assertThat(formatOption("stages", "3,5")).isEqualTo("stages=3+5");
    assertThat(formatOption("copy", "s3a://secret,level=counters")).isEmpty();
    assertThat(warnings).singleElement().asString().contains("comma").doesNotContain("secret");
  }

  @Test
  void stageFilterAcceptsIdsAndRanges() {
    StageFilter filter = StageFilter.parse(List.of("3", " 5-7", "10-"), warnings::add);

    assertThat(IntStream.range(0, 12).filter(filter::includes)).containsExactly(3, 5, 6, 7, 10, 11);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "map", "7-5", "-3", "99999999999"})
  void invalidStageFilterIncludesAllStages(String item) {
    assertThat(StageFilter.parse(List.of("3", item), warnings::add).includes(4)).isTrue();
    assertThat(warnings).hasSize(1);
  }

  private String formatOption(String name, String value) {
    return SparkOptions.formatOption(name, value, Map.of("NODE", "node-7"), warnings::add);
  }
}
