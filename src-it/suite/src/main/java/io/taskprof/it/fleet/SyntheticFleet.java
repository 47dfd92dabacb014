package io.taskprof.it.fleet;

import io.taskprof.it.mapreduce.JobDirectory;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.format.ProfileFormat;
import io.taskprof.profile.format.RecordFilter;
import io.taskprof.profile.format.StackCache;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Copies of one job's summary with varied names, hosts and sizes, spread over a week. CPU time is
 * 1.8 times as high on {@link #SLOW_HOST}, and that of {@link #REGRESSING_JOB} doubles over the
 * week.
 */
public record SyntheticFleet(Path summaries, Path nodes) {
  public static final String SLOW_HOST = "node-7";
  public static final String REGRESSING_JOB = "report-3 #";

  private static final long START_MILLIS = 1_767_225_600_000L;
  private static final long WEEK_MILLIS = 7 * 86_400_000L;

  /** The duration of a copy divided by that of the template. */
  private static final int TIME_SCALE = 30;

  private static final int JOBS_PER_HOST = 50;

  /** Returns the options of a job at {@code level=counters} that uploads to {@code directory}. */
  public static List<Object> getSummaryOptions(Path directory) {
    return List.of(
        JobDirectory.getConfOption("mapreduce-always-on.xml"),
        "-Dmapreduce.task.profile=false",
        "-Dyarn.app.mapreduce.am.admin-command-opts=-javaagent:./taskprof.jar=level=counters,copy=file://"
            + directory);
  }

  public static SyntheticFleet write(Path templateSummary, int jobCount, Path directory)
      throws IOException {
    List<Profile> template = new ArrayList<>();
    try (InputStream in = Files.newInputStream(templateSummary)) {
      ProfileFormat.readAll(
          in,
          new StackCache(),
          RecordFilter.ALL,
          template::add,
          warning -> {
            throw new IllegalStateException(templateSummary + " " + warning);
          });
    }
    // All tasks use one profile, because the template's variance would look like a host difference.
    Profile task =
        template.stream().filter(jvm -> !jvm.attempts.isEmpty()).findFirst().orElseThrow();
    template.replaceAll(jvm -> jvm.attempts.isEmpty() ? jvm : task);
    int hostCount = Math.max(10, jobCount / JOBS_PER_HOST);
    Path summaries = Files.createDirectories(directory.resolve("summaries"));
    Random random = new Random(1);
    for (int job = 0; job < jobCount; job++) {
      int series = job % hostCount;
      long startMillis = START_MILLIS + WEEK_MILLIS * job / jobCount;
      double cost = (0.4 + series % 5 * 0.1) * (series == 3 ? 1 + (double) job / jobCount : 1);
      String id = "application_1767225600000_" + job;
      try (OutputStream out =
          new BufferedOutputStream(Files.newOutputStream(summaries.resolve(id + ".jsonl")))) {
        for (int i = 0; i < template.size(); i++) {
          String host = "node-" + random.nextInt(hostCount);
          double factor =
              cost * (0.95 + 0.1 * random.nextDouble()) * (host.equals(SLOW_HOST) ? 1.8 : 1);
          ProfileBuilder copy = copyProfile(template.get(i), id + "-" + i, startMillis, factor);
          copy.setProperty(PropertyKeys.APPLICATION_ID, id)
              .setProperty(
                  PropertyKeys.APPLICATION_NAME,
                  "report-"
                      + series
                      + " "
                      + Instant.ofEpochMilli(startMillis).toString().substring(0, 10))
              .setProperty(PropertyKeys.USER, "user-" + series % 23)
              .setProperty(PropertyKeys.QUEUE, "queue-" + series % 6)
              .setProperty(PropertyKeys.HOST, host)
              .setProperty(PropertyKeys.HOST_PREFIX + "cores", "32")
              .setProperty(PropertyKeys.HOST_PREFIX + "memoryMb", "131072")
              .setProperty(PropertyKeys.RESERVED_MEMORY_MB, Integer.toString(1024 << series % 4));
          out.write(ProfileFormat.toBytes(copy.build()));
        }
      }
    }
    return new SyntheticFleet(summaries, writeNodes(hostCount, directory.resolve("nodes.json")));
  }

  private static ProfileBuilder copyProfile(
      Profile template, String id, long startMillis, double factor) {
    LongUnaryOperator time = millis -> startMillis + TIME_SCALE * (millis - template.startMillis);
    ProfileBuilder copy = new ProfileBuilder(id, startMillis);
    copy.putProperties(template.properties);
    copy.setThreads(template.threads);
    template.stages.forEach(copy::putStage);
    template.histograms.forEach(copy::addHistogram);
    template.hostSnapshots.forEach(snapshot ->
        copy.addHostSnapshot(
            new HostSnapshot(time.applyAsLong(snapshot.timeMillis), snapshot.values)));
    for (CounterSnapshot snapshot : template.snapshots) {
      copy.addSnapshot(
          new CounterSnapshot(
              time.applyAsLong(snapshot.timeMillis),
              snapshot.process.times(TIME_SCALE * factor),
              snapshot.children,
              snapshot.groups,
              snapshot.gauges));
    }
    for (TaskAttempt attempt : template.attempts) {
      copy.putAttempt(
          TaskAttempt.builder(id, attempt.stage)
              .outcome(attempt.outcome)
              .time(time.applyAsLong(attempt.startMillis), TIME_SCALE * attempt.wallNanos)
              .counters(attempt.counters.times(TIME_SCALE * factor))
              .phases(attempt.phases)
              .taskMetrics(attempt.taskMetrics)
              .build());
    }
    return copy;
  }

  /** On even-numbered nodes all memory and half of the cores are allocated. */
  private static Path writeNodes(int hostCount, Path file) throws IOException {
    String node =
        """
        {"id":"node-%1$d:8041","nodeHostName":"node-%1$d","state":"RUNNING","usedMemoryMB":%2$d,\
        "availMemoryMB":%3$d,"usedVirtualCores":%4$d,"availableVirtualCores":%5$d}\
        """;
    return Files.writeString(
        file,
        IntStream.range(0, hostCount)
            .mapToObj(host ->
                host % 2 == 0
                    ? String.format(Locale.ROOT, node, host, 114_688, 0, 14, 14)
                    : String.format(Locale.ROOT, node, host, 65_536, 49_152, 20, 8))
            .collect(Collectors.joining(",", "{\"nodes\":{\"node\":[", "]}}")));
  }
}
