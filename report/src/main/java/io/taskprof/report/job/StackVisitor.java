package io.taskprof.report.job;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;

/** Receives the stacks that a {@link StackQuery} selects. The same stack may occur many times. */
@FunctionalInterface
public interface StackVisitor {
  /**
   * Receives one sampled stack, or one synthetic stack such as {@link StackQueryResult#UNSAMPLED}.
   *
   * @param labels with unqualified ids: see {@link JvmProfile#qualifyId}. A synthetic stack has
   *     only a stage and a thread kind, and an attempt or phase if the query filters by them.
   * @param stack with line numbers
   * @param amount in the unit of {@code metric}, scaled to the measured counters
   * @param samples see {@link WeightedStacks#getCount}; 0 for a synthetic stack
   */
  void visit(
      JvmProfile jvm,
      SampleLabels labels,
      StackMetric metric,
      CallStack stack,
      double amount,
      double samples);
}
