package io.taskprof.report.analysis;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.StackQuery;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The sampled time of a {@link HostStageStats} by {@link StackCategory} and by {@link WaitTarget}.
 * Waits are those of task threads only.
 */
public final class CategoryTimes {
  private static final int METRIC_COUNT = StackMetric.values().length;
  private static final StackCategory[] CATEGORIES = StackCategory.values();

  private final double[] micros = new double[CATEGORIES.length * METRIC_COUNT];
  private final double[] waitMicros = new double[WaitTarget.values().length];

  /** Adds the samples of {@code job} to the category times of {@code hostStages}, in one pass. */
  static void fill(Job job, List<HostStageStats> hostStages) {
    Map<String, Map<String, CategoryTimes>> byHostAndStage = new HashMap<>();
    for (HostStageStats stats : hostStages) {
      for (String stage : stats.stages) {
        byHostAndStage
            .computeIfAbsent(stats.host, unused -> new HashMap<>())
            .put(stage, stats.categoryTimes);
      }
    }
    IdentityHashMap<CallStack, Integer> cache = new IdentityHashMap<>();
    job.visitStacks(
        StackQuery.of(
            StackMetric.USER,
            StackMetric.SYSTEM,
            StackMetric.IO_WAIT,
            StackMetric.LOCK_WAIT,
            StackMetric.PARK),
        (jvm, labels, metric, stack, amount, sampleCount) -> {
          Map<String, CategoryTimes> byStage = byHostAndStage.get(jvm.host);
          CategoryTimes times = byStage == null ? null : byStage.get(jvm.qualifyId(labels.stage));
          if (times != null && (labels.kind == ThreadKind.TASK || !metric.isWait())) {
            times.addStack(stack, StackCategory.computeMask(stack, cache), metric, amount);
          }
        });
  }

  private void addStack(CallStack stack, int categoryMask, StackMetric metric, double amount) {
    for (StackCategory category : CATEGORIES) {
      if (category.matches(categoryMask)) {
        micros[getIndex(category, metric)] += amount;
      }
    }
    // Process.waitFor parks the thread.
    boolean isBlocked =
        metric == StackMetric.PARK
            ? StackCategory.PROCESS.matches(categoryMask)
            : metric == StackMetric.IO_WAIT && StackCategory.ANY.matches(categoryMask);
    if (isBlocked && !StackCategory.SPILL.matches(categoryMask)) {
      waitMicros[WaitTarget.classify(stack).ordinal()] += amount;
    }
  }

  /** Returns the time blocked on {@code target}, except for class loading and spilling. */
  public double getWaitNanos(WaitTarget target) {
    return 1e3 * waitMicros[target.ordinal()];
  }

  public double getNanos(StackCategory category, StackMetric metric) {
    return 1e3 * micros[getIndex(category, metric)];
  }

  public double getCpuNanos(StackCategory category) {
    return getNanos(category, StackMetric.USER) + getNanos(category, StackMetric.SYSTEM);
  }

  /** Returns the total of all stacks except those in {@link StackCategory#CLASS_LOADING}. */
  public double getNanos(StackMetric metric) {
    return getNanos(StackCategory.ANY, metric);
  }

  private static int getIndex(StackCategory category, StackMetric metric) {
    return category.ordinal() * METRIC_COUNT + metric.ordinal();
  }
}
