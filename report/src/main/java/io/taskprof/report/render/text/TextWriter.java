package io.taskprof.report.render.text;

import io.taskprof.profile.CallStack;
import io.taskprof.report.format.Table;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.TextTable;
import io.taskprof.report.format.UnitFormat;
import java.util.Collections;

/** Accumulates the headings, tables and wrapped lines of a text report. */
final class TextWriter {
  final StringBuilder out = new StringBuilder();

  void writeHeading(String title) {
    out.append('\n').append(title).append('\n');
    out.append(String.join("", Collections.nCopies(title.length(), "-"))).append('\n');
  }

  /** Writes nothing if {@code table} has no rows. */
  void writeSection(String title, TextTable table) {
    if (!table.isEmpty()) {
      writeHeading(title);
      table.appendTo(out);
    }
  }

  void writeSection(String title, Table<?> table) {
    writeSection(title, TextTable.of(table));
  }

  /** States how many rows a table omits, if {@code rowCount > maxRows}. */
  void writeOmittedCount(int rowCount, int maxRows, String noun) {
    if (rowCount > maxRows) {
      String omitted = UnitFormat.formatCount(rowCount - maxRows, "more " + noun);
      writeLine("  ", "and " + omitted + "; --format json lists all");
    }
  }

  /** Writes nothing if {@code text} is empty. */
  void writeLine(String prefix, String text) {
    if (!text.isEmpty()) {
      TerminalText.appendWrapped(out, prefix, text);
    }
  }

  /** Writes the innermost frame after {@code prefix}, and its callers indented below it. */
  void writeStack(String prefix, CallStack stack) {
    int indent = prefix.length() + 2;
    for (CallStack node = stack; !node.isEmpty(); node = node.getCaller()) {
      String frame = TerminalText.sanitize(node.frame);
      out.append(node.depth == stack.depth ? prefix : padLeft("", indent));
      out.append(TerminalText.truncate(frame, TerminalText.MAX_WIDTH - indent)).append('\n');
    }
  }

  @Override
  public String toString() {
    return out.toString();
  }

  static String padLeft(String text, int width) {
    StringBuilder padded = new StringBuilder();
    TerminalText.appendSpaces(padded, width - text.length());
    return padded.append(text).toString();
  }
}
