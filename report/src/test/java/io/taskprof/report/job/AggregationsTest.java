package io.taskprof.report.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AggregationsTest {
  @Test
  void selectLargestIsStableAndSortsNaNLast() {
    List<String> items = List.of("NaN", "1", "2.5", "1.0", "-3");

    assertThat(Aggregations.selectLargest(items, Double::parseDouble, 9))
        .containsExactly("2.5", "1", "1.0", "-3", "NaN");
    assertThat(Aggregations.selectLargest(items, Double::parseDouble, 2))
        .containsExactly("2.5", "1");
  }
}
