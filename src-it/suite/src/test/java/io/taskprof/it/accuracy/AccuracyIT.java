package io.taskprof.it.accuracy;

import static io.taskprof.it.output.CollapsedOutput.sumWeights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.it.output.Profiles;
import io.taskprof.it.output.ReportJson;
import io.taskprof.it.tpch.ExecutorProfile;
import io.taskprof.jobs.accuracy.BlockingWorkload;
import io.taskprof.jobs.accuracy.CountedLoop;
import io.taskprof.jobs.accuracy.PhasedWorkload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares taskprof's stacks with the times that workloads measure on their own clocks. */
class AccuracyIT {
  /** See {@link #assertErrorWithinBound}. */
  private static final double MAX_STANDARD_ERRORS = 4;

  private static final long WAIT_MICROS = 1_000_000;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "8, TASKPROF, 0.026",
    "11, TASKPROF, 0.012",
    "17, TASKPROF, 0.019",
    "21, TASKPROF, 0.020",
    "25, TASKPROF, 0.005",
    // Thread dumps alone have no documented error, so they get the largest of the others.
    "25, DUMPS, 0.026"
  })
  void cpuFractionsMatchThreadClock(int version, Profiler profiler, double documentedError)
      throws IOException {
    Jdk jdk = TestAssumptions.requireJdk(version);
    String stdout =
        jdk.java(profiler.getFlags(jdk, directory), Workload.PLANTED.getArguments(8)).readStdout();
    Map<String, Double> expected = MethodWeights.parseOutput("MEASURED", stdout);
    String stacks = profiler.readStacks(directory, "cpu");
    Map<String, Double> cpu = MethodWeights.parseCollapsed(stacks);
    Map<String, Double> system =
        MethodWeights.parseCollapsed(profiler.readStacks(directory, "system"));

    // The error of JFR without taskprof is 0.6.
    assertErrorWithinBound(expected, cpu, countSamples(), documentedError, 0.2);
    assertThat(MethodWeights.getTotal(cpu)).isGreaterThan(0.9 * MethodWeights.getTotal(expected));
    assertThat(MethodWeights.getFraction(cpu, "waitForSocket")).isLessThan(0.04);
    assertThat(
            MethodWeights.getFraction(system, "readSingleBytes")
                + MethodWeights.getFraction(system, "touchPages"))
        .isGreaterThan(0.7);
    assertThat(MethodWeights.getFraction(system, "touchPages")).isGreaterThan(0.1);

    double totalMicros =
        1e6 * ReportJson.getCpuSeconds(ReportJson.fromProfiles(directory).json().get("totals"));
    assertThat((double) sumWeights(stacks)).isCloseTo(totalMicros, withinPercentage(0.5));
    assertThat((double) sumWeights(stacks, "SelectorImpl.doSelect"))
        .isLessThan(0.005 * totalMicros);
  }

  @ParameterizedTest
  @CsvSource({"8, 0.016", "17, 0.018", "25, 0.014"})
  void attributesStubsAndRuntimeCallsToTheirCallers(int version, double documentedError)
      throws IOException {
    Jdk jdk = TestAssumptions.requireJdk(version);
    String stdout =
        jdk.java(Profiler.TASKPROF.getFlags(jdk, directory), Workload.STUBS.getArguments(15))
            .readStdout();

    Map<String, Double> expected = MethodWeights.parseOutput("MEASURED", stdout);
    Map<String, Double> cpu =
        MethodWeights.parseCollapsed(Profiler.TASKPROF.readStacks(directory, "cpu"));
    // Before JDK 25 only thread dumps sample the stubs. The profile does not count them separately,
    // so this assumes that they are half of all samples.
    long sampleCount = version < 25 ? countSamples() / 2 : countSamples();
    // The error of JFR's samples alone is 0.5.
    assertErrorWithinBound(expected, cpu, sampleCount, documentedError, 0.15);
    assertThat(MethodWeights.getTotal(cpu)).isGreaterThan(0.95 * MethodWeights.getTotal(expected));
  }

  /**
   * A phase of 3 s has about 100 samples at the steady rate. The documented error of up to 4.6% is
   * a mean relative error of 9% per phase, and each phase may have about twice that.
   */
  @Test
  void phaseCpuTimesMatchThreadClockAtSteadySampleRate() throws IOException {
    Jdk jdk = Jdk.current();
    String stdout =
        jdk.java(
                Profiler.TASKPROF.getFlags(jdk, directory),
                List.of("-cp", Project.JOBS_JAR, PhasedWorkload.class.getName(), 25),
                List.of("parseText", "throwExceptions", "sortNumbers", "compress"))
            .readStdout();

    Map<String, Double> cpu =
        MethodWeights.parseCollapsed(Profiler.TASKPROF.readStacks(directory, "cpu"));
    assertThat(MethodWeights.parseOutput("MEASURED", stdout))
        .hasSize(4)
        .allSatisfy((method, micros) ->
            assertThat(cpu.get(method)).as(method).isCloseTo(micros, withinPercentage(20)));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void requestsNoSafepointDuringALongCountedLoop(int version) throws IOException {
    Jdk jdk = TestAssumptions.requireJdk(version);
    List<String> log =
        jdk.java(
                Profiler.TASKPROF.getFlags(jdk, directory),
                List.of("-XX:+UseSerialGC", "-Xlog:safepoint"),
                List.of("-cp", Project.JOBS_JAR, CountedLoop.class.getName(), 8))
            .readStdout()
            .lines()
            .toList();

    List<String> duringLoops =
        log.stream()
            .dropWhile(line -> !line.equals("LOOPING"))
            .takeWhile(line -> !line.startsWith("STALLED"))
            .toList();
    assertThat(log).anyMatch(line -> line.contains("Safepoint \"JFR"));
    assertThat(duringLoops).isNotEmpty().noneMatch(line -> line.matches(".*\"(JFR|ThreadDump).*"));
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void attributesWaitsAndAllocationsAndKeepsRootsOfDeepStacks(int version) throws IOException {
    Jdk jdk = TestAssumptions.requireJdk(version);
    jdk.java(
            Profiler.TASKPROF.getFlags(jdk, directory),
            "-Xmn256m",
            "-cp",
            Project.JOBS_JAR,
            BlockingWorkload.class.getName(),
            2500)
        .run()
        .requireSuccess();
    String waits = Profiler.TASKPROF.readStacks(directory, "wait");
    String locks = Profiler.TASKPROF.readStacks(directory, "lock");

    for (String method : List.of("waitForMonitor", "waitForLock", "waitInSleep", "waitForPipe")) {
      assertThat(sumWeights(waits, "BlockingWorkload." + method))
          .as(waits)
          .isCloseTo(WAIT_MICROS, withinPercentage(35));
    }
    assertThat(sumWeights(locks, "BlockingWorkload.waitForMonitor;java.lang.Object"))
        .as(locks)
        .isCloseTo(WAIT_MICROS, withinPercentage(35));
    assertThat(sumWeights(locks, "ReentrantLock$NonfairSync"))
        .as(locks)
        .isCloseTo(WAIT_MICROS, withinPercentage(35));
    assertThat(locks).doesNotContain("waitInSleep", "waitForPipe");
    assertThat(
            sumWeights(
                Profiler.TASKPROF.readStacks(directory, "alloc"),
                "BlockingWorkload.allocate;long[]"))
        .isCloseTo(16_000_000_000L, withinPercentage(25));
    assertThat(
            Profiler.TASKPROF
                .readStacks(directory, "cpu")
                .lines()
                .filter(line -> line.contains("BlockingWorkload.recurse")))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("io.taskprof.jobs.accuracy.BlockingWorkload.main;"));
    Profiles.readWithoutErrors(directory.resolve("profile.jsonl"));
  }

  /**
   * Asserts {@code error < documentedError + 2 / sqrt(sampleCount)}, and {@code error < maxError}.
   *
   * <p>{@code documentedError} is the benchmark's result for this workload and JDK, from a run of
   * two minutes. It bounds the systematic error. These runs last 8 or 15 s, which adds sampling
   * error.
   *
   * <p>The error is a total variation distance, so it equals the largest excess of the reported
   * over the measured fraction of any subset of the methods. With n independent samples, a subset's
   * fraction p has the standard error {@code sqrt(p * (1 - p) / n) <= 0.5 / sqrt(n)}. An excess of
   * four standard errors has the probability 3.2e-5. Five methods have 30 proper subsets and seven
   * have 126, so sampling error fails a run with a probability below 0.1% or 0.4%.
   *
   * <p>n is read from the profile, because it varies tenfold with the JDK and the machine's load.
   * The sampling term is 0.1 for n = 400 and 0.05 for n = 1,600. {@code maxError} keeps a profiler
   * that takes too few samples from widening its own bound.
   */
  private static void assertErrorWithinBound(
      Map<String, Double> expected,
      Map<String, Double> actual,
      long sampleCount,
      double documentedError,
      double maxError) {

    double maxStandardError = 0.5 / Math.sqrt((double) sampleCount);
    double bound = Math.min(maxError, documentedError + MAX_STANDARD_ERRORS * maxStandardError);
    double error = MethodWeights.computeError(expected, actual);
    System.out.printf("error %.3f, bound %.3f, %d samples%n", error, bound, sampleCount);
    assertThat(error)
        .as("%s for %s, from %d samples", actual, expected, sampleCount)
        .isLessThan(bound);
  }

  private long countSamples() throws IOException {
    return ExecutorProfile.read(directory.resolve("profile.jsonl")).countTaskSamples();
  }
}
