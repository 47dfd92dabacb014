package io.taskprof.it.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.cli.jfr.JfrImporter;
import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.AsyncProfiler;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.profile.Profile;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongBiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Recordings of {@code RecordedWorkload}, against its known times and async-profiler's converter.
 */
class AsyncProfilerRecordingIT {
  private static final String WORKLOAD = "io.taskprof.jobs.jfr.RecordedWorkload";
  private static final double PHASE_SECONDS = 0.4;
  private static final Set<StackMetric> CPU = Set.of(StackMetric.USER, StackMetric.SYSTEM);

  record Run(String version, String options) {
    Path getFile() {
      return directory.resolve((version + "-" + options).replaceAll("[=,]", "_") + ".jfr");
    }

    Profile readProfile() throws IOException {
      return JfrImporter.readProfile(getFile()).orElseThrow();
    }

    double getWaitSeconds() throws IOException {
      return Double.parseDouble(
          Files.readString(Path.of(getFile() + ".txt"))
              .replaceFirst("(?s).*waitSeconds=(\\S+).*", "$1"));
    }
  }

  private static final Run JFR_SYNC = new Run(AsyncProfiler.LATEST, "event=cpu,jfrsync=default");
  private static final Run ALL_EVENTS =
      new Run(AsyncProfiler.LATEST, "event=ctimer,wall=20ms,alloc=64k,lock");

  /** A timer of 1 ms fires only once in each kernel tick. */
  static final List<Run> CPU_RUNS =
      List.of(new Run("2.9", "event=cpu"), new Run("3.0", "event=itimer,interval=1ms"), JFR_SYNC);

  static final List<Run> WALL_ONLY_RUNS =
      List.of(
          new Run("2.9", "event=wall,interval=20ms"),
          new Run("3.0", "event=wall"),
          new Run(AsyncProfiler.LATEST, "event=wall,interval=20ms"));

  /**
   * One sampler can sample the other's signal handler without its caller, which loses that CPU
   * time.
   */
  static final List<Run> TWO_SAMPLER_RUNS =
      List.of(new Run("3.0", "event=itimer,wall=20ms"), ALL_EVENTS);

  static final List<Run> WALL_RUNS =
      Stream.concat(WALL_ONLY_RUNS.stream(), TWO_SAMPLER_RUNS.stream()).toList();

  @TempDir static Path directory;

  /** async-profiler 2.9 and 3.0 predate JDK 25. */
  @BeforeAll
  static void recordWorkloads() throws Exception {
    TestAssumptions.requireChildProcesses();
    Jdk oldJdk = TestAssumptions.requireJdk(17);
    try (ExecutorService executor = Executors.newFixedThreadPool(2)) {
      for (var result :
          Stream.concat(CPU_RUNS.stream(), WALL_RUNS.stream())
              .map(run ->
                  executor.submit(() -> {
                    Jdk jdk = run.version.equals(AsyncProfiler.LATEST) ? Jdk.current() : oldJdk;
                    String stdout = runWorkload(jdk, run, run.getFile());
                    return Files.writeString(Path.of(run.getFile() + ".txt"), stdout);
                  }))
              .toList()) {
        result.get();
      }
    }
  }

  @ParameterizedTest
  @FieldSource({"CPU_RUNS", "WALL_ONLY_RUNS"})
  void cpuTimeMatchesThreadClock(Run run) throws IOException {
    Profile profile = run.readProfile();

    assertThat(getSeconds(profile, CPU, "burnCpu"))
        .isCloseTo(3 * PHASE_SECONDS, withinPercentage(15));
    assertThat(getSeconds(profile, CPU, "waitInSleep")).isLessThan(0.1 * PHASE_SECONDS);
    assertThat(profile.attempts.getFirst().wallNanos / 1e9)
        .isBetween(run.getWaitSeconds(), run.getWaitSeconds() + 10);
  }

