package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;

/** A completed wait or a sampled allocation, with its stack. */
public final class StackEvent {
  final StackMetric metric;
  final long startNanos;
  final CallStack stack;

  /** Nanoseconds for a wait, and bytes for an allocation. */
  final long amount;

  final double count;

  public StackEvent(
      StackMetric metric, long startNanos, CallStack stack, long amount, double count) {
    this.metric = metric;
    this.startNanos = startNanos;
    this.stack = stack;
    this.amount = amount;
    this.count = count;
  }
}
