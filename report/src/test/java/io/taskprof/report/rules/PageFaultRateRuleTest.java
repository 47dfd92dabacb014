package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.getIds;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.StackMetric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageFaultRateRuleTest {
  private static final String ID = "page-fault-churn";

  @Test
  void ignoresFirstTouchOfHeapInOneShortStage() {
    FindingsProfileBuilder job = createCpuBound(4, 1.5).counter(Counter.MINOR_FAULTS, 500_000);
    job.task("5", 100, 100, 0).gauge(Gauge.PEAK_RESIDENT_BYTES, 2L << 30).assertNoFindings();

    assertThat(getIds(job.gauge(Gauge.PEAK_RESIDENT_BYTES, 200L << 20).evaluateRules()))
        .containsExactly(ID);
  }

  @ParameterizedTest
  @CsvSource({
    "app.Codec.encode, In app.Codec.encode",
    "org.apache.lib.Native.call, MALLOC_TRIM_THRESHOLD_"
  })
  void selectsRemedyByOwnerOfCode(String frame, String remedy) {
    assertThat(createChurningJob().stack(StackMetric.SYSTEM, 6, frame).assertOnlyFinding(ID).remedy)
        .contains(remedy);
  }

  @Test
  void proposesFixedHeapSizeIfHeapShrinks() {
    FindingsProfileBuilder job = createChurningJob();
    for (int second = 1; second < 10; second++) {
      job.earlierGauge(second, Gauge.HEAP_COMMITTED_BYTES, second % 2 == 0 ? 1L << 30 : 1L << 26);
    }

    assertThat(job.assertOnlyFinding(ID).remedy).startsWith("Set -Xms equal to -Xmx");
  }

  @Test
  void proposesFixedHeapSizeIfHeapShrankInEarlierStage() {
    FindingsProfileBuilder job =
        createCpuBound(10, 0).task("5", 10, 4, 6).counter(Counter.MINOR_FAULTS, 1e6);
    job.earlierGauge(1, Gauge.HEAP_COMMITTED_BYTES, 2L << 30)
        .earlierGauge(9, Gauge.HEAP_COMMITTED_BYTES, 1L << 28)
        .earlierGauge(15, Gauge.HEAP_COMMITTED_BYTES, 2L << 30);

    assertThat(job.assertOnlyFinding(ID).remedy).startsWith("Set -Xms equal to -Xmx");
  }

  private static FindingsProfileBuilder createChurningJob() {
    return createCpuBound(4, 6).counter(Counter.MINOR_FAULTS, 3e6);
  }
}
