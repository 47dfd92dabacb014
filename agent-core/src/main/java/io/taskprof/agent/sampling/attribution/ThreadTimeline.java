package io.taskprof.agent.sampling.attribution;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One thread's intervals, samples and events in one batch. */
public final class ThreadTimeline {
  /** The maximum error of a JFR timestamp after its conversion to {@code System.nanoTime}. */
  private static final long CLOCK_ERROR_NANOS = 200_000;

  /** JFR's samples. Dumps are in {@link #windows}. */
  final List<StackSample> samples = new ArrayList<>();

  final Set<SampleGroup> groups = new LinkedHashSet<>();
  PollWindows windows = new PollWindows();
  private final List<StackEvent> events = new ArrayList<>();
  private final IntervalSequence<SampleGroup> intervals;

  /**
   * @param intervals has the value null where stacks are not recorded
   */
  public ThreadTimeline(IntervalSequence<SampleGroup> intervals) {
    this.intervals = intervals;
  }

  public void addSamples(SampleBatch.ThreadSamples threadSamples) {
    samples.addAll(threadSamples.samples);
    events.addAll(threadSamples.events);
  }

  /** Adds each of {@code pauses} to one timeline of each attempt that it stopped. */
  public static void addPauses(List<StackEvent> pauses, List<ThreadTimeline> timelines) {
    for (StackEvent pause : pauses) {
      Set<String> attempts = new HashSet<>();
      for (ThreadTimeline timeline : timelines) {
        SampleGroup group = timeline.intervals.getValueAt(pause.startNanos);
        if (group != null
            && group.recordsWaits
            && !group.labels.attempt.isEmpty()
            && attempts.add(group.labels.attempt)) {
          timeline.events.add(pause);
        }
      }
    }
  }

  public void setWindows(PollWindows windows) {
    this.windows = windows;
  }

  /** Moves the samples after the last interval to {@code target}, for a thread that has exited. */
  public void moveTrailingSamples(ThreadTimeline target) {
    for (Iterator<StackSample> iterator = samples.iterator(); iterator.hasNext(); ) {
      StackSample sample = iterator.next();
      if (intervals.getIndexAt(sample.timeNanos) == intervals.size()) {
        target.samples.add(sample);
        iterator.remove();
      }
    }
  }

  /** Fills {@link #groups}, and gives each its wall time, windows, samples and events. */
  void assignToGroups() {
    long minGapNanos = windows.getMinGapNanos();
    for (int i = 0; i < intervals.size(); i++) {
      SampleGroup group = intervals.getValue(i);
      if (group != null) {
        groups.add(group);
        group.wallNanos += intervals.getStartNanos(i + 1) - intervals.getStartNanos(i);
        group.minGapNanos = minGapNanos;
      }
    }
    for (int i = 0; i < windows.size(); i++) {
      assignWindow(windows.all.get(i), windows.getCoverageEndNanos(i));
    }
    for (StackSample sample : samples) {
      SampleGroup group = intervals.getValueAt(sample.timeNanos);
      if (group != null && !sample.stack.isEmpty()) {
        PollWindows.Window window = windows.findWindow(sample.timeNanos);
        boolean isCovered = window != null && window.dumpPermitted;
        (isCovered ? group.coveredSamples : group.uncoveredSamples).add(sample);
      }
    }
    TreeMap<Long, Long> waitEndsByStart = new TreeMap<>();
    for (StackEvent event : events) {
      assignEvent(event);
      if (event.metric.isWait()) {
        waitEndsByStart.put(event.startNanos, event.startNanos + event.amount);
      }
    }
    for (StackSample dump : windows.dumps) {
      SampleGroup group = intervals.getValueAt(dump.timeNanos);
      if (group != null) {
        PollWindows.Window window = windows.findWindow(dump.timeNanos);
        dump.runningFraction = window == null ? 1 : window.getRunningFraction();
        group.dumps.add(dump);
        Map.Entry<Long, Long> wait =
            waitEndsByStart.floorEntry(dump.timeNanos + dump.maxDelayNanos + CLOCK_ERROR_NANOS);
        if (wait == null || wait.getValue() < dump.timeNanos - CLOCK_ERROR_NANOS) {
          group.dumpsOutsideEvents.add(dump);
        }
      }
    }
  }

  private void assignWindow(PollWindows.Window window, long coverageEndNanos) {
    SampleGroup last = intervals.getValueAt(window.endNanos);
    if (last != null && window.getLengthNanos() <= last.minGapNanos) {
      last.stateNanos[window.waitMetric.ordinal()] += window.getLengthNanos();
    }
    for (int i = intervals.getIndexAt(window.startNanos);
        i < intervals.size() && intervals.getStartNanos(i) < coverageEndNanos;
        i++) {
      SampleGroup group = intervals.getValue(i);
      if (group == null) {
        continue;
      }
      long overlapNanos = intervals.getOverlapNanos(i, window.startNanos, coverageEndNanos);
      group.polledNanos += overlapNanos;
      group.gapNanos += window.getLengthNanos() > group.minGapNanos ? overlapNanos : 0;
      if (!window.dumpPermitted) {
        group.dumpsForbidden = true;
        group.forbiddenCpuNanos +=
            window.cpuNanos * (double) overlapNanos / Math.max(1, window.getLengthNanos());
      }
    }
  }

  /** A wait is clipped to each interval that it overlaps, and counted only in the last. */
  private void assignEvent(StackEvent event) {
    if (!event.metric.isWait()) {
      SampleGroup group = intervals.getValueAt(event.startNanos);
      if (group != null) {
        group.getEvents(event.metric).add(event);
      }
      return;
    }
    long endNanos = event.startNanos + event.amount;
    int last = Math.min(intervals.getIndexAt(endNanos), intervals.size() - 1);
    for (int i = Math.max(0, Math.min(intervals.getIndexAt(event.startNanos), last));
        i <= last && endNanos - intervals.getStartNanos(0) > 0;
        i++) {
      SampleGroup group = intervals.getValue(i);
      long nanos = intervals.getOverlapNanos(i, event.startNanos, endNanos);
      if (group != null) {
        double count = i == last || nanos == event.amount ? event.count : 0;
        group
            .getEvents(event.metric)
            .add(new StackEvent(event.metric, event.startNanos, event.stack, nanos, count));
      }
    }
  }
}
