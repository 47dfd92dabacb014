package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.StackMetric;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Distributes a group's measured user and system time over the stacks of its samples.
 *
 * <p>This is a ratio estimator: the sample weights are scaled so that their sum equals the measured
 * CPU time. Time that dumps cover is estimated from JFR's samples plus the unmatched dumps (see
 * {@link CallTreeMatcher}), and the remaining time from JFR's samples alone. CPU time for which
 * there is no representative sample gets no stack.
 */
final class CpuTimeAttributor {
  /** Samples that explain at least this fraction of the CPU time are scaled to all of it. */
  private static final double REPRESENTATIVE_FRACTION = 0.75;

  /** JFR samples that explain at most this fraction of the CPU time are not scaled up. */
  private static final double UNREPRESENTATIVE_FRACTION = 0.6;

  /**
   * The maximum ratio of a JFR sample's weight to a dump's. Without it, sparse JFR samples would
   * replace the more numerous dumps and increase the variance.
   */
  private static final double MAX_WEIGHT_RATIO = 2;

  /**
   * The maximum factor by which fault rates are scaled to the measured fault count. The rates are
   * biased low where a dump's own overhead is much of the CPU time around it.
   */
  private static final double MAX_FAULT_SCALE = 4;

  /** Rows below this time are omitted, since they only describe idle threads. */
  private static final double MIN_ROW_NANOS = 20_000;

  /** The estimates for one stack. */
  private static final class Row {
    double sampleCount;
    double cpuNanos;
    double systemNanos;
    double callFraction;
    double faultRate;
  }

  private final SampleGroup group;
  private final double cpuNanos;
  private final double coveredCpuNanos;

  private final double jfrScale;
  private final double dumpScale;
  private final Map<CallStack, Row> rows = new LinkedHashMap<>();

  CpuTimeAttributor(SampleGroup group) {
    this.group = group;
    cpuNanos = (double) group.counters.getCpuNanos();
    coveredCpuNanos = group.getCoveredCpuNanos();
    dumpScale = coveredCpuNanos / Math.max(1, StackSample.sumCpuNanos(group.dumps));
    double dumpCount = SampleGroup.countCpuSamples(group.dumps);
    double maxJfrNanos =
        coveredCpuNanos
            * Math.min(
                1,
                MAX_WEIGHT_RATIO
                    * SampleGroup.countCpuSamples(group.coveredSamples)
                    / Math.max(1, dumpCount));
    jfrScale =
        Math.min(1, maxJfrNanos / Math.max(1, StackSample.sumCpuNanos(group.coveredSamples)));
  }

  /** Adds the samples of the time that both samplers cover. */
  void addSamplesTo(CallTreeMatcher matcher) {
    if (StackSample.sumCpuNanos(group.dumps) == 0) {
      return;
    }
    for (StackSample sample : group.coveredSamples) {
      matcher.addSample(sample, sample.getCpuNanos() * jfrScale);
    }
    for (StackSample dump : group.dumps) {
      matcher.addSample(dump, dump.getCpuNanos() * dumpScale);
    }
  }

  /** Call after {@link CallTreeMatcher#matchSamples}. */
  void attributeTime(
      CallTreeMatcher matcher,
      CalleeResolver callees,
      SystemTimeModel model,
      WeightedStacksAccumulator accumulator) {
    double attributedNanos = addCoveredSamples(matcher, callees);
    attributedNanos += addUncoveredSamples(cpuNanos - attributedNanos);
    if (attributedNanos >= REPRESENTATIVE_FRACTION * cpuNanos) {
      for (Row row : rows.values()) {
        row.cpuNanos *= cpuNanos / Math.max(1, attributedNanos);
      }
      attributedNanos = cpuNanos;
    }
    estimateSystemTime(model, cpuNanos - attributedNanos);
    double runQueueRatio = group.counters.get(Counter.RUN_QUEUE_NANOS) / Math.max(1, cpuNanos);
    for (Map.Entry<CallStack, Row> entry : rows.entrySet()) {
      CallStack stack = entry.getKey();
      Row row = entry.getValue();
      if (row.cpuNanos >= MIN_ROW_NANOS) {
        double systemNanos = row.systemNanos < MIN_ROW_NANOS ? 0 : row.systemNanos;
        accumulator.addWeight(
            group.labels, StackMetric.USER, stack, row.cpuNanos - systemNanos, row.sampleCount);
        if (systemNanos > 0) {
          accumulator.addWeight(group.labels, StackMetric.SYSTEM, stack, systemNanos, 0);
        }
        if (group.recordsWaits && runQueueRatio >= 0.02) {
          accumulator.addWeight(
              group.labels, StackMetric.RUN_QUEUE, stack, row.cpuNanos * runQueueRatio, 0);
        }
      }
    }
  }

