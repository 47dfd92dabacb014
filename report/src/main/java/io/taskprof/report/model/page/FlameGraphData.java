package io.taskprof.report.model.page;

import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.profile.compact.StackReducer;
import io.taskprof.profile.compact.StackResampler;
import io.taskprof.report.format.Schema;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.job.StackVisitor;
import io.taskprof.report.stacks.StackKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The stacks of a page's flame graphs, in slices that the page's filters select.
 *
 * <p>Stacks beyond the size limit are resampled by {@link StackResampler}, so each slice keeps its
 * exact total.
 */
public final class FlameGraphData {
  /** The limit for {@link StackResampler}. The page's text takes about half as many bytes. */
  private static final int MAX_STACK_BYTES = 6_000_000;

  /** Resampling after this many new rows bounds the memory in use while stacks are added. */
  private static final int MAX_NEW_ROWS = 500_000;

  private static final StackKind[] KINDS = {
    StackKind.CPU, StackKind.WAIT, StackKind.ALLOC, StackKind.LOCK
  };

  private final List<String> labelNames;
  private final Map<List<Object>, Slice> slices = new LinkedHashMap<>();
  private int newRowCount;
  private boolean isResampled;

  /** The stacks of one kind and metric that have the same label values. */
  private static final class Slice {
    final StackKind kind;
    final StackMetric metric;
    final List<String> labelValues;

    /** The labels of the slice's first stack. */
    final SampleLabels firstLabels;

    WeightedStacks.Builder rows = new WeightedStacks.Builder();

    Slice(StackKind kind, StackMetric metric, List<String> labelValues, SampleLabels firstLabels) {
      this.kind = kind;
      this.metric = metric;
      this.labelValues = labelValues;
      this.firstLabels = firstLabels;
    }
  }

  /** {@code labelNames} are the keys that distinguish slices, such as host and stage. */
  public FlameGraphData(String... labelNames) {
    this.labelNames = Arrays.asList(labelNames);
  }

  /**
   * Adds the stacks of {@code job}. {@code getLabelValues} returns a value for each label name, or
   * an empty list to skip a stack.
   */
  public void add(Job job, BiFunction<JvmProfile, SampleLabels, List<String>> getLabelValues) {
    Map<CallStack, CallStack> withoutLines = new HashMap<>();
    for (StackKind kind : KINDS) {
      job.visitStacks(
          kind.query,
          new StackVisitor() {
            // Long runs of consecutive stacks have the same labels, so their slice is cached.
            private @Nullable SampleLabels lastLabels;
            private @Nullable JvmProfile lastJvm;
            private @Nullable StackMetric lastMetric;
            private @Nullable Slice slice;

            @Override
            @SuppressWarnings("ReferenceEquality")
            public void visit(
                JvmProfile jvm,
                SampleLabels labels,
                StackMetric metric,
                CallStack stack,
                double amount,
                double samples) {
              if (amount > 0 && (labels != lastLabels || jvm != lastJvm || metric != lastMetric)) {
                slice = getSlice(kind, metric, getLabelValues.apply(jvm, labels), labels);
                lastLabels = labels;
                lastJvm = jvm;
                lastMetric = metric;
              }
              if (amount > 0 && slice != null) {
                addStack(
                    slice,
                    withoutLines.computeIfAbsent(stack, StackQueryResult::removeLineNumbers),
                    amount);
              }
            }
          });
    }
  }

  private @Nullable Slice getSlice(
      StackKind kind, StackMetric metric, List<String> labelValues, SampleLabels labels) {
    return labelValues.isEmpty()
        ? null
        : slices.computeIfAbsent(
            Arrays.asList(kind, metric, labelValues),
            unused -> new Slice(kind, metric, labelValues, labels));
  }

  private void addStack(Slice slice, CallStack stack, double amount) {
    int previousSize = slice.rows.size();
    newRowCount += slice.rows.add(stack, amount, 0).size() - previousSize;
    if (newRowCount > MAX_NEW_ROWS) {
      resampleSlices()
          .forEach((target, stacks) -> target.rows = new WeightedStacks.Builder().addAll(stacks));
      newRowCount = 0;
    }
  }

  /** Returns the page's {@code data.stacks}. Adds to {@code messages} if stacks were resampled. */
  public Map<String, Object> toPageData(List<String> messages) {
    Map<Slice, WeightedStacks> stacksBySlice = resampleSlices();
    if (isResampled) {
      messages.add(StackReducer.RESAMPLED_MESSAGE);
    }
    CallTreeIndex tree = new CallTreeIndex();
    for (WeightedStacks stacks : stacksBySlice.values()) {
      IntStream.range(0, stacks.size()).forEach(row -> tree.add(stacks.getStack(row)));
    }
    Schema<Map.Entry<Slice, WeightedStacks>> schema =
        Schema.<Map.Entry<Slice, WeightedStacks>>empty()
            .add("kind", TEXT, entry -> entry.getKey().kind.key)
            .add("metric", TEXT, entry -> entry.getKey().metric.key)
            .add(
                "nodes",
                VALUE,
                entry -> mapRows(entry.getValue(), row -> tree.add(entry.getValue().getStack(row))))
            .add("amounts", VALUE, entry -> mapRows(entry.getValue(), entry.getValue()::getAmount));
    for (String name : labelNames) {
      schema =
          schema.add(name, TEXT, entry -> entry.getKey().labelValues.get(labelNames.indexOf(name)));
    }
    Map<String, Object> data = tree.toPageData();
    data.put("slices", schema.toTable(stacksBySlice.entrySet()));
    return data;
  }

  private Map<Slice, WeightedStacks> resampleSlices() {
    List<WeightedStacks> original = new ArrayList<>(slices.size());
    for (Slice slice : slices.values()) {
      original.add(slice.rows.build(0, 0, slice.firstLabels, slice.metric));
    }
    List<WeightedStacks> reduced = StackResampler.resample(original, MAX_STACK_BYTES);
    isResampled |= StackReducer.countRows(reduced) < StackReducer.countRows(original);
    Map<Slice, WeightedStacks> stacksBySlice = new LinkedHashMap<>();
    for (Slice slice : slices.values()) {
      stacksBySlice.put(slice, reduced.get(stacksBySlice.size()));
    }
    return stacksBySlice;
  }

  private static long[] mapRows(WeightedStacks stacks, IntToLongFunction getValue) {
    return IntStream.range(0, stacks.size()).mapToLong(getValue).toArray();
  }
}
