package io.taskprof.agent.sampling;

import io.taskprof.agent.attempt.AttemptContext;
import io.taskprof.agent.sampling.attribution.IntervalSequence;
import io.taskprof.agent.sampling.attribution.SampleGroup;
import io.taskprof.agent.sampling.attribution.ThreadTimeline;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.ThreadKind;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records one thread's attempt contexts since the last flush, and its counters in each. The
 * contexts are converted to labels only in {@link #build}, because an attempt's labels depend on
 * its duration.
 */
final class ThreadTimelineBuilder {
  final String name;
  final ThreadKind kind;
  final long osId;
  @Nullable Thread thread;
  boolean recordsWaits;
  boolean exited;

  private final IntervalSequence<AttemptContext> intervals;
  private final Map<AttemptContext, Counters> countersByContext = new HashMap<>();

  /** One instance of each context, so that an interval retains no object of its own. */
  private final Map<AttemptContext, AttemptContext> canonicalContexts = new HashMap<>();

  ThreadTimelineBuilder(String name, ThreadKind kind, long osId, long startNanos) {
    this.name = name;
    this.kind = kind;
    this.osId = osId;
    intervals = new IntervalSequence<>(startNanos);
  }

  void addInterval(AttemptContext context, long endNanos, Counters counters) {
    countersByContext.merge(context, counters, Counters::plus);
    intervals.append(endNanos, canonicalContexts.computeIfAbsent(context, unused -> context));
  }

  ThreadTimeline build() {
    boolean hasTerminated = thread != null && !thread.isAlive();
    Map<SampleLabels, SampleGroup> groupsByLabels = new HashMap<>();
    Map<AttemptContext, SampleGroup> groupsByContext = new HashMap<>();
    for (Map.Entry<AttemptContext, Counters> entry : countersByContext.entrySet()) {
      SampleLabels labels = entry.getKey().toLabels(kind, name);
      if (labels != null) {
        SampleGroup group =
            groupsByLabels.computeIfAbsent(
                labels, unused -> new SampleGroup(labels, recordsWaits && !labels.stage.isEmpty()));
        // The allocation counter of a terminated thread is unreadable, so its total is incomplete.
        Counters counters = entry.getValue();
        group.addCounters(
            hasTerminated
                ? counters.toBuilder().set(Counter.ALLOCATED_BYTES, -1).build()
                : counters);
        groupsByContext.put(entry.getKey(), group);
      }
    }
    IntervalSequence<SampleGroup> groups = intervals.mapValues(groupsByContext::get);
    SampleGroup lastGroup = groups.getLastValue();
    if (lastGroup != null && thread != null && !hasTerminated) {
      lastGroup.setLastWaitMetric(ThreadDumper.getWaitMetric(thread));
    }
    return new ThreadTimeline(groups);
  }
}
