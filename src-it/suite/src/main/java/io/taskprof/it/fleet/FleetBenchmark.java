package io.taskprof.it.fleet;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import io.taskprof.it.launch.Project;
import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.it.yarn.HadoopRelease;
import io.taskprof.it.yarn.YarnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Times {@code fleet} on the summaries of 10,000 jobs, in a heap small enough for the whole process
 * to stay under 512 MB. The arguments are the formats to time; the default is all.
 */
public final class FleetBenchmark {
  private static final int JOB_COUNT = 10_000;
  private static final int MAP_COUNT = 8;
  private static final Path WORK_DIRECTORY = Project.ROOT.resolve("target/fleet");

  private FleetBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    SyntheticFleet fleet =
        new SyntheticFleet(
            WORK_DIRECTORY.resolve("summaries"), WORK_DIRECTORY.resolve("nodes.json"));
    if (!Files.exists(fleet.nodes())) {
      fleet = SyntheticFleet.write(createTemplateSummary(), JOB_COUNT, WORK_DIRECTORY);
    }
    try (Stream<Path> files = Files.list(fleet.summaries())) {
      long bytes = files.mapToLong(file -> file.toFile().length()).sum();
      System.out.printf(
          Locale.ROOT, "%,d jobs of %d JVMs, %,d MB%n", JOB_COUNT, MAP_COUNT + 2, bytes >> 20);
    }
    for (String format :
        arguments.length > 0 ? List.of(arguments) : List.of("text", "json", "html", "csv")) {
      timeFormat(fleet, format);
    }
  }

  private static Path createTemplateSummary() throws IOException {
    try (YarnCluster yarn = YarnCluster.start(HadoopRelease.V3_4, WORK_DIRECTORY.resolve("yarn"))) {
      JobDirectory jobDirectory = JobDirectory.create(yarn, "template", MAP_COUNT, 100_000);
      String id =
          YarnCluster.parseApplicationId(
              jobDirectory
                  .createWordCount(SyntheticFleet.getSummaryOptions(jobDirectory.directory()))
                  .run()
                  .requireSuccess());
      yarn.awaitLogs(id);
      return jobDirectory.directory().resolve("summaries/" + id + ".jsonl");
    }
  }

  private static void timeFormat(SyntheticFleet fleet, String format) throws InterruptedException {
    long startNanos = System.nanoTime();
    try (Command.Running run =
        Jdk.current()
            .java(
                "-Xmx384m",
                "-jar",
                Project.JAR,
                "fleet",
                fleet.summaries(),
                "--nodes",
                fleet.nodes())
            .with("--format", format, "-o", WORK_DIRECTORY.resolve("fleet." + format))
            .start()) {
      long peakKb = 0;
      while (!run.process().waitFor(20, TimeUnit.MILLISECONDS)) {
        peakKb = Math.max(peakKb, readPeakResidentKb(run.process()));
      }
      run.await(Duration.ZERO).requireSuccess();
      System.out.printf(
          Locale.ROOT,
          "%6.1f s  %4d MB resident at most  %s%n",
          (System.nanoTime() - startNanos) / 1e9,
          peakKb >> 10,
          format);
    }
  }

  /** Returns 0 if {@code process} has exited. */
  private static long readPeakResidentKb(Process process) {
    try {
      Matcher peak =
          Pattern.compile("VmHWM:\\s+(\\d+)")
              .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) : 0;
    } catch (IOException exited) {
      return 0;
    }
  }
}
