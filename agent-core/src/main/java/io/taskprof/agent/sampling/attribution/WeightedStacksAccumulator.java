package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sums the weights of one batch by labels, metric and stack. */
final class WeightedStacksAccumulator {
  private final Map<SampleLabels, Map<StackMetric, WeightedStacks.Builder>> buildersByLabels =
      new LinkedHashMap<>();

  /**
   * @param amount bytes for an allocation, and otherwise nanoseconds
   */
  void addWeight(
      SampleLabels labels, StackMetric metric, CallStack stack, double amount, double count) {
    buildersByLabels
        .computeIfAbsent(labels, unused -> new EnumMap<>(StackMetric.class))
        .computeIfAbsent(metric, unused -> new WeightedStacks.Builder())
        .add(stack, metric == StackMetric.ALLOCATED ? amount : amount / 1000, count);
  }

  List<WeightedStacks> build(long startMillis, long endMillis) {
    List<WeightedStacks> stacks = new ArrayList<>();
    buildersByLabels.forEach((labels, builders) ->
        builders.forEach((metric, builder) ->
            stacks.add(builder.build(startMillis, endMillis, labels, metric))));
    return stacks;
  }
}
