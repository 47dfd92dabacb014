package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.assertOnlyFinding;
import static io.taskprof.report.rules.FindingsProfileBuilder.evaluateRules;
import static io.taskprof.report.rules.FindingsProfileBuilder.getIds;
import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskMetricKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that compare a host or an attempt with its peers. */
class HostComparisonTest {
  private static final Set<Integer> SLOW_HOSTS = Set.of(3, 6, 7);

  private static Findings evaluateCluster(
      int hosts, BiConsumer<Integer, FindingsProfileBuilder> configurer) {
    List<FindingsProfileBuilder> jvms = new ArrayList<>();
    for (int node = 0; node < hosts; node++) {
      jvms.add(onHost("node-" + node));
      configurer.accept(node, jvms.get(node));
    }
    return evaluateRules(jvms);
  }

  private static FindingsProfileBuilder addTask(
      FindingsProfileBuilder jvm, double user, double system, double records) {
    return jvm.task("4", user + system, user, system)
        .taskMetric(TaskMetricKeys.RECORDS_IN, records);
  }

  @Test
  void reportsCauseOfThreeOutlierHostsAndIgnoresUnrelatedSettings() {
    Findings findings =
        evaluateCluster(
            10,
            (node, jvm) -> {
              boolean isSlow = SLOW_HOSTS.contains(node);
              for (int i = 0; i < 8; i++) {
                addTask(jvm, isSlow ? 10.22 : 9.5, isSlow ? 8.78 : 0.5, 1e6)
                    .stack(StackMetric.USER, 9, "app.Parser.parse")
                    .stack(
                        StackMetric.SYSTEM,
                        isSlow ? 8 : 0.1,
                        "app.Metrics.stamp",
                        "java.lang.System.nanoTime");
              }
              if (isSlow) {
                jvm.hostSetting(HostSettingKeys.CLOCKSOURCE, "hpet")
                    .hostGauge(HostCounterKeys.CLOCK_CALL_NANOS, 1_200);
              }
              jvm.hostSetting(HostSettingKeys.KERNEL, isSlow ? "5.14" : "4.18");
              jvm.hostSetting(HostSettingKeys.ZONE_RECLAIM_MODE, node < 2 ? "1" : "0");
              jvm.hostSetting(HostSettingKeys.NUMA_BALANCING, "1")
                  .hostRate(HostCounterKeys.NUMA_HINT_FAULTS, 80_000);
            });

    assertThat(getIds(findings)).containsExactly("host-outlier", "slow-clocksource");
    Finding outlier = findings.ranked.get(0);
    assertThat(outlier.summary)
        .isEqualTo(
            "node-3, node-6 and node-7 need 1.9× the CPU per record in stage 4. 92% of the excess is"
                + " system time. Only these hosts have clocksource hpet, and a clock call costs 40×"
                + " more there.");
    assertThat(outlier.remedy).startsWith("Ask their administrator to ");
    assertThat(outlier.severity).isEqualTo(Severity.CRITICAL);
    assertThat(outlier.lostNanos / 1e9).isBetween(215.9, 216.1);
    assertThat(outlier.differences.stream().map(item -> item.setting + " " + item.isSuspect))
        .containsExactly("clocksource true", "kernel false");
    assertThat(outlier.stacks.top.get(0).stack.frame).isEqualTo("java.lang.System.nanoTime");
    assertThat(outlier.stacks.top.get(0).baseline / 1e6).isBetween(2.39, 2.41);
    assertThat(findings.ranked.get(1).hosts).containsExactly("node-3", "node-6", "node-7");
  }

  @Test
  void reportsOutlierWithUnknownCauseFromOneAttemptPerJvm() {
    Findings findings =
        evaluateCluster(
            10,
            (node, jvm) ->
                jvm.task(
                    "Main",
                    SLOW_HOSTS.contains(node) ? 5 : 3.1,
                    3,
                    SLOW_HOSTS.contains(node) ? 2 : 0.1));

    assertThat(getIds(findings)).containsExactly("host-outlier", "unexplained-system-cpu");
    assertThat(findings.ranked.get(0).severity).isEqualTo(Severity.WARNING);
    assertThat(findings.ranked.get(0).summary)
        .contains("1.6× the CPU per attempt")
        .endsWith("The cause is unknown.");
  }

