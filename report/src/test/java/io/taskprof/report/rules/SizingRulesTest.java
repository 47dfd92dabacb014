package io.taskprof.report.rules;

import static io.taskprof.report.analysis.usage.UsageProfileBuilder.createList;
import static io.taskprof.report.job.TestProfileBuilder.toNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Gauge;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.analysis.usage.UsageProfileBuilder;
import io.taskprof.report.rules.catalog.RuleCatalog;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class SizingRulesTest {
  @Test
  void reportsNothingForHadoopDefaults() {
    List<UsageProfileBuilder> job =
        createMaps(1024, map -> map.setting("yarn.scheduler.increment-allocation-mb", 1024));
    job.add(
        new UsageProfileBuilder(0, 60)
            .yarn("mapreduce", 1, 2048, 1024)
            .property(PropertyKeys.SCHEDULER_INCREMENT_MB, 1024)
            .property(PropertyKeys.ROLE, "master"));

    assertThat(evaluateRules(job).ranked).isEmpty();
  }

  @Test
  void recommendsMemoryInYarnIncrements() {
    Finding finding = getFinding("oversized-memory", createMaps(4096, map -> map));

    assertThat(finding.severity).isEqualTo(Severity.WARNING);
    assertThat(finding.summary).contains("512 MB would suffice", "saves 88% (14.0 GB-min)");
    assertThat(finding.remedy)
        .endsWith("-Dmapreduce.map.memory.mb=512 -Dmapreduce.map.java.opts=-Xmx320m`");
  }

  @Test
  void recommendationCoversSortBufferChildrenAndMinimumAllocation() {
    assertThat(getOversizedRemedy(map -> map.setting("mapreduce.task.io.sort.mb", 700)))
        .contains("memory.mb=1792", "-Xmx1536m");
    assertThat(getOversizedRemedy(map -> map.children(0, 1000)))
        .contains("memory.mb=1792", "-Xmx352m");
    assertThat(getOversizedRemedy(map -> map.setting("yarn.scheduler.minimum-allocation-mb", 2048)))
        .contains("memory.mb=2048");
  }

  @Test
  void recommendationPassesVirtualMemoryCheckIfEnabled() {
    assertThat(getOversizedRemedy(map -> map.gauge(Gauge.PEAK_VIRTUAL_BYTES, 5500)))
        .contains("memory.mb=1536", "virtual memory");
    assertThat(
            getOversizedRemedy(map ->
                map.gauge(Gauge.PEAK_VIRTUAL_BYTES, 5500)
                    .setting("yarn.nodemanager.vmem-check-enabled", false)))
        .contains("memory.mb=512");
    assertThat(getOversizedRemedy(map -> map.gauge(Gauge.PEAK_VIRTUAL_BYTES, 9000)))
        .contains("memory.mb=512");
  }

  @Test
  void sizesGroupByLargestPeak() {
    List<UsageProfileBuilder> job = createMaps(4096, map -> map);
    job.get(3).memory(2500, 1500, 2300, 3000);

    assertThat(evaluateRules(job).ranked).isEmpty();
  }

  @Test
  void withholdsRecommendationWhenFewAttemptsWereProfiled() {
    Findings ofMany = evaluateRules(createMaps(4096, map -> map.startedAttempts("map", 1000)));
    Findings ofUnknown = evaluateRules(createMaps(4096, map -> map).subList(0, 3));

    assertThat(ofMany.ranked).isEmpty();
    assertThat(ofMany.notMeasured)
        .anyMatch(message -> message.contains("only 4 of 1,000 attempts"));
    assertThat(ofUnknown.ranked).isEmpty();
    assertThat(ofUnknown.notMeasured)
        .anyMatch(message -> message.contains("3 attempts of an unknown number"));
  }

  @Test
  void recommendationExcludesMemoryThatSparkAdds() {
    assertThat(getFinding("oversized-memory", createExecutors(1, executor -> executor)).remedy)
        .endsWith("--conf spark.executor.memory=640m --conf spark.executor.memoryOverhead=384m`");
    assertThat(
            getFinding(
                    "oversized-memory",
                    createExecutors(
                        1,
                        executor ->
                            executor
                                .setting("spark.memory.offHeap.enabled", true)
                                .setting("spark.memory.offHeap.size", "2g")))
                .remedy)
        .endsWith("--conf spark.executor.memory=640m --conf spark.executor.memoryOverhead=384m`");
  }

  @Test
  void doesNotShrinkExecutorsThatSpill() {
    assertThat(
            getIds(
                createExecutors(
                    1,
                    executor ->
                        executor.task(
                            "1",
                            0,
                            1,
                            attempt ->
                                attempt.taskMetrics(Map.of(TaskMetricKeys.SPILLED_BYTES, 1L))))))
        .doesNotContain("oversized-memory");
  }

  @Test
  void reportsMemoryRiskFromChildProcessesOfOneJvm() {
    Finding finding =
        getFinding("memory-at-risk", createMaps(1024, map -> map.children(0, 700)).subList(0, 1));

    assertThat(finding.severity).isEqualTo(Severity.WARNING);
    assertThat(finding.summary).contains("98% of the limit");
    assertThat(finding.remedy)
        .contains("-Dmapreduce.map.memory.mb=2048 -Dmapreduce.map.java.opts=-Xmx819m");
  }

  @Test
  void reportsMaxHeapAboveContainerLimit() {
    assertThat(getFinding("memory-at-risk", createMaps(1024, map -> map.heap(4096))).remedy)
        .contains("memory.mb=1024", "-Xmx832m");
  }

  @Test
  void recommendsDoubleHeapAfterOutOfMemoryError() {
    Finding finding =
        getFinding(
            "memory-at-risk",
            createMaps(
                1024,
                map ->
                    map.memory(850, 700, 750, 800)
                        .task(
                            "map",
                            0,
                            1,
                            attempt ->
                                attempt
                                    .outcome(Outcome.FAILED)
                                    .failure("java.lang.OutOfMemoryError"))));

    assertThat(finding.severity).isEqualTo(Severity.CRITICAL);
    assertThat(finding.remedy).contains("memory.mb=2048", "-Xmx1664m");
  }

  @Test
  void heapCoversDirectBuffersUnlessTheyHaveTheirOwnLimit() {
    UnaryOperator<UsageProfileBuilder> direct = map -> map.nativeMemory(600, 50, 40);

    assertThat(getOversizedRemedy(direct)).contains("memory.mb=2048", "-Xmx1088m");
    assertThat(
            getOversizedRemedy(
                map -> direct.apply(map).property(PropertyKeys.MAX_DIRECT_BYTES, 700L << 20)))
        .contains("memory.mb=1280", "opts='-Xmx352m -XX:MaxDirectMemorySize=700m'");
  }

  @Test
  void warnsOfInitialHeapAboveRecommendedHeap() {
    assertThat(getOversizedRemedy(map -> map.property(PropertyKeys.XMS_BYTES, 1L << 30)))
        .contains("-Xmx320m", "lower -Xms to 320m");
  }

  @Test
  void virtualSizeIncludesChildProcesses() {
    assertThat(
            getOversizedRemedy(map ->
                map.gauge(Gauge.PEAK_VIRTUAL_BYTES, 5500)
                    .gauge(Gauge.PEAK_CHILD_VIRTUAL_BYTES, 2000)))
        .contains("memory.mb=2560");
  }

  @Test
  void namesMissingFactsInPlaceOfRecommendation() {
    Findings findings =
        evaluateRules(
            createExecutors(
                1,
                executor ->
                    executor
                        .property(PropertyKeys.ENGINE_VERSION, "")
                        .property(PropertyKeys.XMX_BYTES, "")
                        .property(PropertyKeys.SCHEDULER_INCREMENT_MB, "")
                        .withoutGauge(Gauge.PEAK_DIRECT_BYTES)));

    assertThat(findings.ranked).isEmpty();
    assertThat(findings.notMeasured)
        .contains(
            "oversized-memory: no recommendation for the executors, because the profiles do not"
                + " record Spark's version, -Xmx, the peaks of direct and native memory or"
                + " yarn.scheduler.minimum-allocation-mb.");
  }

  @Test
  void requestIsNoLimitIfRoundingIsUnknown() {
    assertThat(
            getIds(
                createMaps(
                    1408,
                    map ->
                        map.property(PropertyKeys.SCHEDULER_INCREMENT_MB, "")
                            .memory(1420, 300, 900, 900))))
        .isEmpty();
  }

  @Test
  void largerContainerRequiresMaximumAndStaysWithinIt() {
    List<UsageProfileBuilder> job = createMaps(1024, map -> map.children(0, 700));

    job.forEach(map -> map.property(PropertyKeys.SCHEDULER_MAXIMUM_MB, ""));
    assertThat(getFinding("memory-at-risk", job).remedy)
        .contains("do not record yarn.scheduler.maximum-allocation-mb")
        .doesNotContain("-Dmapreduce");

    job.add(
        new UsageProfileBuilder(0, 60)
            .yarn("mapreduce", 1, 1024, 512)
            .property(PropertyKeys.ROLE, "master")
            .property(PropertyKeys.SCHEDULER_MAXIMUM_MB, 1024));
    assertThat(getFinding("memory-at-risk", job).remedy)
        .contains("the cluster's maximum is 1.00 GB")
        .doesNotContain("-Dmapreduce");
  }

  @Test
  void raisesCpuRequestOfPodUpToItsLimit() {
    UnaryOperator<UsageProfileBuilder> pod =
        executor ->
            executor
                .property(PropertyKeys.CONTAINER, "")
                .property(PropertyKeys.CLUSTER_MANAGER, "kubernetes")
                .property(PropertyKeys.RESERVED_CORES, 0.5)
                .setting("spark.kubernetes.executor.request.cores", "500m")
                .cores(1);

    assertThat(getFinding("cpu-overcommit", createExecutors(1, pod)).remedy)
        .endsWith(": `--conf spark.kubernetes.executor.request.cores=1`");
    assertThat(
            getFinding(
                    "cpu-overcommit",
                    createExecutors(
                        1,
                        executor ->
                            pod.apply(executor)
                                .setting("spark.kubernetes.executor.limit.cores", "800m")))
                .remedy)
        .doesNotContain("--conf");
  }

  @Test
  void fractionalTaskCpusShareOneCore() {
    assertThat(
            getFinding(
                    "idle-cores",
                    createExecutors(8, executor -> executor.setting("spark.task.cpus", 0.5)))
                .remedy)
        .endsWith("--conf spark.executor.cores=1`");
  }

  @Test
  void reportsCoreSavingOnlyIfYarnSchedulesCores() {
    Finding byMemory =
        getFinding(
            "idle-cores", createMaps(1024, map -> map.property(PropertyKeys.RESERVED_CORES, 4)));
    Finding byBoth =
        getFinding(
            "idle-cores",
            createMaps(
                1024,
                map -> map.property(PropertyKeys.RESERVED_CORES, 4).dominantResourceCalculator()));

    assertThat(byMemory.severity).isEqualTo(Severity.INFO);
    assertThat(byMemory.summary).contains("frees nothing").doesNotContain("saves");
    assertThat(byBoth.severity).isEqualTo(Severity.WARNING);
    assertThat(byBoth.summary).contains("saves 12.0 core-min");
    assertThat(byBoth.remedy).endsWith("-Dmapreduce.map.cpu.vcores=1`");
  }

  @Test
  void removesOnlyUnusedExecutorSlots() {
    assertThat(getFinding("idle-cores", createExecutors(8, executor -> executor)).remedy)
        .endsWith("--conf spark.executor.cores=2`");
    assertThat(getFinding("idle-cores", createExecutors(2, executor -> executor)).remedy)
        .contains("mostly off-CPU")
        .doesNotContain("spark.executor.cores");
  }

  @Test
  void reportsOvercommitByTaskOrGcThreadsButNotByJit() {
    assertThat(getFinding("cpu-overcommit", createMaps(1024, map -> map.cores(2.9))).remedy)
        .contains("-Dmapreduce.map.cpu.vcores=3");
    assertThat(
            getFinding(
                    "cpu-overcommit",
                    createMaps(
                        1024,
                        map ->
                            map.cores(2.9)
                                .group(ThreadKind.GC, 1.9)
                                .property(PropertyKeys.GC_THREADS, 8)))
                .remedy)
        .contains("-XX:ParallelGCThreads=1");
    assertThat(
            getFinding("cpu-overcommit", createExecutors(2, executor -> executor.cores(4))).remedy)
        .contains("--conf spark.executor.cores=4` `--conf spark.task.cpus=2");
    assertThat(getIds(createMaps(1024, map -> map.cores(1.8).group(ThreadKind.JIT, 0.8))))
        .doesNotContain("cpu-overcommit");
  }

  @Test
  void reportsHostWithMoreWorkAsImbalanceOnly() {
    List<UsageProfileBuilder> job = createFourHostJob(12, 60, 100);

    Finding finding = getFinding("host-imbalance", job);

    assertThat(finding.hosts).containsExactly("node0");
    assertThat(finding.summary).contains("3.0× the work", "is not slower");
    assertThat(finding.lostNanos).isEqualTo(toNanos(360));
    assertThat(getIds(job)).doesNotContain("host-outlier");
  }

  @Test
  void doesNotReportImbalanceForSlowHostFastHostOrSkew() {
    assertThat(getIds(createFourHostJob(4, 180, 100)))
        .contains("host-outlier")
        .doesNotContain("host-imbalance");
    assertThat(getIds(createFourHostJob(12, 20, 100))).doesNotContain("host-imbalance");
    assertThat(getIds(createFourHostJob(1, 900, 1500))).doesNotContain("host-imbalance");
  }

  /** Three hosts each run four attempts of 60 s and 100 bytes. The parameters apply to node0. */
  private static List<UsageProfileBuilder> createFourHostJob(
      int tasks, double seconds, long bytes) {
    List<UsageProfileBuilder> job =
        createList(
            12,
            i ->
                new UsageProfileBuilder(60 * (i / 3), 60)
                    .host("node" + (1 + i % 3))
                    .task("map", 50, 100));
    job.addAll(
        createList(
            tasks,
            i ->
                new UsageProfileBuilder(seconds * i, seconds)
                    .host("node0")
                    .task("map", seconds * 5 / 6, bytes)));
    return job;
  }

  @Test
  void reportsOversizedMemoryForJobOfOneJvm() {
    assertThat(
            getIds(
                List.of(
                    new UsageProfileBuilder(0, 600)
                        .yarn("spark", 1, 9216, 8192)
                        .property(PropertyKeys.ROLE, "master"))))
        .containsExactly("oversized-memory");
  }

  private static List<UsageProfileBuilder> createMaps(
      int memoryMb, UnaryOperator<UsageProfileBuilder> change) {
    return createList(
        4,
        i ->
            change.apply(
                new UsageProfileBuilder(0, 60)
                    .yarn("mapreduce", 1, memoryMb, memoryMb * 4 / 5)
                    .task("map", 30, 100)));
  }

  private static List<UsageProfileBuilder> createExecutors(
      int cores, UnaryOperator<UsageProfileBuilder> change) {
    return createList(
        2,
        i ->
            change.apply(
                new UsageProfileBuilder(0, 60)
                    .yarn("spark", cores, 9216, 8192)
                    .task("1", 10, 100)
                    .task("1", 10, 100)));
  }

  private static String getOversizedRemedy(UnaryOperator<UsageProfileBuilder> change) {
    return getFinding("oversized-memory", createMaps(4096, change)).remedy;
  }

  private static Finding getFinding(String id, List<UsageProfileBuilder> job) {
    assertThat(getIds(job)).contains(id);
    return evaluateRules(job).ranked.get(getIds(job).indexOf(id));
  }

  private static List<String> getIds(List<UsageProfileBuilder> job) {
    return evaluateRules(job).ranked.stream().map(finding -> finding.id).toList();
  }

  private static Findings evaluateRules(List<UsageProfileBuilder> job) {
    return RuleCatalog.evaluate(new JobAnalysis(UsageProfileBuilder.buildJob(job)));
  }
}
