package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One thread's counters, samples and events under one set of labels, for one batch. It is the
 * stratum of the estimator: its samples are scaled to its counters.
 */
public final class SampleGroup {
  /** Below this CPU time, the expected sample count of a group is less than 10. */
  private static final long LOW_CPU_NANOS = 300_000_000;

  final SampleLabels labels;
  final boolean recordsWaits;
  final List<StackSample> dumps = new ArrayList<>();

  /** JFR's samples in windows that permitted a dump ("covered" time), and all its other samples. */
  final List<StackSample> coveredSamples = new ArrayList<>();

  final List<StackSample> uncoveredSamples = new ArrayList<>();

  /** The dumps that no wait in {@link #events} contains. */
  final List<StackSample> dumpsOutsideEvents = new ArrayList<>();

  private final Map<StackMetric, List<StackEvent>> events = new EnumMap<>(StackMetric.class);

  /** The total length of the windows that ended in each Java thread state, by metric ordinal. */
  final long[] stateNanos = new long[StackMetric.values().length];

  Counters counters = Counters.NONE;
  long wallNanos;

  /** The part of {@link #wallNanos} that windows cover. */
  long polledNanos;

  /**
   * See {@link PollWindows#getMinGapNanos}. A dump with a greater weight is excluded from the wait
   * estimates.
   */
  long minGapNanos = Long.MAX_VALUE;

  /** The part of {@link #polledNanos} that is due to windows longer than {@link #minGapNanos}. */
  long gapNanos;

  /** Whether the safepoint budget forbade a dump in any window, and those windows' CPU time. */
  boolean dumpsForbidden;

  double forbiddenCpuNanos;

  /** The sum of {@link #getCoveredCpuNanos} over the groups that were merged into this one. */
  private double mergedCoveredCpuNanos;

  /** The thread's state at the end of the batch, for a thread with too few windows. */
  StackMetric lastWaitMetric = StackMetric.IO_WAIT;

  public SampleGroup(SampleLabels labels, boolean recordsWaits) {
    this.labels = labels;
    this.recordsWaits = recordsWaits;
  }

  public void addCounters(Counters delta) {
    counters = counters.plus(delta);
  }

  public void setLastWaitMetric(StackMetric metric) {
    lastWaitMetric = metric;
  }

  /** Returns the mutable list of the events of {@code metric}. */
  List<StackEvent> getEvents(StackMetric metric) {
    return events.computeIfAbsent(metric, unused -> new ArrayList<>());
  }

  boolean hasLowCpu() {
    return counters.getCpuNanos() < LOW_CPU_NANOS;
  }

  /** Adds the counters and samples of {@code other}, but not its events or windows. */
  void mergeCpu(SampleGroup other) {
    addCounters(other.counters);
    dumps.addAll(other.dumps);
    coveredSamples.addAll(other.coveredSamples);
    uncoveredSamples.addAll(other.uncoveredSamples);
    mergedCoveredCpuNanos += other.getCoveredCpuNanos();
  }

  /** Returns the expected number of {@code samples} that observed CPU time. */
  static double countCpuSamples(List<StackSample> samples) {
    double count = 0;
    for (StackSample sample : samples) {
      count += sample.getCpuNanos() > 0 ? sample.cpuProbability : 0;
    }
    return count;
  }

  /**
   * Returns the CPU time of the windows that permitted a dump: the population that dumps sample.
   */
  double getCoveredCpuNanos() {
    double polledFraction = Math.min(1, polledNanos / (double) Math.max(1, wallNanos));
    return mergedCoveredCpuNanos
        + Math.max(0, counters.getCpuNanos() * polledFraction - forbiddenCpuNanos);
  }

  /** Returns the wall time in which the thread neither ran nor was in the run queue. */
  long getBlockedNanos() {
    return Math.max(0, wallNanos - counters.getCpuNanos() - counters.get(Counter.RUN_QUEUE_NANOS));
  }
}
