package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.analyze;
import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.rules.catalog.RuleCatalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RuleEngineTest {
  /** Lists the ids of the findings that it can see in its summary. */
  private static final class DependentRule extends Rule {
    private final Set<String> dependencyIds;

    DependentRule(String id, String... dependencyIds) {
      super(id, ReportView.HOSTS);
      this.dependencyIds = Set.of(dependencyIds);
    }

    @Override
    protected boolean dependsOn(Rule other) {
      return dependencyIds.contains(other.id);
    }

    @Override
    protected Finding evaluate(RuleContext context) {
      List<String> ids =
          context.getDependencyFindings().stream().map(finding -> finding.id).toList();
      return createBuilder().summary(ids.toString()).build();
    }
  }

  @Test
  void resultDoesNotDependOnRuleOrder() {
    JobAnalysis analysis =
        analyze(IntStream.range(0, 5).mapToObj(RuleEngineTest::createJvm).toList());
    Findings expected = RuleCatalog.evaluate(analysis);
    assertThat(FindingsProfileBuilder.getIds(expected))
        .contains(
            "host-outlier",
            "tiny-io",
            "page-fault-churn",
            "zone-reclaim",
            "thp-compaction",
            "unexplained-system-cpu",
            "cpu-starved");
    assertThat(expected.notMeasured).isNotEmpty();

    Random random = new Random(7);
    List<Rule> rules = new ArrayList<>(RuleCatalog.RULES);
    for (int i = 0; i < 50; i++) {
      Collections.shuffle(rules, random);
      assertThat(describe(RuleEngine.evaluate(rules, analysis))).isEqualTo(describe(expected));
    }
  }

  @Test
  void ruleIdsAreUnique() {
    assertThat(RuleCatalog.RULES).map(rule -> rule.id).doesNotHaveDuplicates();
  }

  @Test
  void ruleSeesOnlyDeclaredDependenciesAndPrecedesThemInTie() {
    List<Rule> rules =
        List.of(new DependentRule("a"), new DependentRule("z", "b"), new DependentRule("b"));

    assertThat(RuleEngine.evaluate(rules, analyze(List.of())).ranked)
        .map(finding -> finding.id + " " + finding.summary)
        .containsExactly("z [b]", "a []", "b []");
  }

  @Test
  void rejectsDependencyCycle() {
    List<Rule> rules = List.of(new DependentRule("a", "b"), new DependentRule("b", "a"));

    assertThatThrownBy(() -> RuleEngine.evaluate(rules, analyze(List.of())))
        .hasMessage("rule a is in a dependency cycle");
  }

  @Test
  void reportsMissingInputWithRulesAndHostsThatLackIt() {
    Findings findings =
        FindingsProfileBuilder.evaluateRules(
            createCpuBound(10, 0).property(PropertyKeys.HOST, "a"),
            createCpuBound(10, 0).property(PropertyKeys.HOST, "b").counter(Counter.READ_CALLS, -1));

    assertThat(findings.notMeasured)
        .anyMatch(message -> message.startsWith("tiny-io on b: "))
        .noneMatch(message -> message.startsWith("cpu-starved"));
  }

  /** Several rules compete for the system time and the run-queue wait of node-0 and node-1. */
  private static FindingsProfileBuilder createJvm(int node) {
    FindingsProfileBuilder jvm = FindingsProfileBuilder.onHost("node-" + node);
    if (node >= 2) {
      return jvm.task("4", 51, 50, 1).taskMetric(TaskMetricKeys.RECORDS_IN, 1e6);
    }
    jvm.task("4", 300, 50, 100)
        .taskMetric(TaskMetricKeys.RECORDS_IN, 1e6)
        .counter(Counter.RUN_QUEUE_NANOS, 150e9);
    return node == 1
        ? jvm
        : jvm.counter(Counter.READ_CALLS, 1e7)
            .counter(Counter.READ_BYTES, 1e7)
            .counter(Counter.MINOR_FAULTS, 1e7)
            .hostSetting(HostSettingKeys.ZONE_RECLAIM_MODE, "1")
            .hostRate(HostCounterKeys.FAILED_ZONE_RECLAIMS, 5_000)
            .hostSetting(HostSettingKeys.THP_ENABLED, "always")
            .hostSetting(HostSettingKeys.THP_DEFRAG, "always")
            .hostRate(HostCounterKeys.COMPACTION_STALLS, 80);
  }

  private static List<String> describe(Findings findings) {
    return Stream.concat(
            findings.ranked.stream()
                .map(finding -> finding + " " + finding.lostNanos + " " + finding.remedy),
            findings.notMeasured.stream())
        .toList();
  }
}
