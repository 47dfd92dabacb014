package io.taskprof.report.hprof;

import io.taskprof.profile.CallStack;
import io.taskprof.report.format.TerminalText;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Assigns ids to the threads and traces that tables refer to, and writes their records. */
final class HprofTraceTable {
  private static final int FIRST_THREAD_ID = 200_001;
  private static final int EMPTY_TRACE_ID = 300_000;

  private final Map<String, Integer> threadIds = new LinkedHashMap<>();
  private final Map<List<Object>, Integer> traceIds = new HashMap<>();

  /**
   * One contiguous block that is never empty: gprof2dot reads only the first block, and hangs if
   * there is none.
   */
  private final StringBuilder records =
      new StringBuilder("TRACE " + EMPTY_TRACE_ID + ":\n\t<empty>\n");

  int getThreadId(String name) {
    threadIds.putIfAbsent(name, FIRST_THREAD_ID + threadIds.size());
    return threadIds.getOrDefault(name, 0);
  }

  int getTraceId(HprofRow row) {
    if (row.trace.isEmpty() && row.thread.isEmpty()) {
      return EMPTY_TRACE_ID;
    }
    int id = EMPTY_TRACE_ID + 1 + traceIds.size();
    Integer existingId = traceIds.putIfAbsent(Arrays.<Object>asList(row.thread, row.trace), id);
    if (existingId != null) {
      return existingId;
    }
    records.append("TRACE ").append(id).append(':');
    if (!row.thread.isEmpty()) {
      records.append(" (thread=").append(getThreadId(row.thread)).append(')');
    }
    records.append(row.trace.isEmpty() ? "\n\t<empty>\n" : "\n");
    for (CallStack node = row.trace; !node.isEmpty(); node = node.getCaller()) {
      String frame = HprofFormat.toField(node.frame);
      records.append('\t').append(frame).append('(').append(guessSourceFile(frame)).append(':');
      if (node.line > 0) {
        records.append(node.line);
      } else {
        records.append(node.line == CallStack.NATIVE_LINE ? "Native method" : "Unknown line");
      }
      records.append(")\n");
    }
    return id;
  }

  /** JFR does not record source files, so this returns the file name that javac would expect. */
  private static String guessSourceFile(String frame) {
    int end = frame.lastIndexOf('.');
    if (end < 0 || frame.charAt(0) == '[') {
      return "<Unknown Source>";
    }
    String type = frame.substring(frame.lastIndexOf('.', end - 1) + 1, end);
    int dollarIndex = type.indexOf('$', 1);
    return (dollarIndex < 0 ? type : type.substring(0, dollarIndex)) + ".java";
  }

  void writeTo(StringBuilder out, boolean threadsEnded) {
    for (Map.Entry<String, Integer> thread : threadIds.entrySet()) {
      int id = thread.getValue();
      out.append("THREAD START (obj=").append(Integer.toHexString(id)).append(", id = ").append(id);
      out.append(", name=\"").append(TerminalText.sanitize(thread.getKey()).replace('"', '\''));
      out.append("\", group=\"main\")\n");
    }
    if (threadsEnded) {
      for (int id : threadIds.values()) {
        out.append("THREAD END (id = ").append(id).append(")\n");
      }
    }
    out.append(records);
  }
}