  @Test
  void reportsSystemFractionOutlierForFixedDurationTasks() {
    Findings findings =
        evaluateCluster(
            10, (node, jvm) -> jvm.task("Main", 5, node < 7 ? 3 : 4.9, node < 7 ? 2 : 0.1));

    assertThat(findings.ranked.get(0).hosts).hasSize(7).doesNotContain("node-7");
    assertThat(findings.ranked.get(0).summary)
        .contains("spend 40% of the CPU time in stage Main in the kernel");
  }

  @Test
  void reportsSlowProcessorAsExcessUserTime() {
    Findings findings =
        evaluateCluster(
            5,
            (node, jvm) ->
                IntStream.range(0, 6).forEach(i -> addTask(jvm, node == 2 ? 16 : 10, 0, 1e6)));

    assertThat(assertOnlyFinding("host-outlier", findings).summary)
        .startsWith(
            "node-2 needs 1.6× the CPU per record in stage 4. 100% of the excess is user time.");
  }

  @Test
  void quotesCostPerRecordForOutlierWithSmallInput() {
    Findings findings =
        evaluateCluster(
            5,
            (node, jvm) ->
                addTask(jvm, node == 2 ? 5 : 10, node == 2 ? 15 : 0, node == 2 ? 5e5 : 1e6));

    assertThat(findings.ranked.get(0).summary)
        .startsWith(
            "node-2 needs 4.0× the CPU per record in stage 4. 100% of the excess is system time.");
  }

  @Test
  void reportsSlowDiskAsExcessWallTime() {
    Findings findings =
        evaluateCluster(
            5,
            (node, jvm) ->
                IntStream.range(0, 6)
                    .forEach(i ->
                        jvm.task("4", node == 2 ? 30 : 10, 9, 0)
                            .taskMetric(TaskMetricKeys.RECORDS_IN, 1e6)));

    assertThat(assertOnlyFinding("host-outlier", findings).summary)
        .startsWith("node-2 needs 3.0× the wall time per record");
  }

  @Test
  void doesNotUseSingleAttemptAsBaseline() {
    Findings findings = evaluateCluster(2, (node, jvm) -> addTask(jvm, node == 0 ? 10 : 2, 0, 1e6));
    FindingsProfileBuilder singleJvm = addTask(onHost("node-1"), 2, 0, 1e6);
    List<FindingsProfileBuilder> jvms =
        new ArrayList<>(
            Stream.generate(() -> addTask(onHost("node-0"), 10, 0, 1e6)).limit(3).toList());
    jvms.add(singleJvm);

    assertThat(findings.ranked).isEmpty();
    assertThat(evaluateRules(jvms).ranked).isEmpty();
  }

  @Test
  void reportsCauseWithoutOutlierWhenAllHostsAreAffected() {
    Findings findings =
        evaluateCluster(
            10,
            (node, jvm) ->
                addTask(jvm, 10, 9, 1e6)
                    .hostSetting(HostSettingKeys.CLOCKSOURCE, "hpet")
                    .hostGauge(HostCounterKeys.CLOCK_CALL_NANOS, 1_200));

    assertThat(assertOnlyFinding("slow-clocksource", findings).hosts).hasSize(10);
  }

  @Test
  void doesNotReportHostOutlierForSkewedInput() {
    Findings findings =
        evaluateCluster(
            10,
            (node, jvm) ->
                addTask(jvm, node == 3 ? 90 : 10, node == 3 ? 20 : 0.3, node == 3 ? 6e6 : 1e6));

    assertThat(assertOnlyFinding("data-skew", findings).summary)
        .contains("on node-3 read 6.0× the median input");
  }

  @Test
  void statesWallTimeOfSlowAttemptBeforeItsNetWallTime() {
    Findings findings =
        evaluateCluster(
            10,
            (node, jvm) -> {
              double size = node == 3 ? 5 : 1;
              jvm.task("Main", node == 3 ? 16 : 3, 3 * size, 0)
                  .counter(Counter.RUN_QUEUE_NANOS, node == 3 ? 1e9 : 0)
                  .counter(Counter.READ_BYTES, 1e8 * size);
            });

    assertThat(assertOnlyFinding("data-skew", findings).summary)
        .contains(
            "took 16.0 s, or 15.0 s without run-queue and shuffle wait, against a median of 3.00 s");
  }

