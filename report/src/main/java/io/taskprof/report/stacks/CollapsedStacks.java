package io.taskprof.report.stacks;

import io.taskprof.report.format.TerminalText;
import io.taskprof.report.job.StackQueryResult;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.Map;

/** Writes stacks as lines of {@code root;...;leaf amount}, for speedscope and flamegraph.pl. */
public final class CollapsedStacks {
  private CollapsedStacks() {}

  /** Writes the rows by descending amount, and leaves {@code out} open. */
  public static void write(StackQueryResult stacks, Writer out) throws IOException {
    Map<String, String> sanitizedFrames = new HashMap<>();
    for (StackQueryResult.Row row : stacks.rows) {
      if (row.getAmount() > 0) {
        String separator = "";
        for (String frame : row.stack.getFrames()) {
          out.write(separator);
          out.write(sanitizedFrames.computeIfAbsent(frame, CollapsedStacks::sanitizeFrame));
          separator = ";";
        }
        out.write(" " + row.getAmount() + "\n");
      }
    }
  }

  /** flamegraph.pl would parse a space and a number at the end of a leaf as a second amount. */
  private static String sanitizeFrame(String frame) {
    String name =
        TerminalText.sanitize(frame).replace(';', ':').trim().replaceFirst(" (?=[\\d.]+$)", "_");
    return name.isEmpty() ? "[unnamed]" : name;
  }
}
