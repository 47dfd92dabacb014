package io.taskprof.report.stacks;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A compact top-down call tree, as the lines that the text report and the page show.
 *
 * <p>Calls below a threshold count only in their caller's amount. Of the other frames, the tree
 * keeps those at which the amount branches or ends, and those at which code passes into another
 * library. With baselines, the threshold applies to {@code amount - baseline}.
 */
public final class CallTree {
  private static final double MIN_FRACTION = 0.02;
  private static final double THRESHOLD_GROWTH = 1.2;

  /** In pre-order, with callees by descending weight. */
  public final List<Line> lines;

  /** The sum of all amounts, including those of the calls that have no line. */
  public final long total;

  public final boolean hasBaseline;

  /** Whether the stacks differ in their metric, so that an amount may be a sum of several. */
  public final boolean hasSeveralMetrics;

  /** A frame, with the sums of all stacks that pass through it. */
  public static final class Line {
    /** The frame's name, followed by {@code :line} if the stack has a line number. */
    public final String frame;

    /** The number of branches between the root and this line. A sole callee is not indented. */
    public final int level;

    /** Whether the caller is the nearest line above of {@code level - 1}, not the previous line. */
    public final boolean startsBranch;

    /** Whether frames between the caller's line and this one are omitted. */
    public final boolean followsOmittedFrames;

    /** Whether no callee has a line. */
    public final boolean isLeaf;

    public final long amount;
    public final long baseline;

    /** The metric that contributes most to {@code amount - baseline}. */
    public final StackMetric metric;

    private Line(
        CallNode node,
        int level,
        boolean startsBranch,
        boolean followsOmittedFrames,
        boolean isLeaf) {
      this.frame = node.stack.frame + (node.stack.line > 0 ? ":" + node.stack.line : "");
      this.level = level;
      this.startsBranch = startsBranch;
      this.followsOmittedFrames = followsOmittedFrames;
      this.isLeaf = isLeaf;
      this.amount = node.amount;
      this.baseline = node.baseline;
      this.metric = node.getMainMetric();
    }
  }

  private CallTree(List<Line> lines, long total, boolean hasBaseline, boolean hasSeveralMetrics) {
    this.lines = Collections.unmodifiableList(lines);
    this.total = total;
    this.hasBaseline = hasBaseline;
    this.hasSeveralMetrics = hasSeveralMetrics;
  }

  /**
   * Builds the tree in time linear in the number of frames. The threshold starts at 2% of the total
   * and rises until there are at most {@code maxLines} lines, or only one path remains.
   */
  public static CallTree build(List<WeightedStack> stacks, int maxLines) {
    long total = stacks.stream().mapToLong(stack -> stack.amount).sum();
    boolean hasBaseline =
        stacks.stream().anyMatch(stack -> stack.baseline != WeightedStack.NO_BASELINE);
    boolean hasSeveralMetrics =
        stacks.stream().anyMatch(stack -> stack.metric != stacks.get(0).metric);
    long threshold = Math.max(1, (long) Math.ceil(MIN_FRACTION * total));
    CallNode root = CallNode.buildTree(stacks, threshold);
    List<Line> lines = createLines(root, threshold);
    while (lines.size() > maxLines && hasBranches(lines)) {
      threshold = (long) Math.ceil(THRESHOLD_GROWTH * threshold);
      List<Line> shorter = createLines(root, threshold);
      if (shorter.isEmpty()) {
        break;
      }
      lines = shorter;
    }
    return new CallTree(lines, total, hasBaseline, hasSeveralMetrics);
  }

  /** Returns the tree of a single stack, with an amount of 1. */
  public static CallTree fromStack(CallStack stack) {
    WeightedStack only = new WeightedStack(stack, StackMetric.USER, 1, WeightedStack.NO_BASELINE);
    return build(Collections.singletonList(only), Integer.MAX_VALUE);
  }

  private static boolean hasBranches(List<Line> lines) {
    return lines.get(lines.size() - 1).level > 0;
  }

