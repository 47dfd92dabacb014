package io.taskprof.cli.jfr;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What async-profiler's samples mean, from the {@code jdk.ActiveSetting} events that versions 2.0
 * and later write into a recording's first chunk.
 */
final class AsyncProfilerSettings {
  /** An interval of 0 selects {@code DEFAULT_INTERVAL} of arguments.h, or 5 times that for wall. */
  private static final long DEFAULT_CPU_INTERVAL_NANOS = 10_000_000;

  private static final long DEFAULT_WALL_INTERVAL_NANOS = 50_000_000;

  /** The value of {@code event=}; empty if the settings are missing, or there is no such event. */
  final String event;

  /** 0 unless {@link #event} measures CPU time. */
  final long cpuIntervalNanos;

  /** 0 unless wall-clock sampling is on. */
  final long wallIntervalNanos;

  final boolean recordsLocks;

  /** False if an option excludes threads, time ranges or kernel code from sampling. */
  final boolean samplesWholeProcess;

  /**
   * @param settings by event type and name, such as {@code jdk.ExecutionSample#interval}
   */
  AsyncProfilerSettings(Map<String, String> settings) {
    event = settings.getOrDefault("jdk.ActiveRecording#event", "");
    String interval = settings.getOrDefault("jdk.ExecutionSample#interval", "");
    cpuIntervalNanos =
        Arrays.asList("cpu", "cpu-clock", "itimer", "ctimer").contains(event)
            ? parseInterval(interval, DEFAULT_CPU_INTERVAL_NANOS)
            : 0;
    wallIntervalNanos =
        parseInterval(
            settings.getOrDefault("jdk.ExecutionSample#wall", event.equals("wall") ? interval : ""),
            DEFAULT_WALL_INTERVAL_NANOS);
    recordsLocks = "true".equals(settings.get("jdk.JavaMonitorEnter#enabled"));
    // Before 4.0, which states its engine, perf_events excludes the kernel if it has no symbols.
    boolean excludesKernel =
        "user".equals(settings.get("jdk.ActiveRecording#ring"))
            || "true".equals(settings.get("jdk.ExecutionSample#alluser"))
            || (event.startsWith("cpu")
                && !settings.containsKey("jdk.ActiveRecording#engine")
                && "false".equals(settings.get("jdk.ActiveRecording#kernelSymbols")));
    samplesWholeProcess =
        Stream.of("filter", "ithread", "xthread", "begin", "end")
                .allMatch(
                    name -> settings.getOrDefault("jdk.ActiveRecording#" + name, "").isEmpty())
            && !excludesKernel;
  }

  /**
   * Whether a {@code jdk.ExecutionSample} comes from the wall-clock sampler. From 2.10, which added
   * {@code wall=} beside another event, that event's samples have {@code STATE_DEFAULT}.
   */
  boolean isWallClockSample(String threadState) {
    return event.equals("wall") || (wallIntervalNanos > 0 && !threadState.equals("STATE_DEFAULT"));
  }

  private static long parseInterval(String nanos, long defaultNanos) {
    return nanos.equals("0")
        ? defaultNanos
        : nanos.matches("\\d{1,12}") ? Long.parseLong(nanos) : 0;
  }
}
