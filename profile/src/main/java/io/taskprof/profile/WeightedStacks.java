package io.taskprof.profile;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A table of one metric's values by stack, for one set of labels and one time interval.
 *
 * <p>It holds only what the samples explain. The counters of attempts and snapshots are
 * authoritative, and reports show their excess over the stacks as {@link CallStack#UNSAMPLED}.
 */
public final class WeightedStacks {
  public final long startMillis;
  public final long endMillis;
  public final SampleLabels labels;
  public final StackMetric metric;
  private final CallStack[] stacks;
  private final long[] amounts;
  private final long[] counts;
  private final long total;

  /** Takes ownership of the parallel arrays {@code stacks}, {@code amounts} and {@code counts}. */
  public WeightedStacks(
      long startMillis,
      long endMillis,
      SampleLabels labels,
      StackMetric metric,
      CallStack[] stacks,
      long[] amounts,
      long[] counts) {
    this.startMillis = startMillis;
    this.endMillis = endMillis;
    this.labels = labels;
    this.metric = metric;
    this.stacks = stacks;
    this.amounts = amounts;
    this.counts = counts;
    long sum = 0;
    for (long amount : amounts) {
      sum += amount;
    }
    this.total = sum;
  }

  public WeightedStacks withLabels(SampleLabels newLabels) {
    return new WeightedStacks(startMillis, endMillis, newLabels, metric, stacks, amounts, counts);
  }

  /** Returns this table with {@code interner}'s instances of its stacks. */
  @SuppressWarnings("ReferenceEquality") // If all stacks are interned, no copy is needed.
  public WeightedStacks intern(StackInterner interner) {
    CallStack[] internedStacks = stacks;
    for (int row = 0; row < internedStacks.length; row++) {
      CallStack interned = interner.intern(stacks[row]);
      if (interned != stacks[row]) {
        internedStacks = internedStacks == stacks ? stacks.clone() : internedStacks;
        internedStacks[row] = interned;
      }
    }
    return internedStacks == stacks
        ? this
        : new WeightedStacks(
            startMillis, endMillis, labels, metric, internedStacks, amounts, counts);
  }

  /**
   * Returns the sum of {@code parts}, which have the same metric, over the union of their
   * intervals.
   */
  public static WeightedStacks sum(List<WeightedStacks> parts, SampleLabels labels) {
    WeightedStacks first = parts.get(0);
    long startMillis = first.startMillis;
    long endMillis = first.endMillis;
    Builder sum = new Builder();
    for (WeightedStacks part : parts) {
      startMillis = Math.min(startMillis, part.startMillis);
      endMillis = Math.max(endMillis, part.endMillis);
      sum.addAll(part);
    }
    return sum.build(startMillis, endMillis, labels, first.metric);
  }

  public int size() {
    return stacks.length;
  }

  public CallStack getStack(int row) {
    return stacks[row];
  }

  /** In the unit of {@link #metric}. */
  public long getAmount(int row) {
    return amounts[row];
  }

  /**
   * Returns the number of samples or events in {@code row}; for allocations, the estimated number
   * of objects. Each CPU sample is counted once, under {@link StackMetric#USER}.
   */
  public long getCount(int row) {
    return counts[row];
  }

  public long getTotal() {
    return total;
  }

  /** Sums amounts by stack. */
  public static final class Builder {
    private final Map<CallStack, double[]> rows = new LinkedHashMap<>();

    public Builder add(CallStack stack, double amount, double count) {
      double[] row = rows.computeIfAbsent(stack, unused -> new double[2]);
      row[0] += amount;
      row[1] += count;
      return this;
    }

    public Builder addAll(WeightedStacks other) {
      for (int row = 0; row < other.size(); row++) {
        add(other.stacks[row], (double) other.amounts[row], (double) other.counts[row]);
      }
      return this;
    }

    public int size() {
      return rows.size();
    }

    /** Rounds the running sums, so that many small fractions do not bias the totals. */
    public WeightedStacks build(
        long startMillis, long endMillis, SampleLabels labels, StackMetric metric) {
      long[] amounts = new long[rows.size()];
      long[] counts = new long[rows.size()];
      int i = 0;
      double amountSum = 0;
      double countSum = 0;
      for (double[] row : rows.values()) {
        amounts[i] = Math.round(amountSum + row[0]) - Math.round(amountSum);
        counts[i++] = Math.round(countSum + row[1]) - Math.round(countSum);
        amountSum += row[0];
        countSum += row[1];
      }
      return new WeightedStacks(
          startMillis,
          endMillis,
          labels,
          metric,
          rows.keySet().toArray(new CallStack[0]),
          amounts,
          counts);
    }
  }
}