  @ParameterizedTest
  @FieldSource("WALL_RUNS")
  void wallClockSamplesGiveEachWaitOnce(Run run) throws Exception {
    Profile profile = run.readProfile();
    // Earlier versions follow frame pointers, which libc may lack, and so may miss the monitor.
    boolean hasJvmFrames =
        run.version.equals(AsyncProfiler.LATEST)
            || convert(run, "waitForMonitor").toString().contains("ObjectMonitor::enter");
    Map<String, StackMetric> expected =
        Map.of(
            "waitForStampedLock", StackMetric.LOCK_WAIT,
            "waitForMonitor", hasJvmFrames ? StackMetric.LOCK_WAIT : StackMetric.UNKNOWN_WAIT,
            "waitForPipe", StackMetric.IO_WAIT,
            "waitInSleep", StackMetric.PARK);

    for (var wait : expected.entrySet()) {
      assertThat(getSeconds(profile, Set.of(wait.getValue()), wait.getKey()))
          .as(wait.getKey())
          .isCloseTo(run.getWaitSeconds(), withinPercentage(15));
    }
  }

  @ParameterizedTest
  @FieldSource("CPU_RUNS")
  void cpuSampleCountsMatchConverter(Run run) throws Exception {
    assertThat(sumByStack(run.readProfile(), CPU, "burnCpu", WeightedStacks::getCount))
        .isNotEmpty()
        .isEqualTo(convert(run, "burnCpu"));
  }

  @ParameterizedTest
  @FieldSource("WALL_RUNS")
  void sleepingSampleCountsMatchConverter(Run run) throws Exception {
    assertThat(
            sumByStack(
                run.readProfile(),
                Set.of(StackMetric.PARK),
                "waitInSleep",
                WeightedStacks::getCount))
        .isNotEmpty()
        .isEqualTo(convert(run, "waitInSleep", "--state", "sleeping"));
  }

  @ParameterizedTest
  @FieldSource("TWO_SAMPLER_RUNS")
  void wallClockSamplesAreNotAddedToCpuSamples(Run run) throws Exception {
    assertThat(sumByStack(run.readProfile(), CPU, "burnCpu", WeightedStacks::getCount))
        .isNotEmpty()
        .isEqualTo(convert(run, "burnCpu", "--cpu"));
  }

  @Test
  void allocatedBytesMatchConverter() throws Exception {
    assertThat(
            sumByStack(
                ALL_EVENTS.readProfile(),
                Set.of(StackMetric.ALLOCATED),
                "burnCpu",
                WeightedStacks::getAmount))
        .isNotEmpty()
        .isEqualTo(convert(ALL_EVENTS, "burnCpu", "--alloc", "--total"));
  }

  @Test
  void stampedLockParkIsLockWait() throws IOException {
    assertThat(Command.taskprof("stacks", JFR_SYNC.getFile(), "--kind", "lock").readStdout())
        .containsPattern("waitForStampedLock;.*;java.util.concurrent.locks.StampedLock \\d+");
    assertThat(
            getSeconds(JFR_SYNC.readProfile(), Set.of(StackMetric.LOCK_WAIT), "waitForStampedLock"))
        .isCloseTo(JFR_SYNC.getWaitSeconds(), withinPercentage(15));
  }

