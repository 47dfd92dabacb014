package io.taskprof.cli.jfr;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** The chunks of one JVM, which become one attempt. */
final class RecordedJvm {
  /** Chunks that are further apart belong to different recordings. */
  private static final long MAX_CHUNK_GAP_NANOS = 100_000_000;

  /** Where the next {@code jdk.CPULoad} interval of one recorder starts. */
  private static final class LoadPosition {
    long chunkEndNanos;

    /** The time of the last event; negative if unknown. */
    long lastEventNanos = -1;
  }

  final Map<String, String> properties = new TreeMap<>();
  final TimeRanges recordedTime = new TimeRanges();

  /** As {@link ChunkSummary#jvmId}. */
  String jvmId = "";

  long peakHeapLiveBytes;

  private final List<JfrStackAggregator> aggregators = new ArrayList<>();
  private final Map<EventSource, TimeRanges> timeBySource = new EnumMap<>(EventSource.class);
  private final CpuLoadIntegrator load = new CpuLoadIntegrator();
  private final LoadPosition jdkLoadPosition = new LoadPosition();
  private final LoadPosition asyncLoadPosition = new LoadPosition();
  private final Histogram gcPauseMicros = EncodedHistogram.newHistogram();
  private boolean recordsGcPauses;
  private double gcPauseNanos;
  private double gcUserNanos;
  private double gcSystemNanos;

  void addChunk(ChunkSummary summary, Collection<JfrStackAggregator> chunkAggregators) {
    properties.putAll(summary.properties);
    recordedTime.add(summary.startNanos, summary.endNanos);
    for (JfrStackAggregator aggregator : chunkAggregators) {
      aggregators.add(aggregator);
      timeBySource
          .computeIfAbsent(aggregator.source, unused -> new TimeRanges())
          .add(summary.startNanos, summary.endNanos);
    }
    addLoad(summary);
    recordsGcPauses |=
        !summary.gcPauseNanos.isEmpty()
            || "true".equals(summary.settings.get("jdk.GCPhasePause#enabled"));
    for (long nanos : summary.gcPauseNanos) {
      gcPauseMicros.recordValue(nanos / 1000);
      gcPauseNanos += (double) nanos;
    }
    gcUserNanos += summary.gcUserNanos;
    gcSystemNanos += summary.gcSystemNanos;
    peakHeapLiveBytes = Math.max(peakHeapLiveBytes, summary.peakHeapLiveBytes);
  }

  /**
   * async-profiler's first load event covers the time from its start; the JDK's has no known start.
   */
  private void addLoad(ChunkSummary summary) {
    if (summary.coreCount > 0) {
      load.setCoreCount(summary.coreCount);
    }
    LoadPosition position = summary.isFromAsyncProfiler ? asyncLoadPosition : jdkLoadPosition;
    if (summary.isFromAsyncProfiler && !summary.settings.isEmpty()) {
      position.lastEventNanos = summary.startNanos;
    } else if (summary.startNanos - position.chunkEndNanos > MAX_CHUNK_GAP_NANOS) {
      position.lastEventNanos = -1;
    }
    summary.loadsByTime.forEach((timeNanos, fractions) -> {
      if (position.lastEventNanos >= 0) {
        load.addInterval(position.lastEventNanos, timeNanos, fractions[0], fractions[1]);
      }
      position.lastEventNanos = timeNanos;
    });
    position.chunkEndNanos = summary.endNanos;
  }

  String getAttemptId() {
    return "jfr-"
        + (jvmId.isEmpty() ? "-0" : jvmId)
        + "-"
        + recordedTime.getStartNanos() / 1_000_000;
  }

  String getStageId() {
    return properties.getOrDefault(PropertyKeys.MAIN_CLASS, "[recording]");
  }

  /**
   * Adds the attempt and its weights to {@code profile}, and returns the counters by thread kind.
   */
  Map<ThreadKind, Counters> writeAttempt(ProfileBuilder profile, Set<String> diagnostics) {
    Map<ThreadKind, Counters> groups = writeWeights(profile, diagnostics);
    boolean samplesWholeProcess =
        !groups.isEmpty()
            && aggregators.stream()
                .allMatch(
                    aggregator -> !aggregator.source.isCpu() || aggregator.coversWholeProcess);
    if (gcUserNanos + gcSystemNanos > 0 && !groups.containsKey(ThreadKind.GC)) {
      groups.put(ThreadKind.GC, Counters.ofCpu(Math.round(gcUserNanos), Math.round(gcSystemNanos)));
    }
    groups.merge(ThreadKind.TASK, getUnsampledCpu(groups, samplesWholeProcess), Counters::plus);
    Counters task = groups.getOrDefault(ThreadKind.TASK, Counters.NONE);
    if (!task.has(Counter.USER_NANOS)) {
      diagnostics.add("The recording does not measure CPU time.");
    }
    profile.putAttempt(
        TaskAttempt.builder(getAttemptId(), getStageId())
            .time(
                recordedTime.getStartNanos() / 1_000_000,
                recordedTime.getEndNanos() / 1_000_000,
                recordedTime.getTotalNanos())
            .counters(task.plus(getGcPauseCounter()))
            .build());
    profile.addHistogram(EncodedHistogram.GC_PAUSE, EncodedHistogram.of(gcPauseMicros));
    return groups;
  }

