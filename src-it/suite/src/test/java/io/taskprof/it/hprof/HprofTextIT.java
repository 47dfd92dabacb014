package io.taskprof.it.hprof;

import static io.taskprof.it.output.CollapsedOutput.sumWeights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.it.TestAssumptions;
import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Project;
import io.taskprof.jobs.hprof.MonitorContentionWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares {@code profile.out} with hprof's own file, and parses it with gprof2dot. */
class HprofTextIT {
  private static final String MONITOR_WORKLOAD =
      ProfiledRun.JOB_PACKAGE + "MonitorContentionWorkload";
  private static final String SMALL_METHOD_WORKLOAD =
      ProfiledRun.JOB_PACKAGE + "SmallMethodWorkload";

  @TempDir Path directory;

  @Test
  void headingsMatchHprof() throws IOException {
    String options = "cpu=samples,heap=sites,monitor=y,thread=y";
    TestAssumptions.requireJdk(8)
        .java(
            "-agentlib:hprof=" + options + ",file=hprof.txt",
            "-cp",
            Project.JOBS_JAR,
            MONITOR_WORKLOAD)
        .in(directory)
        .run()
        .requireSuccess();
    ProfiledRun run = ProfiledRun.execute(8, directory, options, MONITOR_WORKLOAD);

    assertThat(readHeadings(run.getProfileOut()))
        .hasSize(15)
        .containsAll(readHeadings(directory.resolve("hprof.txt")));
  }

  /** Returns the distinct heading lines of {@code text}, with dates, names and numbers masked. */
  static Set<String> readHeadings(Path text) throws IOException {
    String headingPattern =
        "(JAVA PROFILE |-{8}|THREAD (START|END) \\(|TRACE \\d+: \\(| ?rank   self| +percent "
            + "|(SITES|CPU SAMPLES|MONITOR TIME) (BEGIN|END)).*";
    return Files.readAllLines(text).stream()
        .filter(line -> line.matches(headingPattern))
        .map(line -> line.replaceAll("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}", "DATE"))
        .map(line -> line.replaceAll("\".*?\"|obj=\\p{XDigit}+|\\d+(?![.\\d])", "_"))
        .collect(Collectors.toSet());
  }

  @Test
  void gprof2dotDrawsTheCallGraph() throws IOException {
    ProfiledRun run =
        ProfiledRun.execute(
            directory,
            "cpu=times,heap=sites,monitor=y,depth=8",
            SMALL_METHOD_WORKLOAD,
            "sort",
            800);
    assertThat(runGprof2dot(run.getProfileOut()))
        .contains(SMALL_METHOD_WORKLOAD + ".sort\" -> \"" + SMALL_METHOD_WORKLOAD + ".quicksort\"");
  }

  @Test
  void gprof2dotReadsAProfileWithoutStacks() throws IOException {
    assertThat(
            runGprof2dot(
                ProfiledRun.execute(directory, "level=counters", MONITOR_WORKLOAD).getProfileOut()))
        .startsWith("digraph");
  }

  private static String runGprof2dot(Path text) {
    String program =
        TestAssumptions.requirePresent(
            Optional.ofNullable(System.getenv("GPROF2DOT")), "gprof2dot (set GPROF2DOT)");
    return Command.of(program, "-f", "hprof", text).readStdout();
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void everyMonitorWaitIsInTableAndLockStacks(int jdk) throws IOException {
    ProfiledRun run = ProfiledRun.execute(jdk, directory, "monitor=y", MONITOR_WORKLOAD);
    long micros = run.getMeasuredNanos("blocked") / 1000;
    assertThat(ProfiledRun.readTable(run.getProfileOut(), "MONITOR TIME"))
        .filteredOn(row -> row.get(5).equals(MONITOR_WORKLOAD + "$ContendedMonitor"))
        .map(row -> row.get(3))
        .contains(Integer.toString(MonitorContentionWorkload.WAIT_COUNT));
    String stacks = Command.taskprof("stacks", directory, "--kind", "lock").readStdout();
    assertThat(
            sumWeights(
                stacks,
                MONITOR_WORKLOAD + ".enterMonitor;" + MONITOR_WORKLOAD + "$ContendedMonitor "))
        .isCloseTo(micros, withinPercentage(25));
  }
}
