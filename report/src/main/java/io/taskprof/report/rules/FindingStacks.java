package io.taskprof.report.rules;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.stacks.CallTree;
import io.taskprof.report.stacks.WeightedStack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stacks that a finding concerns. Immutable. */
public final class FindingStacks {
  static final FindingStacks NONE =
      new FindingStacks(Collections.emptyList(), Collections.emptyList(), false);

  private static final int MAX_TOP_STACKS = 3;
  private static final int MAX_TREE_LINES = 20;

  /**
   * The stacks with the largest amounts, in descending order. Amounts are 0 if {@link
   * #countsAttempts}.
   */
  public final List<WeightedStack> top;

  /** Whether the call tree's amounts are numbers of attempts, not amounts of a metric. */
  public final boolean countsAttempts;

  private final List<WeightedStack> allStacks;

  private FindingStacks(
      List<WeightedStack> top, List<WeightedStack> allStacks, boolean countsAttempts) {
    this.top = Collections.unmodifiableList(top);
    this.allStacks = allStacks;
    this.countsAttempts = countsAttempts;
  }

  /** Selects the sampled stacks; only those of {@code category} if it is not null. */
  public static FindingStacks select(
      StackQueryResult stacks, StackMetric metric, @Nullable StackCategory category) {
    IdentityHashMap<CallStack, Integer> categoryCache = new IdentityHashMap<>();
    List<WeightedStack> allStacks = new ArrayList<>();
    for (StackQueryResult.Row row : stacks.rows) {
      if (!row.isLabel()
          && !(row.stack.depth == 1 && row.stack.frame.startsWith("["))
          && row.getAmount() > 0
          && (category == null
              || category.matches(StackCategory.computeMask(row.stack, categoryCache)))) {
        allStacks.add(
            new WeightedStack(row.stack, metric, row.getAmount(), WeightedStack.NO_BASELINE));
      }
    }
    return fromRankedStacks(allStacks);
  }

  private static FindingStacks fromRankedStacks(List<WeightedStack> stacks) {
    List<WeightedStack> top = new ArrayList<>();
    for (WeightedStack weighted : stacks) {
      if (top.size() < MAX_TOP_STACKS && weighted.amount >= stacks.get(0).amount / 20) {
        top.add(weighted);
      }
    }
    return new FindingStacks(top, stacks, false);
  }

  /** Returns the sampled stacks that satisfy {@code predicate}, ranked by their amounts. */
  public FindingStacks filter(Predicate<CallStack> predicate) {
    List<WeightedStack> stacks = new ArrayList<>(allStacks);
    stacks.removeIf(weighted -> !predicate.test(weighted.stack));
    stacks.sort((first, second) -> Long.compare(second.amount, first.amount));
    return fromRankedStacks(stacks);
  }

  /** Returns the stacks for which {@code toKey} gives the key with the largest total amount. */
  public FindingStacks selectLargestGroup(Function<CallStack, Object> toKey) {
    Map<Object, Double> amounts = new LinkedHashMap<>();
    for (WeightedStack weighted : allStacks) {
      amounts.merge(toKey.apply(weighted.stack), (double) weighted.amount, Double::sum);
    }
    List<Object> largestKey = Statistics.rankKeys(amounts, 1);
    return filter(stack -> largestKey.contains(toKey.apply(stack)));
  }

  public double sumAmounts() {
    return Statistics.computeSum(allStacks, weighted -> (double) weighted.amount);
  }

  /** Returns the first of {@link #top}, or the empty stack. */
  public CallStack getTopStack() {
    return top.isEmpty() ? CallStack.EMPTY : top.get(0).stack;
  }

