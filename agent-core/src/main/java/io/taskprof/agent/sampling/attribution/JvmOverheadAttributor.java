package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.List;

/**
 * Attributes the metrics for which {@link StackMetric#isJvmOverhead} holds. Rules read them by
 * stage, so their labels have no attempt and no phase, which keeps their tables few.
 */
final class JvmOverheadAttributor {
  private JvmOverheadAttributor() {}

  static void attributeTime(SampleGroup group, WeightedStacksAccumulator accumulator) {
    if (group.labels.stage.isEmpty()) {
      return;
    }
    SampleLabels labels =
        new SampleLabels(group.labels.stage, "", "", group.labels.kind, group.labels.thread);
    for (StackEvent event : group.getEvents(StackMetric.EXPLICIT_GC)) {
      accumulator.addWeight(labels, event.metric, event.stack, (double) event.amount, event.count);
    }
    for (StackEvent event : group.getEvents(StackMetric.DEOPTIMIZATION)) {
      accumulator.addWeight(labels, event.metric, event.stack, (double) event.amount, event.count);
    }
    // Samples are never scaled up: the time that JFR cannot see is not spent in the interpreter.
    List<StackSample> samples = new ArrayList<>(group.coveredSamples);
    samples.addAll(group.uncoveredSamples);
    double scale =
        Math.min(1, group.counters.getCpuNanos() / Math.max(1, StackSample.sumCpuNanos(samples)));
    for (StackSample sample : samples) {
      if (sample.isInterpreted) {
        accumulator.addWeight(
            labels,
            StackMetric.INTERPRETED,
            CallStack.of(sample.stack.frame),
            scale * sample.getCpuNanos(),
            1);
      }
    }
  }
}
