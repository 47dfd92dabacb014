package io.taskprof.agent.sampling;

import io.taskprof.agent.attempt.AttemptContext;
import io.taskprof.agent.attempt.AttemptTracker;
import io.taskprof.agent.attempt.TaskThread;
import io.taskprof.agent.counters.threads.OsThread;
import io.taskprof.agent.counters.threads.ThreadClassifier;
import io.taskprof.agent.counters.threads.ThreadTable;
import io.taskprof.agent.jvm.HeapMetrics;
import io.taskprof.agent.sampling.attribution.PollWindows;
import io.taskprof.agent.sampling.attribution.SampleBatch;
import io.taskprof.agent.sampling.attribution.ThreadTimeline;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.ThreadKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects every thread's timeline between two flushes. Confined to the recorder thread. */
final class TimelineCollector {
  /** The key of the one timeline of all carrier threads, since JFR does not name the carrier. */
  private static final Object CARRIERS = new Object();

  private final AttemptTracker attempts;
  private final Map<Object, ThreadTimelineBuilder> builders = new LinkedHashMap<>();

  private final Set<Long> carrierIds = new HashSet<>();
  private Map<OsThread, Counters> lastCounters = new HashMap<>();
  private Counters lastRemainder;
  private ThreadTimelineBuilder unscannedBuilder;
  private long lastPauseNanos = HeapMetrics.getGcPauseNanos();
  private long lastSnapshotNanos = System.nanoTime();

  TimelineCollector(AttemptTracker attempts, ThreadTable threads) {
    this.attempts = attempts;
    for (OsThread thread : threads.getRecentThreads()) {
      lastCounters.put(thread, thread.getCounters());
    }
    lastRemainder = threads.getRemainder();
    unscannedBuilder = createUnscannedBuilder();
  }

  /** Adds an interval that {@code taskThread} measured itself. */
  void addInterval(
      TaskThread taskThread,
      AttemptContext context,
      long startNanos,
      long endNanos,
      Counters counters) {
    ThreadTimelineBuilder builder =
        getOrAddBuilder(
            taskThread, taskThread.name, taskThread.kind, taskThread.getOsId(), startNanos);
    builder.thread = taskThread.thread;
    builder.recordsWaits = taskThread.kind == ThreadKind.TASK;
    builder.addInterval(context, endNanos, counters);
  }

  /**
   * Adds the time since the last scan for all threads that do not measure their own intervals.
   *
   * @param implicitContext the context of the application's threads; null if the JVM has an engine
   */
  void addScannedIntervals(ThreadTable threads, @Nullable AttemptContext implicitContext) {
    long nowNanos = System.nanoTime();
    long pauseNanos = HeapMetrics.getGcPauseNanos();
    Map<OsThread, Counters> currentCounters = new HashMap<>();
    for (OsThread thread : threads.getRecentThreads()) {
      currentCounters.put(thread, thread.getCounters());
      Thread javaThread = thread.getJavaThread();
      ThreadKind kind = thread.getKind(implicitContext != null);
      boolean isApplicationThread = kind == ThreadKind.TASK || kind == ThreadKind.OTHER;
      if (!isApplicationThread || (javaThread != null && attempts.findThread(javaThread) != null)) {
        continue;
      }
      Counters before = lastCounters.getOrDefault(thread, Counters.NONE);
      boolean recordsWaits = kind == ThreadKind.TASK && threads.getRanking().isSignificant(thread);
      if (!recordsWaits && before.equals(thread.getCounters()) && !builders.containsKey(thread)) {
        continue;
      }
      Counters counters =
          thread.getCounters().minus(before).toBuilder()
              .set(Counter.GC_PAUSE_NANOS, pauseNanos - lastPauseNanos)
              .build();
      AttemptContext context =
          kind == ThreadKind.TASK && implicitContext != null
              ? implicitContext
              : AttemptContext.NONE;
      String name = FrameNames.getThreadPattern(thread.getName());
      if (javaThread != null && ThreadClassifier.isCarrier(javaThread)) {
        getOrAddBuilder(CARRIERS, name, kind, 0, lastSnapshotNanos)
            .addInterval(context, nowNanos, counters);
        carrierIds.add(javaThread.getId());
        continue;
      }
      ThreadTimelineBuilder builder =
          getOrAddBuilder(thread, name, kind, thread.id, lastSnapshotNanos);
      builder.thread = javaThread;
      builder.exited = thread.hasExited();
      // A new thread's first interval starts before the thread did.
      builder.recordsWaits =
          recordsWaits && (builder.recordsWaits || lastCounters.containsKey(thread));
      if (!builder.exited) {
        builder.addInterval(context, nowNanos, counters);
      }
    }
    if (implicitContext != null) {
      Counters delta = threads.getRemainder().minus(lastRemainder);
      lastRemainder = lastRemainder.plus(delta);
      unscannedBuilder.addInterval(
          implicitContext, nowNanos, Counters.ofCpu(delta.getUserNanos(), delta.getSystemNanos()));
    }
    lastCounters = currentCounters;
    lastSnapshotNanos = nowNanos;
    lastPauseNanos = pauseNanos;
  }