  @Test
  void doesNotUseBytesReadAsInputOfEngineTask() {
    FindingsProfileBuilder executor =
        FindingsProfileBuilder.onHost("node").property(PropertyKeys.ENGINE, "spark");
    executor.task("4", 3, 3, 0).counter(Counter.READ_BYTES, 2.5e6);
    IntStream.range(0, 5).forEach(_ -> executor.task("4", 0.5, 0.5, 0));

    executor.assertNoFindings();
  }

  @Test
  void usesBytesReadAsInputOfEnginelessJvm() {
    Findings findings =
        evaluateCluster(
            10,
            (node, jvm) -> {
              double size = node == 3 ? 5 : 1;
              jvm.task("Main", 3 * size, 2.8 * size, 0.2 * size)
                  .counter(Counter.READ_BYTES, 1e8 * size);
            });

    assertThat(assertOnlyFinding("data-skew", findings).hosts).containsExactly("node-3");
  }

  @Test
  void limitsOutlierToInfoWhenWorkIsUnknown() {
    Findings findings =
        evaluateCluster(
            10, (node, jvm) -> jvm.task("Main", node == 3 ? 15 : 3, node == 3 ? 15 : 3, 0));

    assertThat(findings.ranked.stream().map(finding -> finding.id + " " + finding.severity.key))
        .containsExactly("straggler warning", "host-outlier info");
  }

  @Test
  void doesNotReportHostWithSmallSplits() {
    assertThat(
            evaluateCluster(
                    10, (node, jvm) -> addTask(jvm, node == 3 ? 4 : 13, 0.3, node == 3 ? 1e4 : 1e6))
                .ranked)
        .isEmpty();
  }

  @Test
  void doesNotReportColdExecutorAsOutlier() {
    Findings findings =
        evaluateCluster(
            6,
            (node, jvm) -> {
              if (node != 3) {
                jvm.task("3", 6, 6, 0);
                IntStream.range(0, 9).forEach(i -> addTask(jvm, 2, 0, 1e6));
              } else {
                addTask(jvm, 6, 0.5, 1e6);
              }
            });

    assertThat(findings.ranked).isEmpty();
    assertThat(findings.notMeasured)
        .anyMatch(message -> message.startsWith("host-outlier on node-3"));
  }

  @ParameterizedTest
  @CsvSource({"20, 0, false", "60, 0, true", "60, 55, false", "60, 10, true"})
  void comparesFirstAttemptOfExecutorOnlyWithOtherFirstAttempts(
      double firstSeconds, double otherFirstSeconds, boolean isStraggler) {
    List<FindingsProfileBuilder> executors = new ArrayList<>();
    for (double seconds : new double[] {firstSeconds, otherFirstSeconds}) {
      if (seconds > 0) {
        FindingsProfileBuilder executor = FindingsProfileBuilder.onHost("node");
        addTask(executor, seconds, 0, 1e6);
        IntStream.range(0, 5).forEach(_ -> addTask(executor, 1, 0, 1e6));
        executors.add(executor);
      }
    }

    assertThat(FindingsProfileBuilder.getIds(FindingsProfileBuilder.evaluateRules(executors)))
        .isEqualTo(isStraggler ? List.of("straggler") : List.of());
  }

  @Test
  void reportsStragglerWithStacksAndBaseline() {
    Findings findings =
        evaluateCluster(
            4,
            (node, jvm) -> {
              for (int i = 0; i < 4; i++) {
                boolean isSlow = node == 1 && i == 2;
                addTask(jvm, isSlow ? 40 : 5, 0, 1e6)
                    .stack(StackMetric.USER, 4, "app.Parser.parse")
                    .stack(StackMetric.USER, isSlow ? 36 : 1, "app.Rules.match");
              }
            });

    Finding finding = assertOnlyFinding("straggler", findings);
    assertThat(finding.attempts).hasSize(1);
    assertThat(
            finding.stacks.top.stream()
                .map(item -> item.stack + " " + item.amount + " " + item.baseline))
        .containsExactly("app.Rules.match 36000000 1000000");
  }