  @Test
  void concatenatedRecordingsGiveSameStacksOnEveryJdk() throws IOException {
    Path parts = Files.createDirectory(directory.resolve("parts"));
    runWorkload(
        Jdk.current(), new Run(AsyncProfiler.LATEST, "event=cpu,loop=1s"), parts.resolve("%n.jfr"));
    Path concatenated = directory.resolve("concatenated.jfr");
    try (Stream<Path> files = Files.list(parts)) {
      for (Path part : files.sorted().toList()) {
        Files.write(
            concatenated,
            Files.readAllBytes(part),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      }
    }
    assertThat(parts.resolve("1.jfr")).exists();

    Profile profile = JfrImporter.readProfile(concatenated).orElseThrow();
    assertThat(profile.attempts).hasSize(1);
    for (String phase : List.of("runFirstPhase", "runSecondPhase", "runThirdPhase")) {
      assertThat(getSeconds(profile, CPU, phase))
          .as(phase)
          .isCloseTo(PHASE_SECONDS, withinPercentage(25));
    }
    List<String> expected = printWorkloadStacks(Jdk.current(), parts);
    assertThat(expected).isNotEmpty();
    for (int version : new int[] {8, 17, 25}) {
      assertThat(printWorkloadStacks(TestAssumptions.requireJdk(version), concatenated))
          .isEqualTo(expected);
    }
  }

  @Test
  void reportIsIdenticalOnEveryJdk() {
    List<String> reports =
        Stream.of(8, 17, 25)
            .map(version ->
                TestAssumptions.requireJdk(version)
                    .java(
                        "-jar",
                        Project.JAR,
                        "report",
                        JFR_SYNC.getFile(),
                        ALL_EVENTS.getFile(),
                        "--format",
                        "json")
                    .readStdout())
            .toList();

    assertThat(reports.getFirst()).contains("burnCpu");
    assertThat(reports).containsOnly(reports.getFirst());
  }

  private static String runWorkload(Jdk jdk, Run run, Path file) {
    String flag = AsyncProfiler.createFlag(run.version, run.options + ",jfr,file=" + file);
    return jdk.java(flag, "-cp", Project.JOBS_JAR, WORKLOAD).in(directory).readStdout();
  }

  private static List<String> printWorkloadStacks(Jdk jdk, Path input) {
    return jdk.java("-jar", Project.JAR, "stacks", input)
        .readStdout()
        .lines()
        .filter(line -> line.contains("burnCpu"))
        .sorted()
        .toList();
  }

  private static double getSeconds(Profile profile, Set<StackMetric> metrics, String method) {
    return sumByStack(profile, metrics, method, WeightedStacks::getAmount).values().stream()
            .mapToLong(Long::longValue)
            .sum()
        / 1e6;
  }

  /** Sums the stacks that contain the workload's {@code method}. */
  private static Map<String, Long> sumByStack(
      Profile profile,
      Set<StackMetric> metrics,
      String method,
      ToLongBiFunction<WeightedStacks, Integer> column) {
    Map<String, Long> sums = new TreeMap<>();
    for (WeightedStacks weights : profile.weightedStacks) {
      for (int row = 0; row < weights.size(); row++) {
        if (metrics.contains(weights.metric)
            && weights.getStack(row).getFrames().contains(WORKLOAD + "." + method)) {
          sums.merge(
              normalize(weights.getStack(row).toString()),
              column.applyAsLong(weights, row),
              Long::sum);
        }
      }
    }
    return sums;
  }

  /** As {@link #sumByStack}, from the converter's collapsed stacks. */
  private static Map<String, Long> convert(Run run, String method, String... options)
      throws Exception {
    Path output = Files.createTempFile(directory, "converted", ".txt");
    one.convert.Main.main(
        Stream.concat(
                Arrays.stream(options),
                Stream.of("--dot", "-o", "collapsed", run.getFile().toString(), output.toString()))
            .toArray(String[]::new));
    Map<String, Long> sums = new TreeMap<>();
    for (String line : Files.readAllLines(output)) {
      if (line.contains(WORKLOAD + "." + method)) {
        int separator = line.lastIndexOf(' ');
        sums.merge(
            normalize(line.substring(0, separator)),
            Long.parseLong(line.substring(separator + 1)),
            Long::sum);
      }
    }
    return sums;
  }

  /** Removes the converter's frame-type suffixes, and the lambda proxies that it numbers. */
  private static String normalize(String stack) {
    return Arrays.stream(stack.split(";"))
        .filter(frame -> !frame.contains("$$Lambda"))
        .map(frame -> frame.replaceFirst("_\\[\\w]$", ""))
        .collect(joining(";"));
  }
}
