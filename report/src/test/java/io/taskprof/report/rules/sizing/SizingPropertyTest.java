package io.taskprof.report.rules.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.analysis.usage.UsageProfileBuilder;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.catalog.RuleCatalog;
import io.taskprof.report.rules.sizing.SizingScenario.Platform;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Applies the advice for seeded random containers, and checks the container that results. */
class SizingPropertyTest {
  private static final int SEED_COUNT = 4000;
  private static final List<String> MEMORY_RULES = List.of("oversized-memory", "memory-at-risk");
  private static final List<String> CORE_RULES = List.of("idle-cores", "cpu-overcommit");

  @Test
  void adviceCoversPeaksFitsClusterAndChangesSettings() {
    Map<String, Integer> adviceCounts = new TreeMap<>();
    for (long seed = 0; seed < SEED_COUNT; seed++) {
      SizingScenario scenario = new SizingScenario(seed);
      JobAnalysis analysis =
          new JobAnalysis(UsageProfileBuilder.buildJob(List.of(scenario.createProfile())));
      for (Finding finding : RuleCatalog.evaluate(analysis).ranked) {
        Map<String, String> options = SizingScenario.parseOptions(finding.remedy);
        boolean isMemoryRule = MEMORY_RULES.contains(finding.id);
        if (options.isEmpty() || !(isMemoryRule || CORE_RULES.contains(finding.id))) {
          continue;
        }
        Map<String, String> advised = new HashMap<>(scenario.settings);
        advised.putAll(options);
        try {
          assertThat(advised.keySet()).isEqualTo(scenario.settings.keySet());
          assertThat(advised).isNotEqualTo(scenario.settings);
          if (isMemoryRule) {
            checkMemory(scenario, finding, advised);
          } else {
            checkCores(scenario, options, advised);
          }
        } catch (AssertionError e) {
          throw new AssertionError(
              "seed %d, %s: %s".formatted(seed, scenario.settings, finding.remedy), e);
        }
        adviceCounts.merge(finding.id + " on " + scenario.platform, 1, Integer::sum);
      }
    }

    assertThat(adviceCounts)
        .hasSize(4 * Platform.values().length)
        .allSatisfy((name, count) -> assertThat(count).as(name).isGreaterThanOrEqualTo(20));
  }

  private static void checkMemory(
      SizingScenario scenario, Finding finding, Map<String, String> advised) {
    int heapMb = scenario.getHeapMb(advised);
    int grantMb = scenario.getGrantMb(advised);
    int currentHeapMb = scenario.getHeapMb(scenario.settings);
    int currentGrantMb = scenario.getGrantMb(scenario.settings);

    assertThat(List.of(heapMb, grantMb)).isNotEqualTo(List.of(currentHeapMb, currentGrantMb));
    assertThat(scenario.getRequestMb(advised)).isLessThanOrEqualTo(scenario.maximumMb);
    assertThat(grantMb).isGreaterThanOrEqualTo(scenario.residentMb);
    assertThat(heapMb).isGreaterThanOrEqualTo(Math.min(currentHeapMb, 2 * scenario.liveMb));
    if (scenario.platform == Platform.SPARK_STANDALONE) {
      assertThat(grantMb).isGreaterThanOrEqualTo(scenario.liveMb + scenario.nonHeapMb);
    } else {
      assertThat(grantMb - heapMb)
          .isGreaterThanOrEqualTo(Math.max(scenario.nonHeapMb, scenario.offHeapPoolMb));
    }
    if (scenario.directLimitMb == 0) {
      assertThat(heapMb * 8 / 9).isGreaterThanOrEqualTo(scenario.directMb);
    } else if (!scenario.platform.engine.equals("spark")) {
      assertThat(advised.get(scenario.heapKey))
          .contains("-XX:MaxDirectMemorySize=" + scenario.directLimitMb + "m");
    }
    if (scenario.virtualMb > 0) {
      assertThat(2.1 * grantMb).isGreaterThanOrEqualTo(scenario.virtualMb - currentHeapMb + heapMb);
    }
    if (finding.id.equals("oversized-memory")) {
      assertThat((double) grantMb).isLessThanOrEqualTo(0.75 * currentGrantMb);
    } else {
      assertThat(grantMb).isGreaterThanOrEqualTo(currentGrantMb);
    }
  }

  private static void checkCores(
      SizingScenario scenario, Map<String, String> options, Map<String, String> advised) {
    assertThat(options.entrySet()).doesNotContainAnyElementsOf(scenario.settings.entrySet());
    assertThat(Integer.parseInt(advised.get(scenario.coresKey)))
        .isBetween(1, scenario.maximumCores);
    if (scenario.platform.engine.equals("spark")) {
      assertThat(Double.parseDouble(advised.get("spark.task.cpus")))
          .isLessThanOrEqualTo(Double.parseDouble(advised.get("spark.executor.cores")));
    }
  }
}