  Counters getGcPauseCounter() {
    return recordsGcPauses
        ? Counters.builder().set(Counter.GC_PAUSE_NANOS, Math.round(gcPauseNanos)).build()
        : Counters.NONE;
  }

  /** Returns the sampled CPU time. That of GC and JIT threads has no weights, as with the agent. */
  private Map<ThreadKind, Counters> writeWeights(ProfileBuilder profile, Set<String> diagnostics) {
    Map<ThreadKind, Counters> sampled = new EnumMap<>(ThreadKind.class);
    SampleLabels labels = new SampleLabels(getStageId(), getAttemptId(), "", ThreadKind.TASK, "");
    for (JfrStackAggregator aggregator : aggregators) {
      double factor = aggregator.getCalibrationFactor(load);
      for (JfrStackAggregator.Bucket bucket : aggregator.getBuckets()) {
        if (isReplaced(aggregator.source, bucket.getMidpointNanos())) {
          continue;
        }
        WeightedStacks weights =
            bucket.toWeights(labels, Double.isNaN(factor) ? aggregator.defaultFactor : factor);
        if (bucket.threadKind == ThreadKind.TASK) {
          profile.addWeightedStacks(weights);
        }
        if (aggregator.source.isCpu()) {
          long nanos = 1000 * weights.getTotal();
          sampled.merge(
              bucket.threadKind,
              bucket.metric == StackMetric.SYSTEM
                  ? Counters.ofCpu(0, nanos)
                  : Counters.ofCpu(nanos, 0),
              Counters::plus);
          diagnostics.add(describeSource(aggregator.source));
          if (Double.isNaN(factor) && aggregator.source != EventSource.JDK_CPU_TIME_SAMPLES) {
            diagnostics.add(
                "Where the recording has too few CPU load events, a sample counts its stated interval. That overstates CPU time if the sampler counts threads in the run queue, and understates it if a timer's interval is shorter than the kernel's tick.");
          }
        }
      }
    }
    return sampled;
  }

  private boolean isReplaced(EventSource source, long timeNanos) {
    return source.getPreferredSources().stream()
        .map(timeBySource::get)
        .anyMatch(time -> time != null && time.contains(timeNanos));
  }

  /**
   * Returns the measured CPU time less that of {@code groups}. Unless {@code samplesWholeProcess},
   * the mean load is extrapolated to the time without load events.
   */
  private Counters getUnsampledCpu(Map<ThreadKind, Counters> groups, boolean samplesWholeProcess) {
    CpuLoadIntegrator.Measurement measured =
        load.integrateRange(recordedTime.getStartNanos(), recordedTime.getEndNanos());
    if (measured.coveredNanos == 0) {
      return Counters.NONE;
    }
    double factor = samplesWholeProcess ? 1 : recordedTime.getTotalNanos() / measured.coveredNanos;
    Counters attributed = groups.values().stream().reduce(Counters.NONE, Counters::plus);
    long nanos =
        Math.max(0, Math.round(factor * measured.getCpuNanos()) - attributed.getCpuNanos());
    long systemNanos =
        Math.min(
            nanos,
            Math.max(0, Math.round(factor * measured.systemNanos) - attributed.getSystemNanos()));
    return Counters.ofCpu(nanos - systemNanos, systemNanos);
  }

  private static String describeSource(EventSource source) {
    switch (source) {
      case JDK_EXECUTION_SAMPLES:
        return "The JDK's samples do not distinguish user from system time, and its execution samples miss native calls: that CPU is [unsampled].";
      case JDK_CPU_TIME_SAMPLES:
        return "The JDK's CPU-time samples do not distinguish user from system time, and miss the JVM's own threads.";
      case WALL_RUNNABLE_SAMPLES:
        return "CPU stacks are async-profiler's wall-clock samples of runnable threads, and count as user time.";
      default:
        return "async-profiler's samples count as system time only where they have kernel frames; without perf rights all count as user time.";
    }
  }
}
