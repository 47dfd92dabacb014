package io.taskprof.report.job;

import static java.util.Collections.unmodifiableList;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The summed stacks of a {@link StackQuery}. Amounts are microseconds, or bytes for allocation. The
 * constants are the synthetic stacks that label measured time without samples.
 */
public final class StackQueryResult {
  /** The attempts' measured time minus their sampled time. */
  public static final CallStack UNSAMPLED = CallStack.of(CallStack.UNSAMPLED);

  /** The unsampled time of task and helper threads before, between and after attempts. */
  public static final CallStack OUTSIDE_ATTEMPTS =
      CallStack.of("[outside attempts]", CallStack.UNSAMPLED);

  public static final CallStack OTHER_THREADS =
      CallStack.of("[other threads]", CallStack.UNSAMPLED);
  public static final CallStack GC = CallStack.of("[gc]");
  public static final CallStack JIT = CallStack.of("[jit]");
  public static final CallStack PROFILER = CallStack.of("[profiler]");

  /** See {@link Job#computeRemainder}. */
  public static final CallStack REMAINDER = CallStack.of("[remainder]");

  private static final int METRIC_COUNT = StackMetric.values().length;

  /** One row per distinct stack, by descending amount. A row of amount 0 has samples. */
  public final List<Row> rows;

  private final Row total = new Row(CallStack.EMPTY);

  /** A stack with its amount of each metric. */
  public static final class Row {
    public final CallStack stack;

    /** Indexed by {@link StackMetric#ordinal}; the last element is the sample count. */
    private final double[] values = new double[METRIC_COUNT + 1];

    private Row(CallStack stack) {
      this.stack = stack;
    }

    private void add(Row other) {
      for (int i = 0; i <= METRIC_COUNT; i++) {
        values[i] += other.values[i];
      }
    }

    /** Returns the sum over the query's metrics. */
    public long getAmount() {
      double sum = 0;
      for (int i = 0; i < METRIC_COUNT; i++) {
        sum += values[i];
      }
      return (long) sum;
    }

    public long getAmount(StackMetric metric) {
      return (long) values[metric.ordinal()];
    }

    /** See {@link WeightedStacks#getCount}. It is 0 in a query for system time only. */
    public long getSampleCount() {
      return (long) values[METRIC_COUNT];
    }

    /** Whether {@link #stack} is synthetic, such as {@link #GC}, rather than sampled. */
    public boolean isLabel() {
      return stack.frame.equals(CallStack.UNSAMPLED)
          || stack.equals(GC)
          || stack.equals(JIT)
          || stack.equals(PROFILER)
          || stack.equals(REMAINDER);
    }
  }

  /** Rounds the running sums to integers, so that the rows' rounding errors do not accumulate. */
  private StackQueryResult(Collection<Row> unroundedRows) {
    double[] exactSums = new double[METRIC_COUNT + 1];
    List<Row> nonEmptyRows = new ArrayList<>(unroundedRows.size());
    for (Row row : unroundedRows) {
      for (int i = 0; i <= METRIC_COUNT; i++) {
        exactSums[i] += row.values[i];
        row.values[i] = Math.rint(exactSums[i]) - total.values[i];
        total.values[i] += row.values[i];
      }
      if (row.getAmount() > 0 || row.getSampleCount() > 0) {
        nonEmptyRows.add(row);
      }
    }
    nonEmptyRows.sort(Comparator.comparingLong(row -> -row.getAmount()));
    rows = unmodifiableList(nonEmptyRows);
  }

  public long getTotal() {
    return total.getAmount();
  }

  public long getTotal(StackMetric metric) {
    return total.getAmount(metric);
  }

  public long getSampleCount() {
    return total.getSampleCount();
  }

  /** Returns the part of {@link #getTotal()} that has sampled rather than synthetic stacks. */
  public long getSampledTotal() {
    return rows.stream().filter(row -> !row.isLabel()).mapToLong(Row::getAmount).sum();
  }

  /** Returns the rows whose innermost frame is one of {@code methods}. */
  public StackQueryResult filterByInnermostFrame(Collection<String> methods) {
    List<Row> selected = new ArrayList<>();
    for (Row row : rows) {
      if (methods.contains(row.stack.frame)) {
        selected.add(row);
      }
    }
    return new StackQueryResult(selected);
  }

  /** Merges rows whose innermost {@code frameCount} frames are equal; 1 gives self time. */
  public StackQueryResult groupByInnermostFrames(int frameCount) {
    Map<CallStack, Row> rowsByStack = new LinkedHashMap<>();
    for (Row row : rows) {
      CallStack key = row.isLabel() ? row.stack : row.stack.truncateToInnermost(frameCount);
      rowsByStack.computeIfAbsent(key, Row::new).add(row);
    }
    return new StackQueryResult(rowsByStack.values());
  }

  /**
   * Merges rows by their innermost {@link FrameOrigin#JOB} frame, which attributes the time of
   * library calls to the job method that made them. Omits rows without such a frame.
   */
  public StackQueryResult groupByJobMethod() {
    Map<CallStack, Row> rowsByMethod = new LinkedHashMap<>();
    for (Row row : rows) {
      CallStack node = row.stack;
      while (!node.isEmpty() && FrameOrigin.of(node.frame) != FrameOrigin.JOB) {
        node = node.getCaller();
      }
      if (!node.isEmpty()) {
        rowsByMethod.computeIfAbsent(CallStack.of(node.frame), Row::new).add(row);
      }
    }
    return new StackQueryResult(rowsByMethod.values());
  }

  /** Sums the visited stacks, ignoring line numbers. Call {@link #build} only once. */
  static final class Accumulator implements StackVisitor {
    private final Map<CallStack, Row> rowsByStack = new LinkedHashMap<>();
    private final Map<CallStack, Row> rowsByStackWithLines = new HashMap<>();

    @Override
    public void visit(
        JvmProfile jvm,
        SampleLabels labels,
        StackMetric metric,
        CallStack stack,
        double amount,
        double samples) {
      Row row = rowsByStackWithLines.get(stack);
      if (row == null) {
        row = rowsByStack.computeIfAbsent(removeLineNumbers(stack), Row::new);
        rowsByStackWithLines.put(stack, row);
      }
      row.values[metric.ordinal()] += amount;
      row.values[METRIC_COUNT] += samples;
    }

    StackQueryResult build() {
      return new StackQueryResult(rowsByStack.values());
    }
  }

  /** Returns {@code stack} without line numbers. Reuses its outer frames that have none. */
  public static CallStack removeLineNumbers(CallStack stack) {
    CallStack result = stack;
    for (CallStack node = stack; !node.isEmpty(); node = node.getCaller()) {
      result = node.line == 0 ? result : node.getCaller();
    }
    String[] frames = new String[stack.depth - result.depth];
    for (CallStack node = stack; node.depth > result.depth; node = node.getCaller()) {
      frames[node.depth - result.depth - 1] = node.frame;
    }
    for (String frame : frames) {
      result = result.push(frame);
    }
    return result;
  }
}
