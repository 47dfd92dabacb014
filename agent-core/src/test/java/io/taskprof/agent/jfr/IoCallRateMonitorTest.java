package io.taskprof.agent.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IoCallRateMonitorTest {
  @Test
  void isHighAbove50000CallsPerSecondUntilBelowHalf() {
    IoCallRateMonitor monitor = new IoCallRateMonitor();
    List<Boolean> results = new ArrayList<>();
    long millis = 1_700_000_000_000L;
    long callCount = 0;
    for (long increment : new long[] {900_000, 40_000, 60_000, 40_000, 20_000}) {
      millis += 1000;
      callCount += increment;
      Counters process = Counters.builder().set(Counter.READ_CALLS, callCount).build();
      monitor.update(new CounterSnapshot(millis, process, Counters.NONE, Map.of(), Map.of()));
      results.add(monitor.isHigh());
    }

    // The first snapshot has no predecessor.
    assertThat(results).containsExactly(false, false, true, true, false);
  }
}