  /** Joins the timelines with {@code batch} and {@code windows}, and starts the next batch. */
  List<ThreadTimeline> drainTimelines(SampleBatch batch, Map<Long, PollWindows> windows) {
    Map<Long, ThreadTimeline> byJavaId = new HashMap<>();
    Map<Long, ThreadTimeline> byOsId = new HashMap<>();
    List<ThreadTimeline> timelines = new ArrayList<>();
    List<ThreadTimeline> exitedTimelines = new ArrayList<>();

    for (Map.Entry<Object, ThreadTimelineBuilder> entry : builders.entrySet()) {
      ThreadTimelineBuilder builder = entry.getValue();
      ThreadTimeline timeline = builder.build();
      timelines.add(timeline);
      byOsId.put(builder.osId, timeline);
      if (CARRIERS.equals(entry.getKey())) {
        byJavaId.put(SampleBatch.VIRTUAL_THREADS_ID, timeline);
        carrierIds.forEach(id -> byJavaId.put(id, timeline));
      }
      if (builder.exited) {
        exitedTimelines.add(timeline);
      }
      if (builder.thread != null) {
        byJavaId.put(builder.thread.getId(), timeline);
        timeline.setWindows(windows.getOrDefault(builder.thread.getId(), new PollWindows()));
      }
    }
    Set<Long> scannedOsIds = new HashSet<>();
    lastCounters.keySet().forEach(thread -> scannedOsIds.add(thread.id));
    ThreadTimeline unscannedTimeline = unscannedBuilder.build();
    for (SampleBatch.ThreadSamples threadSamples : batch.getThreads()) {
      ThreadTimeline timeline =
          byJavaId.containsKey(threadSamples.javaId) || threadSamples.osId == 0
              ? byJavaId.get(threadSamples.javaId)
              : byOsId.get(threadSamples.osId);
      if (timeline != null) {
        timeline.addSamples(threadSamples);
      } else if (!scannedOsIds.contains(threadSamples.osId)
          && ThreadClassifier.classifyJavaThread(threadSamples.name) == null) {
        unscannedTimeline.addSamples(threadSamples);
      }
    }
    exitedTimelines.forEach(timeline -> timeline.moveTrailingSamples(unscannedTimeline));
    timelines.add(unscannedTimeline);
    ThreadTimeline.addPauses(batch.explicitCollections, timelines);
    builders.clear();
    carrierIds.clear();

    unscannedBuilder = createUnscannedBuilder();
    return timelines;
  }

  private ThreadTimelineBuilder getOrAddBuilder(
      Object thread, String name, ThreadKind kind, long osId, long startNanos) {
    return builders.computeIfAbsent(
        thread, unused -> new ThreadTimelineBuilder(name, kind, osId, startNanos));
  }

  /** Represents the CPU time of threads that exited before a scan could read it. */
  private ThreadTimelineBuilder createUnscannedBuilder() {
    return new ThreadTimelineBuilder(
        ThreadTable.UNSCANNED_THREADS_NAME, ThreadKind.TASK, 0, lastSnapshotNanos);
  }
}
