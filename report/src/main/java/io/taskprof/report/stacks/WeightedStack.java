package io.taskprof.report.stacks;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.job.StackQueryResult;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A stack with its amount of one metric, and optionally a baseline to compare that with. */
public final class WeightedStack {
  public static final long NO_BASELINE = -1;

  public final CallStack stack;
  public final StackMetric metric;

  /** In the unit of {@link #metric}. */
  public final long amount;

  /** The amount that other hosts or attempts have for the same work, or {@link #NO_BASELINE}. */
  public final long baseline;

  public WeightedStack(CallStack stack, StackMetric metric, long amount, long baseline) {
    this.stack = stack;
    this.metric = metric;
    this.amount = amount;
    this.baseline = baseline;
  }

  /** Returns an entry for each of {@code rows} and {@code metrics} with an amount above 0. */
  public static List<WeightedStack> fromRows(
      Collection<StackQueryResult.Row> rows, StackMetric... metrics) {
    List<WeightedStack> stacks = new ArrayList<>();
    for (StackQueryResult.Row row : rows) {
      for (StackMetric metric : metrics) {
        if (row.getAmount(metric) > 0) {
          stacks.add(new WeightedStack(row.stack, metric, row.getAmount(metric), NO_BASELINE));
        }
      }
    }
    return stacks;
  }
}
