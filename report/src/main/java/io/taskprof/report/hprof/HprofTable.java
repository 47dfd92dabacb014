package io.taskprof.report.hprof;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.StackVisitor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sums stacks into rows. Stacks that are equal under the options {@code depth}, {@code lineno} and
 * {@code thread} share a row.
 */
final class HprofTable implements StackVisitor {
  /** With {@code thread=y}, the thread name for data that was not recorded by thread. */
  private static final String ALL_THREADS = "[all threads]";

  private final HprofFormatOptions options;
  private final Map<List<Object>, HprofRow> rows = new LinkedHashMap<>();

  HprofTable(HprofFormatOptions options) {
    this.options = options;
  }

  @Override
  public void visit(
      JvmProfile jvm,
      SampleLabels labels,
      StackMetric metric,
      CallStack stack,
      double amount,
      double samples) {
    HprofRow row =
        metric == StackMetric.LOCK_WAIT
            ? getObjectRow(labels.thread, stack)
            : getMethodRow(labels.thread, stack);
    row.amount += Math.round(amount);
    row.count += Math.round(samples);
  }

  /** Returns the row of {@code stack}, which is named after its innermost method. */
  HprofRow getMethodRow(String thread, CallStack stack) {
    CallStack trace = toTrace(stack);
    return getOrCreateRow(thread, trace, trace.isEmpty() ? "<empty trace>" : trace.frame);
  }

  /** Returns the row of {@code stack}, whose innermost frame is the class of an object. */
  HprofRow getObjectRow(String thread, CallStack stack) {
    boolean isLabel = stack.frame.startsWith("[");
    return getOrCreateRow(thread, toTrace(isLabel ? stack : stack.getCaller()), stack.frame);
  }

  private HprofRow getOrCreateRow(String thread, CallStack trace, String name) {
    String threadName = !options.isPerThread ? "" : thread.isEmpty() ? ALL_THREADS : thread;
    return rows.computeIfAbsent(
        Arrays.asList(threadName, trace, name), key -> new HprofRow(threadName, trace, name));
  }

  private CallStack toTrace(CallStack stack) {
    CallStack trace = stack.truncateToInnermost(options.depth);
    return options.hasLineNumbers ? trace : CallStack.of(trace.getFrames().toArray(new String[0]));
  }

  long getTotal() {
    return rows.values().stream().mapToLong(row -> row.amount).sum();
  }

  /**
   * Sets each row's amount and count to {@code amount / unit}. The rows with the largest remainders
   * are rounded up, so that many small rows still add up to the total.
   */
  void convertToUnits(long unit) {
    List<HprofRow> byRemainder = new ArrayList<>(rows.values());
    byRemainder.sort(Comparator.comparingLong(row -> -(row.amount % unit)));
    long roundUpCount =
        (getTotal() + unit / 2) / unit
            - byRemainder.stream().mapToLong(row -> row.amount / unit).sum();
    for (HprofRow row : byRemainder) {
      row.count = row.amount / unit + (roundUpCount-- > 0 ? 1 : 0);
      row.amount = row.count;
    }
  }

  /**
   * Returns the rows to print, in order. A row is included if its amount, count or allocated bytes
   * reach the cutoff: a site without live objects may allocate the most, and the shortest method
   * may have the most calls.
   */
  List<HprofRow> getRankedRows() {
    long count = 0;
    long allocatedBytes = 0;
    for (HprofRow row : rows.values()) {
      count += row.count;
      allocatedBytes += row.allocatedBytes;
    }
    long amount = getTotal();
    List<HprofRow> ranked = new ArrayList<>();
    for (HprofRow row : rows.values()) {
      if (reachesCutoff(row.amount, amount)
          || reachesCutoff(row.count, count)
          || reachesCutoff(row.allocatedBytes, allocatedBytes)) {
        ranked.add(row);
      }
    }
    ranked.sort(
        Comparator.<HprofRow>comparingLong(row -> row.amount)
            .thenComparingLong(row -> row.allocatedBytes)
            .reversed());
    return ranked.subList(0, Math.min(ranked.size(), options.maxRows));
  }

  private boolean reachesCutoff(long part, long total) {
    return part > 0 && part >= options.cutoff * total;
  }
}