  private static List<Line> createLines(CallNode root, long threshold) {
    List<Line> lines = new ArrayList<>();
    List<CallNode> outermost = root.getChildren(threshold);
    for (CallNode node : outermost) {
      addPath(node, outermost.size() > 1 ? 1 : 0, threshold, lines);
    }
    return lines;
  }

  /** Adds the path of sole callees that starts at {@code first}, and then its branches. */
  private static void addPath(CallNode first, int level, long threshold, List<Line> lines) {
    List<CallNode> path = new ArrayList<>();
    path.add(first);
    List<CallNode> callees = first.getChildren(threshold);
    for (; callees.size() == 1; callees = callees.get(0).getChildren(threshold)) {
      path.add(callees.get(0));
    }
    List<Integer> indexes = dropRepeats(path, selectFrames(path, threshold), threshold);
    int previous = -1;
    for (int index : indexes) {
      boolean startsBranch = previous < 0 && level > 0;
      boolean isLeaf = callees.isEmpty() && index == indexes.get(indexes.size() - 1);
      lines.add(new Line(path.get(index), level, startsBranch, index > previous + 1, isLeaf));
      previous = index;
    }
    for (CallNode callee : callees) {
      addPath(callee, level + 1, threshold, lines);
    }
  }

  /** Returns the kept indexes, but not those that repeat the previous line, as overloads do. */
  private static List<Integer> dropRepeats(List<CallNode> path, boolean[] isKept, long threshold) {
    List<Integer> indexes = new ArrayList<>();
    CallNode previous = null;
    for (int i = 0; i < isKept.length; i++) {
      CallNode node = path.get(i);
      if (isKept[i]
          && (previous == null
              || !previous.stack.frame.equals(node.stack.frame)
              || previous.weight - node.weight >= threshold)) {
        indexes.add(i);
        previous = node;
      }
    }
    return indexes;
  }

  /** Returns for each node of {@code path} whether it gets a line. */
  private static boolean[] selectFrames(List<CallNode> path, long threshold) {
    boolean[] isKept = new boolean[path.size()];
    isKept[path.size() - 1] = true;
    keepLibraryCalls(path, isKept);
    // Callees without a line take less than threshold from each run of omitted frames.
    long runWeight = path.get(0).weight;
    for (int i = 0; i < path.size() - 1; i++) {
      long calleeWeight = path.get(i + 1).weight;
      isKept[i] |= runWeight - calleeWeight >= threshold;
      runWeight = isKept[i] ? calleeWeight : runWeight;
    }
    return isKept;
  }

  /**
   * Sets {@code isKept} for the first frame of {@code path}, and on both sides of library calls.
   */
  private static void keepLibraryCalls(List<CallNode> path, boolean[] isKept) {
    // Recursion repeats a call, which then gets no further lines.
    Set<String> seenCalls = new HashSet<>();
    int caller = -1;
    int nonUtilityCaller = -1;
    for (int i = 0; i < path.size(); i++) {
      String frame = path.get(i).stack.frame;
      if (Libraries.isDispatch(frame)) {
        continue;
      }
      if (caller < 0) {
        isKept[i] = true;
        nonUtilityCaller = i;
      } else {
        String callerFrame = path.get(caller).stack.frame;
        if (Libraries.areDifferent(callerFrame, frame)
            && seenCalls.add(callerFrame + ";" + frame)) {
          // A call into the runtime shows the API that the caller used, even a dispatch frame.
          isKept[FrameOrigin.of(frame) == FrameOrigin.JDK ? caller + 1 : i] = true;
          if (FrameOrigin.of(callerFrame) != FrameOrigin.JDK) {
            isKept[caller] = true;
            isKept[nonUtilityCaller] = true;
          }
        }
      }
      caller = i;
      nonUtilityCaller = Libraries.isEngineUtility(frame) ? nonUtilityCaller : i;
    }
    if (caller < path.size() - 1) {
      // The path ends in dispatch frames, so they hold the time themselves.
      isKept[Math.max(0, caller)] = true;
      isKept[caller + 1] = true;
    }
  }
}
