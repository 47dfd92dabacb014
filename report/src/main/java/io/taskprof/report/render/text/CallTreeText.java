package io.taskprof.report.render.text;

import io.taskprof.report.format.TerminalText;
import io.taskprof.report.model.SummaryMessages;
import io.taskprof.report.stacks.CallTree;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Writes a {@link CallTree} within {@link TerminalText#MAX_WIDTH}. */
final class CallTreeText {
  /** Deeper branches get no further indentation, so that their frames still fit. */
  private static final int MAX_LEVEL = 16;

  private CallTreeText() {}

  /** Writes each line as the result of {@code formatColumns}, the branch marks and the frame. */
  static void write(
      CallTree tree, Function<CallTree.Line, String> formatColumns, TextWriter writer) {
    String[] branchMarks = createBranchMarks(tree.lines);
    for (int i = 0; i < branchMarks.length; i++) {
      CallTree.Line line = tree.lines.get(i);
      String prefix =
          formatColumns.apply(line) + branchMarks[i] + (line.followsOmittedFrames ? "... " : "");
      String frame =
          fitFrame(
              TerminalText.sanitize(line.frame),
              TerminalText.MAX_WIDTH - TerminalText.getWidth(prefix));
      writer.out.append(prefix).append(frame).append('\n');
    }
  }

  /** Returns the column that names the main metric of a leaf; it is blank for other lines. */
  static String formatMetric(CallTree tree, CallTree.Line line) {
    int width =
        tree.lines.stream()
            .filter(other -> other.isLeaf)
            .mapToInt(leaf -> SummaryMessages.getMetricName(leaf.metric).length())
            .max()
            .orElse(0);
    return TextWriter.padLeft(
        line.isLeaf ? SummaryMessages.getMetricName(line.metric) : "", width + 2);
  }

  /** A {@code +} starts a branch, and a {@code |} leads to the next branch of the same caller. */
  private static String[] createBranchMarks(List<CallTree.Line> lines) {
    String[] marks = new String[lines.size()];
    boolean[] hasLaterBranch = new boolean[MAX_LEVEL + 1];
    for (int i = lines.size() - 1; i >= 0; i--) {
      CallTree.Line line = lines.get(i);
      int level = Math.min(line.level, MAX_LEVEL);
      StringBuilder mark = new StringBuilder();
      for (int column = 1; column <= level; column++) {
        mark.append(
            column == level && line.startsBranch ? "+ " : hasLaterBranch[column] ? "| " : "  ");
      }
      marks[i] = mark.toString();
      hasLaterBranch[level] |= line.startsBranch;
      Arrays.fill(hasLaterBranch, level + 1, hasLaterBranch.length, false);
    }
    return marks;
  }

  /**
   * Abbreviates the packages of a {@code frame} wider than {@code width}, and then truncates it.
   */
  private static String fitFrame(String frame, int width) {
    if (TerminalText.getWidth(frame) <= width) {
      return frame;
    }
    StringBuilder abbreviated = new StringBuilder();
    int methodDot = frame.lastIndexOf('.');
    int start = 0;
    for (int dot = frame.indexOf('.'); dot < methodDot; dot = frame.indexOf('.', start)) {
      abbreviated.appendCodePoint(frame.codePointAt(start)).append('.');
      start = dot + 1;
    }
    return TerminalText.truncate(abbreviated + frame.substring(start), width);
  }
}
