package io.taskprof.agent.counters.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackTriggerTest {
  @ParameterizedTest
  @CsvSource({
    "node-3.example.org, node-3, true",
    "node-3, NODE-3.example.org, true",
    "node-30, node-3, false",
    "node-3.a.org, node-3.b.org, false",
    "node-3, '', false"
  })
  void matchesHostWithOrWithoutDomain(String host, String name, boolean expected) {
    assertThat(StackTrigger.isListedHost(host, List.of("other", name))).isEqualTo(expected);
  }

  @Test
  void triggersAfterThreeSecondsOfHighSystemTime() {
    assertThat(findTriggerSecond(1_000, 50, 50, 5, 50, 50, 50, 50)).isEqualTo(6);
  }

  @Test
  void doesNotTriggerForLowSystemTimeOrIdleJvm() {
    assertThat(findTriggerSecond(1_000, 29, 29, 29, 29, 29)).isEqualTo(-1);
    assertThat(findTriggerSecond(20, 90, 90, 90, 90, 90)).isEqualTo(-1);
  }

  /** Returns the second in which a 30% trigger fires, or -1. Each percentage lasts one second. */
  private static int findTriggerSecond(long cpuMillisPerSecond, int... systemPercents) {
    StackTrigger trigger = new StackTrigger();
    Counters counters = Counters.ofCpu(0, 0);
    for (int second = 0; second <= systemPercents.length; second++) {
      if (second > 0) {
        long nanosPerPercent = cpuMillisPerSecond * 10_000;
        counters =
            counters.plus(
                Counters.ofCpu(
                    (100 - systemPercents[second - 1]) * nanosPerPercent,
                    systemPercents[second - 1] * nanosPerPercent));
      }
      if (trigger.hasSustainedSystemTime(
          new CounterSnapshot(second * 1_000L, counters, Counters.NONE, Map.of(), Map.of()), 30)) {
        return second;
      }
    }
    return -1;
  }
}
