package io.taskprof.it.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.it.launch.Jdk;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The TPC-H benchmark's workload, at the scale factor for which the library has results. */
class TpchIT {
  private static final String TASK_RUN = "org.apache.spark.scheduler.Task.run";

  /** Queries 6 and 15 need translation to Spark's dialect. {@code -Dtpch.queries} overrides. */
  private static final List<TpchQuery> QUERIES =
      Stream.of(System.getProperty("tpch.queries", "1,3,6,15").split(",", -1))
          .map(number -> new TpchQuery(Integer.parseInt(number)))
          .toList();

  @Test
  void queriesReturnExpectedRowsAndBothProfilersSampleTheirStages() throws IOException {
    TpchRun run =
        TpchRun.execute(
            Jdk.current(), TpchQuery.EXPECTED_SCALE_FACTOR, QUERIES, 1, TpchRun::addAsyncProfiler);

    for (TpchQuery query : QUERIES) {
      assertThat(run.readResultRows(query))
          .as(query.getName())
          .zipSatisfy(query.readExpectedRows(), TpchIT::assertRowMatches);
    }
    List<StageAccuracy> stages = StageAccuracy.measureBusiestStages(run, 2);
    assertThat(stages).hasSize(2).allSatisfy(stage -> assertThat(stage.sampleCount()).isPositive());
    StageAccuracy busiest = stages.getFirst();
    assertThat(busiest.fractions().getFraction(TASK_RUN)).isGreaterThan(0.9);
    assertThat(busiest.asyncFractions().getFraction(TASK_RUN)).isGreaterThan(0.9);
    // async-profiler takes 100 samples for each CPU second. Some stack walks fail in class loading.
    assertThat(busiest.asyncFractions().getTotalWeight() / busiest.cpuSeconds())
        .isBetween(70.0, 110.0);
  }

  /** Trino and Spark give quotients different scales, so decimals are rounded to the smaller. */
  private static void assertRowMatches(String actualRow, String expectedRow) {
    assertThat(List.of(actualRow.split("\\|")))
        .zipSatisfy(
            List.of(expectedRow.split("\\|")),
            (actual, expected) -> {
              if (expected.matches("-?\\d+(\\.\\d+)?")) {
                BigDecimal actualNumber = new BigDecimal(actual);
                BigDecimal expectedNumber = new BigDecimal(expected);
                int scale = Math.min(actualNumber.scale(), expectedNumber.scale());
                assertThat(actualNumber.setScale(scale, RoundingMode.HALF_UP))
                    .isEqualTo(expectedNumber.setScale(scale, RoundingMode.HALF_UP));
              } else {
                assertThat(actual).isEqualTo(expected);
              }
            });
  }
}
