package io.taskprof.report.rules;

import static io.taskprof.report.analysis.memory.MemoryPart.CHILDREN;
import static io.taskprof.report.analysis.memory.MemoryPart.DIRECT;
import static io.taskprof.report.analysis.memory.MemoryPart.LIVE_HEAP;
import static io.taskprof.report.analysis.memory.MemoryPart.METASPACE;
import static io.taskprof.report.analysis.memory.MemoryPart.OTHER_NATIVE;
import static io.taskprof.report.analysis.memory.MemoryPart.RESIDENT_HEAP;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.compact.SnapshotDownsampler;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.job.Job;
import io.taskprof.report.rules.catalog.RuleCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryRulesTest {
  private static final String OUT_OF_MEMORY = "java.lang.OutOfMemoryError";
  private static final String GROWTH = "native-memory-growth";
  private static final String[] DEFLATER_STACK = {
    "app.Writer.pack", "java.util.zip.Deflater.<init>", "java.util.zip.Deflater.init"
  };

  @Test
  void peaksSurviveDownsampling() {
    MemoryProfileBuilder jvm =
        new MemoryProfileBuilder()
            .part(DIRECT, second -> second == 5 ? 200 : 10)
            .part(OTHER_NATIVE, second -> second == 12 ? 900 : 60)
            .part(METASPACE, second -> second == 17 ? 90 : 30);

    Job job = Job.of(SnapshotDownsampler.downsample(jvm.build(), 2, 2));
    MemoryUsage peak = new JobAnalysis(job).containerGroups.get(0).peak;

    assertThat(List.of(peak.directMb, peak.otherNativeMb, peak.metaspaceMb, peak.offHeapMb))
        .containsExactly(200.0, 900.0, 90.0, 940.0);
  }

  @Test
  void heapErrorWithoutContainerLimitHasRateAndStacksOfGrowthPeriod() {
    Finding finding =
        getFailure(
            createFailedJvm("heap")
                .part(LIVE_HEAP, second -> 100 + 40 * Math.max(0, second - 10))
                .samples(StackMetric.ALLOCATED, 0, 8, 9L << 30, "app.Reader.parse", "byte[]")
                .samples(StackMetric.ALLOCATED, 12, 20, 1L << 30, "app.Join.collect", "byte[]"));

    assertThat(finding.summary)
        .isEqualTo(
            "The JVM on node1 exhausted its heap of 512 MB: the live heap grew from 100 MB to 500"
                + " MB in 10.0 s (40.0 MB/s). The top allocation site meanwhile was"
                + " app.Join.collect.");
    assertThat(finding.remedy).contains("-Xmx1024m");
    assertThat(finding.lostNanos).isEqualTo(20_000_000_000L);
  }

  @Test
  void directErrorNamesCallerFromErrorStackAndDoesNotEnlargeHeap() {
    Finding finding =
        getFailure(
            createFailedJvm("direct")
                .part(DIRECT, second -> 10 + 25 * second)
                .part(LIVE_HEAP, _ -> 290)
                .outcome(
                    Outcome.FAILED,
                    OUT_OF_MEMORY,
                    "app.Cache.put",
                    "java.nio.ByteBuffer.allocateDirect"));

    assertThat(finding.summary)
        .contains("direct memory of 512 MB", "(25.0 MB/s)", "allocated in app.Cache.put");
    assertThat(finding.remedy).contains("in app.Cache.put, reuse direct buffers");
  }

  @Test
  void errorsOutsideJobCodeDoubleTheirOwnLimit() {
    assertThat(getFailure(createFailedJvm("direct").part(DIRECT, second -> 25 * second)).remedy)
        .contains("-XX:MaxDirectMemorySize=1024m", "-Xmx512m");
    assertThat(
            getFailure(
                    createFailedJvm("metaspace")
                        .property(PropertyKeys.MAX_METASPACE_BYTES, 128 << 20)
                        .part(METASPACE, second -> 28 + 5 * second))
                .remedy)
        .contains("-XX:MaxMetaspaceSize=256m");
  }

  @Test
  void threadLimitIsNotTreatedAsFullHeap() {
    List<Finding> findings = evaluate(createFailedJvm("threads").part(LIVE_HEAP, _ -> 290));

    assertThat(findings).noneMatch(finding -> finding.isFatal);
    assertThat(findings).anyMatch(finding -> finding.remedy.startsWith("Start fewer threads"));
  }

  @Test
  void exitOnErrorIsInferredOnlyWithFlagAndNearlyFullHeap() {
    MemoryProfileBuilder jvm =
        new MemoryProfileBuilder()
            .outcome(Outcome.UNKNOWN, "")
            .part(LIVE_HEAP, second -> 60 + 20 * second);
    assertThat(evaluate(jvm)).noneMatch(finding -> finding.isFatal);

    jvm.property(PropertyKeys.EXITS_ON_OUT_OF_MEMORY, true);
    assertThat(getFailure(jvm).summary).contains("probably exhausted its heap", "(20.0 MB/s)");

    jvm.part(LIVE_HEAP, second -> 60 + 5 * second);
    assertThat(evaluate(jvm)).noneMatch(finding -> finding.isFatal);
  }

  @Test
  void killNamesPartThatGrewLastInsteadOfLargestPart() {
    Finding finding =
        getFailure(
            createJvmInCgroup(1024)
                .outcome(Outcome.UNKNOWN, "")
                .part(RESIDENT_HEAP, second -> Math.min(500, 200 * second))
                .part(OTHER_NATIVE, second -> 60 + 20 * second)
                .samples(StackMetric.SYSTEM, 0, 20, 400_000, DEFLATER_STACK));

    assertThat(finding.summary)
        .contains(
            "probably killed at its memory limit of 1.00 GB",
            "other native memory grew from 60.0 MB to 460 MB in 20.0 s (20.0 MB/s)");
    assertThat(finding.remedy).contains("in app.Writer.pack, close each compression stream");
  }

  @Test
  void runningJvmThatStaysBelowItsLimitIsNoFailure() {
    MemoryProfileBuilder jvm =
        createJvmInCgroup(610)
            .outcome(Outcome.UNKNOWN, "")
            .part(RESIDENT_HEAP, second -> Math.min(500, 200 * second));

    assertThat(evaluate(jvm)).noneMatch(finding -> finding.isFatal);
  }

  @Test
  void killOfPythonWorkerIsTakenFromCgroupCounter() {
    MemoryProfileBuilder jvm =
        createJvmInCgroup(1024)
            .property(PropertyKeys.END, "exit")
            .part(CHILDREN, second -> second == 20 ? 0 : 30 * second)
            .outcome(
                Outcome.FAILED,
                "org.apache.spark.SparkException",
                "org.apache.spark.api.python.PythonRunner.read");
    assertThat(evaluate(jvm)).noneMatch(finding -> finding.isFatal);

    assertThat(getFailure(jvm.cgroupKills(3, 4)).summary)
        .contains("Python workers grew from 0 B to 570 MB in 19.0 s (30.0 MB/s)");
  }

  @Test
  void steadyGrowthHasAllocatorAndTimeToLimit() {
    Finding finding =
        evaluate(
                createJvmInCgroup(2000)
                    .part(OTHER_NATIVE, second -> 60 + 20 * second)
                    .samples(
                        StackMetric.SYSTEM,
                        0,
                        20,
                        900_000,
                        "app.Reader.read",
                        "java.io.FileInputStream.read")
                    .samples(StackMetric.SYSTEM, 0, 20, 400_000, DEFLATER_STACK))
            .getFirst();

    assertThat(finding.id).isEqualTo(GROWTH);
    assertThat(finding.summary)
        .contains("(20.0 MB/s)", "allocated in app.Writer.pack", "after another 60.0 s");
  }

  @Test
  void inflaterOfClassLoadingIsNotBlamed() {
    Finding finding =
        evaluate(
                new MemoryProfileBuilder()
                    .part(OTHER_NATIVE, second -> 60 + 20 * second)
                    .samples(
                        StackMetric.SYSTEM,
                        0,
                        20,
                        400_000,
                        "app.Main.main",
                        "java.lang.ClassLoader.loadClass",
                        "java.util.zip.Inflater.<init>"))
            .getFirst();

    assertThat(finding.id).isEqualTo(GROWTH);
    assertThat(finding.remedy).contains("NativeMemoryTracking");
  }

  @Test
  void boundedOrExplainedIncreasesAreNotGrowth() {
    List<MemoryProfileBuilder> jvms =
        List.of(
            new MemoryProfileBuilder().part(OTHER_NATIVE, second -> Math.min(600, 50 * second)),
            new MemoryProfileBuilder().part(OTHER_NATIVE, second -> second < 12 ? 60 : 900),
            new MemoryProfileBuilder().part(DIRECT, second -> 100 * (second % 5)),
            new MemoryProfileBuilder().part(RESIDENT_HEAP, second -> 25 * second),
            new MemoryProfileBuilder()
                .part(OTHER_NATIVE, second -> 60 + 20 * second)
                .part(METASPACE, second -> 8 * second),
            new MemoryProfileBuilder()
                .part(OTHER_NATIVE, second -> 60 + 20 * second)
                .gauge(Gauge.FILE_RESIDENT_BYTES, second -> 20 * second));

    assertThat(jvms)
        .allSatisfy(
            jvm -> assertThat(evaluate(jvm)).noneMatch(finding -> finding.id.equals(GROWTH)));
  }

  private static MemoryProfileBuilder createFailedJvm(String kind) {
    return new MemoryProfileBuilder()
        .property(PropertyKeys.MEMORY_FAILURE, kind)
        .outcome(Outcome.FAILED, OUT_OF_MEMORY);
  }

  private static MemoryProfileBuilder createJvmInCgroup(int limitMb) {
    return new MemoryProfileBuilder()
        .property(PropertyKeys.HOST_PREFIX + HostSettingKeys.CGROUP_MEMORY_MB, limitMb);
  }

  /** Asserts that the first finding reports a failure, and returns it. */
  private static Finding getFailure(MemoryProfileBuilder jvm) {
    Finding first = evaluate(jvm).getFirst();
    assertThat(first.id).isEqualTo("memory-at-risk");
    assertThat(first.isFatal).isTrue();
    return first;
  }

  private static List<Finding> evaluate(MemoryProfileBuilder jvm) {
    return RuleCatalog.evaluate(new JobAnalysis(Job.of(jvm.build()))).ranked;
  }
}
