package io.taskprof.cli.jfr;

import static io.taskprof.agent.jfr.parser.RecordingFormatException.requireInRange;

import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrEventKind;
import io.taskprof.agent.jfr.parser.JfrRecord;
import io.taskprof.agent.jfr.parser.JvmEventReader;
import io.taskprof.profile.PropertyKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The events of one chunk that have no stack. They are read first, because the settings that
 * determine a sample's weight can follow it in the file.
 */
final class ChunkSummary {
  /**
   * A longer duration, or a larger distance between an event and its chunk, indicates corruption.
   */
  static final long MAX_DURATION_NANOS = TimeUnit.DAYS.toNanos(365);

  private static final List<String> SETTING_TYPES =
      Arrays.asList(
          "jdk.ActiveRecording", "jdk.ExecutionSample", "jdk.JavaMonitorEnter", "jdk.GCPhasePause");

  private static final List<String> JVM_EVENT_TYPES =
      Arrays.asList(
          JvmEventReader.GARBAGE_COLLECTION,
          JvmEventReader.CODE_CACHE_STATISTICS,
          JvmEventReader.SYSTEM_GC,
          JvmEventReader.DEOPTIMIZATION);
  private static final Pattern PERIOD = Pattern.compile("(\\d{1,9}) *(ns|us|ms|s)");

  /** By event type and name, such as {@code jdk.ExecutionSample#period}; the last value of each. */
  final Map<String, String> settings = new HashMap<>();

  /** The period of the JDK's execution sampler, by the time from which it applies. */
  final TreeMap<Long, Long> periodNanosByTime = new TreeMap<>();

  /** The JVM's user and system time since the previous event, as fractions of all cores. */
  final TreeMap<Long, float[]> loadsByTime = new TreeMap<>();

  final Map<String, String> properties = new HashMap<>();
  final List<Long> gcPauseNanos = new ArrayList<>();
  boolean isFromAsyncProfiler;

  /** The pid and the start time; empty if the chunk does not state them. */
  String jvmId = "";

  long coreCount;
  double gcUserNanos;
  double gcSystemNanos;
  long peakHeapLiveBytes;

  /**
   * The earliest end of an event within the chunk: an in-memory recording may drop its oldest
   * events.
   */
  long startNanos = Long.MAX_VALUE;

  long endNanos;

  private final JfrChunk chunk;
  private final Set<String> jvmEventTypes = new TreeSet<>();

  ChunkSummary(JfrChunk chunk) {
    this.chunk = chunk;
    long durationNanos = Math.max(0, chunk.header.durationNanos);
    endNanos =
        requireInRange("chunk start time", chunk.header.startEpochNanos, 0, Long.MAX_VALUE / 2)
            + requireInRange("chunk duration", durationNanos, 0, MAX_DURATION_NANOS);
  }

  boolean hasEvents() {
    return startNanos <= endNanos;
  }

  /** In nanoseconds since the epoch; negative if the event's times are invalid. */
  long getEndTime(JfrRecord event) {
    long elapsedNanos = chunk.toElapsedNanos(event.getLong("startTime"));
    long durationNanos = Math.max(0, chunk.toNanos(event.getLong("duration")));
    return elapsedNanos > -MAX_DURATION_NANOS
            && elapsedNanos < MAX_DURATION_NANOS
            && durationNanos < MAX_DURATION_NANOS
        ? chunk.header.startEpochNanos + elapsedNanos + durationNanos
        : -1;
  }

  void addEvent(JfrRecord event) {
    long timeNanos = getEndTime(event);
    if (timeNanos < 0) {
      return;
    }
    startNanos = Math.min(startNanos, Math.max(chunk.header.startEpochNanos, timeNanos));
    endNanos = Math.max(endNanos, timeNanos);
    switch (event.getTypeName()) {
      case "jdk.ActiveRecording":
        isFromAsyncProfiler |=
            event.getTextPrefix("name").startsWith("async-profiler ")
                && event.getTextPrefix("destination").equals("async-profiler.jfr");
        break;
      case "jdk.ActiveSetting":
        addSetting(event, timeNanos);
        break;
      case "jdk.JVMInformation":
        addJvmInformation(event);
        break;
      case "jdk.CPUInformation":
        coreCount = event.getLong("hwThreads");
        break;
      case "jdk.CPULoad":
        loadsByTime.put(
            timeNanos, new float[] {event.getFloat("jvmUser"), event.getFloat("jvmSystem")});
        break;
      case "jdk.GCCPUTime":
        gcUserNanos += (double) Math.max(0, event.getLong("userTime"));
        gcSystemNanos += (double) Math.max(0, event.getLong("systemTime"));
        break;
      case "jdk.GCHeapConfiguration":
        properties.put(PropertyKeys.MAX_HEAP_BYTES, Long.toString(event.getLong("maxSize")));
        break;
      case "jdk.GCHeapSummary":
        // async-profiler reads the heap up to a second after the collection.
        if (!isFromAsyncProfiler && event.getTextPrefix("when").equals("After GC")) {
          peakHeapLiveBytes = Math.max(peakHeapLiveBytes, event.getLong("heapUsed"));
        }
        break;
      default:
        if (JfrEventKind.of(event) == JfrEventKind.GC_PAUSE) {
          gcPauseNanos.add(JfrEventKind.GC_PAUSE.getAmount(event));
        }
    }
  }

  private void addSetting(JfrRecord event, long timeNanos) {
    String typeName = chunk.metadata.getTypeName(event.getLong("id"));
    if (JVM_EVENT_TYPES.contains(typeName)
        && event.getTextPrefix("name").equals("enabled")
        && event.getTextPrefix("value").equals("true")) {
      jvmEventTypes.add(typeName);
      properties.put(PropertyKeys.JVM_EVENTS, String.join(",", jvmEventTypes));
    }
    if (!SETTING_TYPES.contains(typeName)) {
      return;
    }
    String key = typeName + "#" + event.getTextPrefix("name");
    String value = event.getTextPrefix("value");
    settings.put(key, value);
    Matcher period = PERIOD.matcher(value);
    if (key.equals("jdk.ExecutionSample#period") && period.matches()) {
      int exponent = Arrays.asList("ns", "us", "ms", "s").indexOf(period.group(2));
      long nanos = Long.parseLong(period.group(1)) * (long) Math.pow(1000, exponent);
      // The JDK's sampler truncates the period to milliseconds, with a minimum of 1.
      periodNanosByTime.put(timeNanos, nanos == 0 ? 0 : Math.max(1, nanos / 1_000_000) * 1_000_000);
    }
  }

  private void addJvmInformation(JfrRecord event) {
    long pid = event.getLong("pid");
    properties.put(PropertyKeys.PID, pid == 0 ? "" : Long.toString(pid));
    jvmId = properties.get(PropertyKeys.PID) + "-" + event.getLong("jvmStartTime");
    String version = event.getTextPrefix("jvmVersion");
    int marker = version.indexOf(" JRE (");
    int end = marker < 0 ? -1 : version.indexOf(')', marker);
    properties.put(
        PropertyKeys.JAVA_VERSION,
        end < 0 ? version : version.substring(marker + " JRE (".length(), end));
    // Only the first word: the program's arguments may hold secrets.
    String mainClass = event.getTextPrefix("javaArguments").split(" ", 2)[0];
    if (!mainClass.isEmpty()) {
      properties.put(PropertyKeys.MAIN_CLASS, mainClass);
    }
  }
}