  @Test
  void callTreeShowsExcessThatIsSpreadOverManyStacks() {
    Findings findings =
        evaluateCluster(
            4,
            (node, jvm) -> {
              for (int i = 0; i < 4; i++) {
                boolean isSlow = node == 1 && i == 2;
                FindingsProfileBuilder attempt = addTask(jvm, isSlow ? 40 : 5, 0, 1e6);
                attempt.stack(StackMetric.USER, 4, "app.Parser.parse");
                for (int rule = 0; rule < (isSlow ? 100 : 1); rule++) {
                  String leaf = isSlow ? "app.Rules.rule" + rule : "app.Rules.lookUp";
                  attempt.stack(StackMetric.USER, isSlow ? 0.36 : 1, "app.Rules.match", leaf);
                }
              }
            });

    FindingStacks stacks = assertOnlyFinding("straggler", findings).stacks;
    assertThat(stacks.top).isEmpty();
    assertThat(
            stacks.buildCallTree().lines.stream()
                .map(line -> line.frame + " " + line.amount + " " + line.baseline))
        .containsExactly("app.Rules.match 36000000 1000000");
  }

  @Test
  void reportsOnlyImbalanceForHostWithMostAttemptsAndLargerInputs() {
    assertThat(assertOnlyFinding("host-imbalance", evaluateUnevenStage(1e6)).hosts)
        .containsExactly("node-0");
  }

  @Test
  void reportsOnlyImbalanceWhenOtherHostsHaveNoInput() {
    assertThat(assertOnlyFinding("host-imbalance", evaluateUnevenStage(0)).summary)
        .contains("received none");
  }

  @Test
  void reportsOutlierWithLargerInputsByItsCostPerRecord() {
    Findings findings = evaluateUnevenStage(2e6);
    Finding outlier =
        findings.ranked.stream()
            .filter(finding -> finding.id.equals("host-outlier"))
            .findFirst()
            .orElseThrow();
    assertThat(outlier.summary).startsWith("node-0 needs 2.0×");
    // Half of the 19 warm attempts' CPU time; the first attempt has too few peers.
    assertThat(outlier.lostNanos / 1e9).isBetween(94.9, 100.1);
  }

  /** node-0 runs 20 attempts of 10 s and 10 million records; three hosts run attempts of 1 s. */
  private static Findings evaluateUnevenStage(double otherRecords) {
    return evaluateCluster(
        4,
        (node, jvm) -> {
          for (int i = 0; i < (node == 0 ? 20 : 4); i++) {
            addTask(jvm, node == 0 ? 10 : 1, 0, node == 0 ? 1e7 : otherRecords);
          }
        });
  }

  @Property(tries = 200, seed = "7")
  void reportsNoWarningForRandomVariation(
      @ForAll long seed,
      @ForAll @IntRange(min = 2, max = 30) int hosts,
      @ForAll @IntRange(min = 1, max = 8) int attempts) {
    Random random = new Random(seed);
    Findings findings =
        evaluateCluster(
            hosts,
            (node, jvm) -> {
              double speed = 1 + 0.04 * random.nextGaussian();
              for (int i = 0; i < attempts; i++) {
                double input = 0.8 + 0.4 * random.nextDouble();
                double cpu = 10 * input * speed * Math.exp(0.1 * random.nextGaussian());
                double systemFraction = 0.04 + 0.08 * random.nextDouble();
                addTask(jvm, cpu * (1 - systemFraction), cpu * systemFraction, 1e6 * input);
              }
            });

    assertThat(findings.ranked).allMatch(finding -> finding.severity == Severity.INFO);
  }

  @Property(tries = 100, seed = "7")
  void reportsExactlyTheSlowHosts(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 7) int slowHostCount) {
    Random random = new Random(seed);
    Findings findings =
        evaluateCluster(
            10,
            (node, jvm) -> {
              for (int i = 0; i < 3; i++) {
                double user = 10 * Math.exp(0.1 * random.nextGaussian());
                addTask(
                    jvm,
                    user,
                    user * (0.04 * random.nextDouble() + (node < slowHostCount ? 0.55 : 0.04)),
                    1e6);
              }
            });

    assertThat(findings.ranked.get(0).id).isEqualTo("host-outlier");
    assertThat(findings.ranked.get(0).hosts)
        .isEqualTo(IntStream.range(0, slowHostCount).mapToObj(node -> "node-" + node).toList());
  }
}
