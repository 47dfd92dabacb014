package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import java.util.HashMap;
import java.util.Map;

/**
 * Estimates page faults per nanosecond of CPU time by method, from the counts that were read around
 * dumps. This is a hierarchical shrinkage estimator: the prior mean of a frame's rate is the rate
 * of its caller. So the rates also apply to JFR's stacks, whose innermost frames dumps may never
 * show.
 */
final class FaultRateEstimator {
  private static final int FRAME_COUNT = 10;
  private static final int MAX_METHODS = 5_000;

  /** The weight of the prior, as an equivalent observed CPU time. */
  private static final double PRIOR_NANOS = 200_000;

  /** The values are {fault count, CPU nanoseconds}. */
  private final Map<String, double[]> totalsByMethod = new HashMap<>();

  private final double[] overallTotals = {0.2, PRIOR_NANOS};

  void addDump(StackSample dump) {
    if (totalsByMethod.size() > MAX_METHODS) {
      totalsByMethod.clear();
    }
    addToTotals(overallTotals, dump);
    CallStack frame = dump.stack;
    for (int i = 0; i < FRAME_COUNT && !frame.isEmpty(); i++, frame = frame.getCaller()) {
      double[] totals = totalsByMethod.computeIfAbsent(frame.frame, unused -> new double[2]);
      addToTotals(totals, dump);
    }
  }

  double getRate(CallStack stack) {
    return getRate(stack, FRAME_COUNT);
  }

  private double getRate(CallStack stack, int frameCount) {
    if (frameCount == 0 || stack.isEmpty()) {
      return overallTotals[0] / overallTotals[1];
    }
    double callerRate = getRate(stack.getCaller(), frameCount - 1);
    double[] totals = totalsByMethod.get(stack.frame);
    return totals == null
        ? callerRate
        : (totals[0] + callerRate * PRIOR_NANOS) / (totals[1] + PRIOR_NANOS);
  }

  private static void addToTotals(double[] totals, StackSample dump) {
    totals[0] += dump.probeFaultCount;
    totals[1] += dump.probeCpuNanos;
  }
}