  /**
   * Compares {@code selected} with the rest of {@code total}, which {@code scale} converts to the
   * same work. Labels such as {@code [unsampled]} are included, so that an excess without samples
   * is not attributed to other stacks.
   */
  public static FindingStacks compare(
      StackQueryResult selected, StackQueryResult total, double scale) {
    if (selected.getSampledTotal() == 0) {
      return NONE;
    }
    Map<CallStack, StackQueryResult.Row> totalRows = new HashMap<>();
    for (StackQueryResult.Row row : total.rows) {
      totalRows.put(row.stack, row);
    }
    StackMetric[] metrics = StackMetric.values();
    List<WeightedStack> allStacks = new ArrayList<>();
    Map<WeightedStack, Double> excesses = new LinkedHashMap<>();
    for (StackQueryResult.Row row : selected.rows) {
      StackQueryResult.Row totalRow = totalRows.remove(row.stack);
      for (StackMetric metric : metrics) {
        long amount = row.getAmount(metric);
        double baseline =
            totalRow == null ? 0 : scale * Math.max(0, totalRow.getAmount(metric) - amount);
        if (amount > 0 || baseline > 0) {
          WeightedStack weighted =
              new WeightedStack(row.stack, metric, amount, Math.round(baseline));
          allStacks.add(weighted);
          if (amount - baseline > 0.02 * selected.getTotal()) {
            excesses.put(weighted, amount - baseline);
          }
        }
      }
    }
    // Stacks that are absent from selected still count in the baselines of their callers.
    for (WeightedStack weighted : WeightedStack.fromRows(totalRows.values(), metrics)) {
      allStacks.add(
          new WeightedStack(
              weighted.stack, weighted.metric, 0, Math.round(scale * weighted.amount)));
    }
    return new FindingStacks(Statistics.rankKeys(excesses, MAX_TOP_STACKS), allStacks, false);
  }

  /** Ranks {@code stacks}, whose amounts must have the same unit. */
  public static FindingStacks of(List<WeightedStack> stacks) {
    List<WeightedStack> ranked = new ArrayList<>(stacks);
    ranked.sort((first, second) -> Long.compare(second.amount, first.amount));
    return fromRankedStacks(ranked);
  }

  /** {@code attemptCounts} has the number of attempts for each last recorded stack. */
  public static FindingStacks fromAttemptCounts(Map<CallStack, Double> attemptCounts) {
    List<WeightedStack> top = new ArrayList<>();
    for (CallStack stack : Statistics.rankKeys(attemptCounts, MAX_TOP_STACKS)) {
      top.add(new WeightedStack(stack, StackMetric.USER, 0, WeightedStack.NO_BASELINE));
    }
    List<WeightedStack> allStacks = new ArrayList<>();
    for (Map.Entry<CallStack, Double> entry : attemptCounts.entrySet()) {
      long count = entry.getValue().longValue();
      allStacks.add(
          new WeightedStack(entry.getKey(), StackMetric.USER, count, WeightedStack.NO_BASELINE));
    }
    return new FindingStacks(top, allStacks, true);
  }

  /** Returns these stacks followed by those of {@code other}, which must have the same unit. */
  public FindingStacks concat(FindingStacks other) {
    List<WeightedStack> joinedTop = new ArrayList<>(top);
    joinedTop.addAll(other.top);
    List<WeightedStack> joinedStacks = new ArrayList<>(allStacks);
    joinedStacks.addAll(other.allStacks);
    return new FindingStacks(joinedTop, joinedStacks, countsAttempts);
  }

  /** Builds the tree of all the stacks, not only of {@link #top}. */
  public CallTree buildCallTree() {
    return CallTree.build(allStacks, MAX_TREE_LINES);
  }

  /** Returns {@link #findMethod} of the first of {@link #top}, or an empty string. */
  public String findTopMethod() {
    return top.isEmpty() ? "" : findMethod(top.get(0).stack, top.get(0).metric);
  }

  /** Returns a space and a sentence that names {@link #findTopMethod}, or an empty string. */
  public String describeTopMethod() {
    return describeMethod(findTopMethod());
  }

  /** Returns a space and a sentence that names {@code method}; an empty string if that is empty. */
  public static String describeMethod(String method) {
    return method.isEmpty() ? "" : " The top stack is in " + method + ".";
  }

  /** Returns the innermost method of the job's code, else of the engine, else an empty string. */
  public static String findMethod(CallStack stack, StackMetric metric) {
    boolean endsInClass = metric == StackMetric.ALLOCATED || metric == StackMetric.LOCK_WAIT;
    String engineMethod = "";
    for (CallStack node = endsInClass ? stack.getCaller() : stack;
        !node.isEmpty();
        node = node.getCaller()) {
      FrameOrigin origin = FrameOrigin.of(node.frame);
      if (origin == FrameOrigin.ENGINE) {
        engineMethod = engineMethod.isEmpty() ? node.frame : engineMethod;
      } else if (origin == FrameOrigin.JOB) {
        return node.frame;
      }
    }
    return engineMethod;
  }
}
