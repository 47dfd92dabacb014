package io.taskprof.it.accuracy;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.CpuQuota;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.it.tpch.ExecutorProfile;
import io.taskprof.it.tpch.TpchBenchmark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Runs each workload under each profiler on each JDK, one at a time, and prints a table. */
@CommandLine.Command(name = "accuracy", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class AccuracyBenchmark implements Callable<Integer> {
  private static final long MINUTE_MILLIS = 60_000;
  private static final double MIN_SYSTEM_FRACTION = 0.05;
  private static final Duration TIMEOUT = Duration.ofHours(1);

  @Option(names = "--jdks", split = ",", defaultValue = "8,11,17,21,25")
  List<Integer> versions;

  @Option(
      names = "--workloads",
      split = ",",
      description = "known-answer workloads; all by default")
  List<Workload> workloads = List.of(Workload.values());

  @Option(
      names = "--tpch",
      negatable = true,
      defaultValue = "true",
      fallbackValue = "true",
      description = "then run TPC-H on Spark beside async-profiler")
  boolean runsTpch;

  @Option(names = "--profilers", split = ",", defaultValue = "taskprof,dumps,jfr,async,hprof")
  List<Profiler> profilers;

  @Option(names = "--seconds", defaultValue = "120")
  double seconds;

  @Option(names = "--flags", split = " ", description = "additional flags for every JVM")
  List<String> flags = List.of();

  private final Map<String, Map<String, Double>> systemFractionsByWorkload = new HashMap<>();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new AccuracyBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws IOException {
    System.out.println(
        "| Workload | JDK | Profiler | CPU error | After minute 1 | Attributed | System error"
            + " | Samples per CPU second | Profiler's threads | Safepoints"
            + " | Reported/measured percentage by method |");
    System.out.println("|---|--:|---|--:|--:|--:|--:|--:|--:|--:|---|");
    for (Workload workload : workloads) {
      for (int version : versions) {
        Optional<Jdk> jdk = Jdk.find(version);
        if (jdk.isEmpty() || (workload == Workload.QUOTA && !CpuQuota.isSupported())) {
          System.err.println(
              "Skipping "
                  + workload
                  + " on JDK "
                  + version
                  + ": the JDK is missing, or /sys/fs/cgroup/cpu is not writable");
          continue;
        }
        for (Profiler profiler : profilers) {
          if (profiler != Profiler.HPROF || version == 8) {
            measure(workload, jdk.get(), profiler);
          }
        }
      }
    }
    for (int version : runsTpch ? versions : List.<Integer>of()) {
      Optional<Jdk> jdk = Jdk.find(version);
      if (jdk.isPresent()) {
        TpchBenchmark.run(
            jdk.get(), TpchBenchmark.DEFAULT_SCALE_FACTOR, TpchBenchmark.DEFAULT_QUERIES);
      } else {
        System.err.println("Skipping TPC-H on JDK " + version + ": the JDK is missing");
      }
    }
    return 0;
  }

  private void measure(Workload workload, Jdk jdk, Profiler profiler) throws IOException {
    Path outputDirectory =
        Files.createTempDirectory(
            Files.createDirectories(Project.ROOT.resolve("target/accuracy")),
            workload + "-" + jdk.version() + "-");
    List<Object> java =
        List.of(
            jdk.java(),
            flags,
            SafepointCounters.getFlags(outputDirectory),
            profiler.getFlags(jdk, outputDirectory),
            workload.getArguments(seconds));
    String stdout =
        workload == Workload.QUOTA
            ? CpuQuota.runWithQuota(0.5, java)
            : Command.of(java).run(TIMEOUT).requireSuccess().stdout();
    Map<String, Double> expected = MethodWeights.parseOutput("MEASURED", stdout);
    Map<String, Double> lateMeasured = MethodWeights.parseOutput("LATE_MEASURED", stdout);
    String stacks = profiler.readStacks(outputDirectory, "cpu");
    Map<String, Double> reported = MethodWeights.parseCollapsed(stacks);
    String lateStacks =
        stacks
            .lines()
            .filter(line -> line.contains("callAfterFirstMinute"))
            .collect(Collectors.joining("\n"));

    List<String> cells = new ArrayList<>();
    cells.add(workload.name().toLowerCase(Locale.ROOT));
    cells.add(Integer.toString(jdk.version()));
    cells.add(profiler.name().toLowerCase(Locale.ROOT));
    cells.add(formatPercent(MethodWeights.computeError(expected, reported)));
    cells.add(
        MethodWeights.getTotal(lateMeasured) == 0
            ? ""
            : formatPercent(
                MethodWeights.computeError(
                    lateMeasured, MethodWeights.parseCollapsed(lateStacks))));
    if (profiler.isTaskprof()) {
      cells.add(formatPercent(MethodWeights.getTotal(reported) / MethodWeights.getTotal(expected)));
      Map<String, Double> system =
          MethodWeights.parseCollapsed(profiler.readStacks(outputDirectory, "system"));
      cells.add(formatSystemError(workload, jdk, expected, system));
      cells.addAll(formatCosts(jdk, outputDirectory));
    } else {
      cells.addAll(Collections.nCopies(5, ""));
    }
    cells.add(formatFractions(expected, reported));
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  /**
   * Returns an empty string if the workload's system time is below {@link #MIN_SYSTEM_FRACTION}.
   */
  private String formatSystemError(
      Workload workload, Jdk jdk, Map<String, Double> expected, Map<String, Double> reported) {
    if (MethodWeights.getTotal(reported) < MIN_SYSTEM_FRACTION * MethodWeights.getTotal(expected)) {
      return "";
    }
    Map<String, Double> systemFractions =
        systemFractionsByWorkload.computeIfAbsent(
            jdk.version() + workload.getMethods(), _ -> workload.measureSystemFractions(jdk, 0.8));
    return formatPercent(
        MethodWeights.computeError(
            MethodWeights.computeSystemTimes(expected, systemFractions), reported));
  }

  /**
   * Formats the sample rate and the profiler's CPU after the first minute, and all safepoint time.
   */
  private static List<String> formatCosts(Jdk jdk, Path outputDirectory) throws IOException {
    ExecutorProfile profile = ExecutorProfile.read(outputDirectory.resolve("profile.jsonl"));
    OptionalDouble coreFraction = profile.getProfilerCoreFraction(MINUTE_MILLIS);
    double pauseSeconds = SafepointCounters.readPauseSeconds(jdk, outputDirectory);
    return List.of(
        String.format(
            Locale.ROOT,
            "%.0f",
            profile.getSamplesPerCpuSecond(coreFraction.isPresent() ? MINUTE_MILLIS : 0)),
        coreFraction.isPresent()
            ? String.format(Locale.ROOT, "%.2f%%", 100 * coreFraction.getAsDouble())
            : "",
        String.format(Locale.ROOT, "%.2f%%", 1e5 * pauseSeconds / profile.getLifetimeMillis()));
  }

  private static String formatFractions(
      Map<String, Double> expected, Map<String, Double> reported) {
    return expected.keySet().stream()
        .map(method ->
            String.format(
                Locale.ROOT,
                "%s %.1f/%.1f",
                method,
                100 * MethodWeights.getFraction(reported, method),
                100 * MethodWeights.getFraction(expected, method)))
        .collect(Collectors.joining(", "));
  }

  private static String formatPercent(double fraction) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
  }
}