  /** Returns the attributed CPU time: {@link #coveredCpuNanos}, or 0 if there is no sample. */
  private double addCoveredSamples(CallTreeMatcher matcher, CalleeResolver callees) {
    double jfrNanos = jfrScale * StackSample.sumCpuNanos(group.coveredSamples);
    double unmatchedNanos = 0;
    for (StackSample dump : group.dumps) {
      unmatchedNanos += dump.getCpuNanos() * dumpScale * matcher.getUnmatchedFraction(dump);
    }
    // If other groups' JFR samples matched all dumps, the dumps are still this group's only
    // samples.
    boolean usesAllDumps = jfrNanos + unmatchedNanos < 1;
    double totalNanos =
        usesAllDumps ? dumpScale * StackSample.sumCpuNanos(group.dumps) : jfrNanos + unmatchedNanos;
    if (totalNanos < 1) {
      return 0;
    }
    double scale = coveredCpuNanos / totalNanos;
    for (StackSample sample : group.coveredSamples) {
      addRow(sample.stack, sample.cpuProbability, sample.getCpuNanos() * jfrScale * scale);
    }
    for (StackSample dump : group.dumps) {
      double fraction = usesAllDumps ? 1 : matcher.getUnmatchedFraction(dump);
      addRow(
          callees.restoreCallee(dump.stack),
          dump.cpuProbability,
          dump.getCpuNanos() * dumpScale * fraction * scale);
    }
    return coveredCpuNanos;
  }

  /**
   * Attributes time without dumps. JFR loses some samples at random in any code, which scaling
   * corrects. If most are missing, they are not missing at random: the thread was in code that JFR
   * cannot observe, and scaling would attribute that time to other code. Between the two
   * thresholds, the attributed time is interpolated linearly.
   *
   * @return the part of {@code remainingNanos} that was attributed
   */
  private double addUncoveredSamples(double remainingNanos) {
    List<StackSample> samples = group.uncoveredSamples;
    double sampledNanos = StackSample.sumCpuNanos(samples);
    if (sampledNanos == 0) {
      return 0;
    }
    // The upper confidence bound at one standard error, whose relative size is 1 / sqrt(n).
    double sampleCount = Math.max(1, SampleGroup.countCpuSamples(samples));
    double sampledFraction =
        sampledNanos * (1 + 1 / Math.sqrt(sampleCount)) / Math.max(1, remainingNanos);
    double confidence =
        (sampledFraction - UNREPRESENTATIVE_FRACTION)
            / (REPRESENTATIVE_FRACTION - UNREPRESENTATIVE_FRACTION);
    double lowerNanos = Math.min(remainingNanos, sampledNanos);
    double attributedNanos =
        lowerNanos + Math.max(0, Math.min(1, confidence)) * (remainingNanos - lowerNanos);
    for (StackSample sample : samples) {
      addRow(
          sample.stack,
          sample.cpuProbability,
          sample.getCpuNanos() * attributedNanos / sampledNanos);
    }
    return attributedNanos;
  }

  private void addRow(CallStack stack, double sampleCount, double nanos) {
    if (nanos > 0) {
      Row row = rows.computeIfAbsent(stack, unused -> new Row());
      row.cpuNanos += nanos;
      row.sampleCount += sampleCount;
    }
  }

  /**
   * Sets each row's system time: the prediction of {@code model}, calibrated to the group's
   * measured system time less the part that {@code unsampledNanos} may contain. The residual goes
   * mostly to rows with system calls, because the cost of page faults has the smaller error.
   */
  private void estimateSystemTime(SystemTimeModel model, double unsampledNanos) {
    double modelledFaultCount = 0;
    for (Map.Entry<CallStack, Row> entry : rows.entrySet()) {
      Row row = entry.getValue();
      row.callFraction = model.getCallFraction(entry.getKey());
      row.faultRate = model.getFaultRate(entry.getKey());
      modelledFaultCount += row.faultRate * row.cpuNanos;
    }
    double faultCount =
        (double)
            (group.counters.get(Counter.MINOR_FAULTS) + group.counters.get(Counter.MAJOR_FAULTS));
    double faultScale =
        group.counters.has(Counter.MINOR_FAULTS)
            ? Math.min(MAX_FAULT_SCALE, faultCount / Math.max(1, modelledFaultCount))
            : 1;
    double modelledNanos = 0;
    for (Row row : rows.values()) {
      double faultFraction = model.getFaultFraction(faultScale * row.faultRate);
      row.systemNanos = row.cpuNanos * Math.min(1, faultFraction + row.callFraction);
      modelledNanos += row.systemNanos;
    }
    double measuredNanos = (double) group.counters.getSystemNanos();
    double targetNanos =
        Math.max(measuredNanos - unsampledNanos, Math.min(measuredNanos, modelledNanos));
    // A row is capped at its CPU time, so each iteration distributes the excess over the others.
    for (int iteration = 0; iteration < 6; iteration++) {
      double residualNanos = targetNanos;
      for (Row row : rows.values()) {
        residualNanos -= row.systemNanos;
      }
      double totalWeight = 0;
      for (Row row : rows.values()) {
        totalWeight += getAdjustmentWeight(row, residualNanos);
      }
      if (totalWeight == 0) {
        return;
      }
      for (Row row : rows.values()) {
        double changeNanos = residualNanos * getAdjustmentWeight(row, residualNanos) / totalWeight;
        row.systemNanos = Math.max(0, Math.min(row.cpuNanos, row.systemNanos + changeNanos));
      }
    }
  }

  private static double getAdjustmentWeight(Row row, double residualNanos) {
    boolean isCapped = residualNanos > 0 && row.systemNanos >= row.cpuNanos;
    return isCapped ? 0 : row.systemNanos * (row.callFraction > 0 ? 1 : 0.1);
  }
}
