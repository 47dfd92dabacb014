package io.taskprof.report.model.diff;

import io.taskprof.profile.CallStack;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.stacks.StackKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A stack whose amount differs between the runs, for the same work. */
public final class StackChange {
  static final int MAX_FRAMES = 4;

  /** Differences up to this fraction of the larger run's total are omitted. */
  private static final double MIN_FRACTION = 0.005;

  // Indexes into the arrays of amounts.
  private static final int BEFORE = 0;
  private static final int AFTER = 1;

  public final StackKind kind;

  /** The innermost {@value #MAX_FRAMES} frames, without line numbers, which any edit shifts. */
  public final CallStack stack;

  /** The {@link StageDiff#getLabel} of the stage with the largest difference. */
  public final String stage;

  /** The sum over all matched stages. */
  public final MetricDelta amount;

  private StackChange(StackKind kind, CallStack stack, Map<StageDiff, double[]> amountsByStage) {
    this.kind = kind;
    this.stack = stack;
    Comparator<Map.Entry<StageDiff, double[]>> byDifference =
        Comparator.comparingLong(
            entry -> (long) Math.abs(entry.getValue()[AFTER] - entry.getValue()[BEFORE]));
    stage = Collections.max(amountsByStage.entrySet(), byDifference).getKey().getLabel();
    boolean isBytes = kind == StackKind.ALLOC;
    double factor = isBytes ? 1 : 1000;
    amount =
        new MetricDelta(
            "amount",
            kind.key,
            isBytes ? MetricDelta.Unit.BYTES : MetricDelta.Unit.NANOS,
            factor * amountsByStage.values().stream().mapToDouble(pair -> pair[BEFORE]).sum(),
            factor * amountsByStage.values().stream().mapToDouble(pair -> pair[AFTER]).sum());
  }

  /** Returns at most {@code maxCount} changes, by descending magnitude of the difference. */
  static List<StackChange> findLargest(
      Job before, Job after, List<StageDiff> stages, StackKind kind, int maxCount) {
    Map<CallStack, Map<StageDiff, double[]>> amounts = new LinkedHashMap<>();
    addAmounts(
        before, kind, StageDiff.indexByStageId(stages, stage -> stage.before), BEFORE, amounts);
    addAmounts(after, kind, StageDiff.indexByStageId(stages, stage -> stage.after), AFTER, amounts);

    List<StackChange> changes = new ArrayList<>();
    amounts.forEach((stack, byStage) -> changes.add(new StackChange(kind, stack, byStage)));
    double total =
        Math.max(
            changes.stream().mapToDouble(change -> change.amount.before).sum(),
            changes.stream().mapToDouble(change -> change.amount.after).sum());
    changes.removeIf(change -> Math.abs(change.amount.getDifference()) <= MIN_FRACTION * total);
    return Aggregations.selectLargest(changes, change -> change.amount.getMagnitude(), maxCount);
  }

  private static void addAmounts(
      Job job,
      StackKind kind,
      Map<String, StageDiff> stagesById,
      int side,
      Map<CallStack, Map<StageDiff, double[]>> amounts) {
    job.visitStacks(
        kind.query.inAttempts(),
        (jvm, labels, metric, stack, amount, samples) -> {
          StageDiff stage = stagesById.get(jvm.qualifyId(labels.stage));
          if (stage != null) {
            CallStack key =
                StackQueryResult.removeLineNumbers(stack.truncateToInnermost(MAX_FRAMES));
            Map<StageDiff, double[]> byStage =
                amounts.computeIfAbsent(key, unused -> new LinkedHashMap<>());
            byStage.computeIfAbsent(stage, unused -> new double[2])[side] +=
                side == BEFORE ? amount * stage.getWorkRatio() : amount;
          }
        });
  }
}
