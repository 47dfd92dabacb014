package io.taskprof.report.rules;

import static io.taskprof.report.rules.FindingsProfileBuilder.createCpuBound;
import static io.taskprof.report.rules.FindingsProfileBuilder.evaluateRules;
import static io.taskprof.report.rules.FindingsProfileBuilder.getIds;
import static io.taskprof.report.rules.FindingsProfileBuilder.onHost;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.profile.Counter;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.job.Job;
import io.taskprof.report.rules.catalog.RuleCatalog;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for the JVM's garbage collector and JIT compiler. */
class JvmRulesTest {
  private static final String JDK_8_EVENTS = "jdk.GarbageCollection,jdk.CodeCacheStatistics";
  private static final String GENERATED =
      "org.apache.spark.sql.catalyst.expressions.GeneratedClass$";
  private static final String SYSTEM_GC = "java.lang.System.gc";
  private static final String RUNTIME_GC = "java.lang.Runtime.gc";

  @Test
  void attributesExplicitPausesToCallerInsteadOfGcPressure() {
    Finding finding =
        createPausedJvm()
            .stack(
                StackMetric.EXPLICIT_GC, 10, "app.Job.run", "app.Job.flush", SYSTEM_GC, RUNTIME_GC)
            .assertOnlyFinding("explicit-gc");

    assertThat(finding.lostNanos).isEqualTo(10_000_000_000L);
    assertThat(finding.summary).contains("50% of their wall time", "The caller is app.Job.flush.");
    assertThat(finding.remedy).isEqualTo("Remove the call of System.gc() from app.Job.flush.");
  }

  @Test
  void dividesPausesBetweenExplicitGcAndGcPressure() {
    Findings findings =
        createPausedJvm()
            .stack(StackMetric.EXPLICIT_GC, 2.5, "app.Job.flush", RUNTIME_GC)
            .evaluateRules();

    assertThat(findings.ranked)
        .map(finding -> finding.id + " " + finding.lostNanos)
        .containsExactly("gc-pressure 7500000000", "explicit-gc 2500000000");
  }

  @Test
  void extrapolatesToPausesBeforeJfrStarted() {
    Histogram pauseMicros = EncodedHistogram.newHistogram();
    pauseMicros.recordValueWithCount(100_000, 50);
    ProfileBuilder profile =
        createPausedJvm()
            .stack(StackMetric.EXPLICIT_GC, 5, "app.Job.flush", RUNTIME_GC)
            .build()
            .toBuilder();
    profile.addHistogram(EncodedHistogram.GC_PAUSE, EncodedHistogram.of(pauseMicros));

    Finding finding =
        FindingsProfileBuilder.assertOnlyFinding(
            "explicit-gc", RuleCatalog.evaluate(new JobAnalysis(Job.of(profile.build()))));
    assertThat(finding.lostNanos).isCloseTo(10_000_000_000L, withinPercentage(1));
  }

  @ParameterizedTest
  @CsvSource({
    "app.Reader.read, java.nio.Bits.reserveMemory, Reuse the direct buffers that app.Reader.read allocates",
    "io.netty.buffer.PoolArena.allocate, java.nio.Bits.reserveMemory, Raise -XX:MaxDirectMemorySize",
    "java.lang.Thread.run, org.apache.spark.ContextCleaner.$anonfun$start$1, Raise spark.cleaner.periodicGC.interval",
    "app.Job.map, sun.nio.ch.FileChannelImpl.map, Make fewer calls that lead to sun.nio.ch.FileChannelImpl.map from app.Job.map"
  })
  void keepsCollectionsThatLibrariesNeed(String outerFrame, String caller, String expected) {
    Finding finding =
        createPausedJvm()
            .stack(StackMetric.EXPLICIT_GC, 10, outerFrame, caller, SYSTEM_GC, RUNTIME_GC)
            .assertOnlyFinding("explicit-gc");

    assertThat(finding.remedy).startsWith(expected).containsIgnoringCase("do not");
  }

  @Test
  void reportsInputsThatJdk8Lacks() {
    Findings findings =
        createPausedJvm()
            .property(PropertyKeys.JVM_EVENTS, JDK_8_EVENTS)
            .stack(StackMetric.EXPLICIT_GC, 10)
            .evaluateRules();

    assertThat(getIds(findings)).containsExactly("explicit-gc");
    assertThat(findings.ranked.getFirst().remedy).contains("Do not use -XX:+DisableExplicitGC");
    assertThat(findings.notMeasured)
        .anyMatch(message -> message.startsWith("The caller in explicit-gc: "))
        .anyMatch(message -> message.startsWith("deoptimization-storm: "));
  }

  @Test
  void reportsAllFourRulesAsNotMeasuredWithoutJfr() {
    assertThat(createCpuBound(10, 0).evaluateRules().notMeasured)
        .anyMatch(message ->
            message.startsWith(
                "code-cache-full, deoptimization-storm, explicit-gc and interpreted-hot-method: "));
  }

  @Test
  void doesNotChargeStageWithGcOutsideItsAttempts() {
    createCpuBound(1.2, 0)
        .counter(Counter.GC_PAUSE_NANOS, 0.018e9)
        .gcThread("GC Thread#0", 4, 0)
        .gcPausesOutsideAttempts(2)
        .assertNoFindings();
  }

  @Test
  void chargesGcThreadsToStageThatWasPaused() {
    Finding finding =
        onHost("node")
            .task("light", 20, 1, 0)
            .counter(Counter.GC_PAUSE_NANOS, 0)
            .task("heavy", 20, 10, 0)
            .counter(Counter.GC_PAUSE_NANOS, 10e9)
            .group(ThreadKind.GC, 20)
            .assertOnlyFinding("gc-pressure");

    assertThat(finding.stages).containsExactly("heavy");
  }

