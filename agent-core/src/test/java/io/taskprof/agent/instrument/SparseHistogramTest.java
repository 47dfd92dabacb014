package io.taskprof.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.EncodedHistogram;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.HdrHistogram.Histogram;
import org.assertj.core.data.Percentage;

class SparseHistogramTest {
  @Property(seed = "1", tries = 200)
  void percentilesAreWithinTwoPercent(
      @ForAll @Size(min = 1, max = 200) List<@LongRange(min = 1, max = 1L << 46) Long> nanos) {
    SparseHistogram durations = new SparseHistogram();
    nanos.forEach(value -> durations.add(value, 3));
    Histogram histogram = EncodedHistogram.newHistogram();
    durations.addTo(histogram);

    long median = nanos.stream().sorted().toList().get((nanos.size() - 1) / 2);
    assertThat(histogram.getTotalCount()).isEqualTo(3L * nanos.size());
    assertThat(histogram.getValueAtPercentile(50)).isCloseTo(median, Percentage.withPercentage(2));
  }
}
