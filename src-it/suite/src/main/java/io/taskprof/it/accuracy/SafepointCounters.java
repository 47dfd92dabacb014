package io.taskprof.it.accuracy;

import io.taskprof.it.launch.Command;
import io.taskprof.it.launch.Jdk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads a JVM's safepoint times from the performance counters that it saves at exit. */
final class SafepointCounters {
  private static final String FILE_NAME = "hsperfdata";

  private SafepointCounters() {}

  static List<String> getFlags(Path outputDirectory) {
    return List.of(
        "-XX:+PerfDataSaveToFile", "-XX:PerfDataSaveFile=" + outputDirectory.resolve(FILE_NAME));
  }

  /**
   * Returns the seconds that the JVM spent in safepoints other than collections. They include those
   * that the JVM requested itself, so they are an upper bound for a profiler's.
   */
  static double readPauseSeconds(Jdk jdk, Path outputDirectory) {
    Map<String, Long> counters =
        Command.of(
                Jdk.current().home().resolve("bin/jstat"),
                "-J-Djstat.showUnsupported=true",
                "-snap",
                "file://" + outputDirectory.resolve(FILE_NAME))
            .readStdout()
            .lines()
            .filter(line -> line.matches("[\\w.]+=\\d+"))
            .map(line -> line.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> Long.valueOf(pair[1])));
    // From JDK 13 the total excludes the time to reach the safepoint.
    long pauseTicks =
        sum(counters, "sun.rt.safepointTime")
            + (jdk.version() >= 13 ? sum(counters, "sun.rt.safepointSyncTime") : 0);
    long collectionTicks = sum(counters, "sun.gc.collector.\\d.time");
    return Math.max(0, pauseTicks - collectionTicks)
        / (double) sum(counters, "sun.os.hrt.frequency");
  }

  private static long sum(Map<String, Long> counters, String namePattern) {
    return counters.entrySet().stream()
        .filter(counter -> counter.getKey().matches(namePattern))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