  @Test
  void reportsMethodThatStaysInterpreted() {
    Finding finding =
        createInterpretingJvm("app.Row.project", 10, 10)
            .assertOnlyFinding("interpreted-hot-method");

    assertThat(finding.lostNanos).isEqualTo(9_000_000_000L);
    assertThat(finding.remedy).startsWith("Split app.Row.project ");
    assertThat(finding.stacks.top.getFirst().stack.getFrames())
        .containsExactly("app.Job.run", "app.Row.project");
  }

  @ParameterizedTest
  @CsvSource({
    "GeneratedIteratorForCodegenStage1.processNext, 65535, Set spark.sql.codegen.hugeMethodLimit=8000",
    "GeneratedIteratorForCodegenStage1.processNext, 8000, Add -XX:-DontCompileHugeMethods to spark.executor.extraJavaOptions",
    "SpecificUnsafeProjection.apply, 65535, Add -XX:-DontCompileHugeMethods to spark.executor.extraJavaOptions"
  })
  void recommendsHugeMethodLimitOnlyWhereItHasAnEffect(
      String method, String limit, String expected) {
    Finding finding =
        createInterpretingJvm(GENERATED + method, 10, 10)
            .property(PropertyKeys.ENGINE, "spark")
            .property(
                PropertyKeys.SETTING_PREFIX + EngineSetting.SPARK_HUGE_METHOD_LIMIT.key, limit)
            .assertOnlyFinding("interpreted-hot-method");

    assertThat(finding.remedy).startsWith(expected);
  }

  @Test
  void recommendsCompilerIfJvmHasNone() {
    Finding finding =
        createInterpretingJvm("app.Row.project", 10, 10)
            .property(PropertyKeys.INTERPRETER_ONLY, "true")
            .assertOnlyFinding("interpreted-hot-method");

    assertThat(finding.remedy).startsWith("Remove -Xint");
  }

  @Test
  void ignoresMethodThatWasCompiledLater() {
    createInterpretingJvm("app.Row.project", 4, 20).assertNoFindings();
  }

  @Test
  void ignoresWarmUpOfManyMethods() {
    FindingsProfileBuilder jvm = createCpuBound(10, 0);
    for (int index = 0; index < 10; index++) {
      jvm.stack(StackMetric.USER, 0.8, "app.Job.step" + index)
          .stack(StackMetric.INTERPRETED, 0.8, "app.Job.step" + index);
    }
    jvm.assertNoFindings();
  }

  @Test
  void ignoresWarmUpOfOneMethodInManyJvms() {
    assertThat(
            evaluateRules(
                    Stream.generate(() -> createInterpretingJvm("app.Row.project", 0.8, 0.8))
                        .limit(3)
                        .toList())
                .ranked)
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "48, -XX:ReservedCodeCacheSize=240m",
    "240, -XX:ReservedCodeCacheSize=480m",
    "1536, -XX:ReservedCodeCacheSize=2048m",
    "2048, fewer classes"
  })
  void attributesInterpretationToFullCodeCache(long megabytes, String expected) {
    Finding finding =
        createInterpretingJvm("app.Row.project", 10, 10)
            .property(PropertyKeys.FULL_CODE_CACHE_BYTES, Long.toString(megabytes << 20))
            .assertOnlyFinding("code-cache-full");

    assertThat(finding.lostNanos).isEqualTo(9_000_000_000L);
    assertThat(finding.summary).contains("app.Row.project");
    assertThat(finding.remedy).contains(expected);
  }

  @Test
  void ignoresFullCodeCacheIfHotCodeIsCompiled() {
    createInterpretingJvm("app.Row.project", 0.5, 20)
        .property(PropertyKeys.FULL_CODE_CACHE_BYTES, "50000000")
        .assertNoFindings();
  }

  @Test
  void attributesInterpretationAfterTrapsToDeoptimizationStorm() {
    Finding finding =
        createInterpretingJvm("app.Codec.decode", 3, 5)
            .property(PropertyKeys.ENGINE, "mapreduce")
            .stack(StackMetric.DEOPTIMIZATION, 1, "app.Codec.decode")
            .assertOnlyFinding("deoptimization-storm");

    assertThat(finding.lostNanos).isEqualTo(3_000_000_000L);
    assertThat(finding.summary).contains("app.Codec.decode");
    assertThat(finding.remedy)
        .contains("-XX:PerMethodRecompilationCutoff=10000", "mapreduce.map.java.opts");
  }

  @Test
  void ignoresRareDeoptimizations() {
    createCpuBound(20, 0)
        .stack(StackMetric.DEOPTIMIZATION, 0.5, "app.Codec.decode")
        .assertNoFindings();
  }

  private static FindingsProfileBuilder createPausedJvm() {
    return onHost("node")
        .task("4", 20, 10, 0)
        .counter(Counter.GC_PAUSE_NANOS, 10e9)
        .group(ThreadKind.GC, 10);
  }

  /** {@code method} has half of the attempt's CPU time, which is {@code selfSeconds}. */
  private static FindingsProfileBuilder createInterpretingJvm(
      String method, double interpretedSeconds, double selfSeconds) {
    return createCpuBound(2 * selfSeconds, 0)
        .stack(StackMetric.USER, selfSeconds, "app.Job.run", method)
        .stack(StackMetric.INTERPRETED, interpretedSeconds, method);
  }
}
