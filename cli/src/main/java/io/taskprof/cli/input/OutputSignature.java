package io.taskprof.cli.input;

import java.util.regex.Pattern;

/** Recognises the files that taskprof's commands write, by their first bytes. */
final class OutputSignature {
  private static final Pattern REPORT_START =
      Pattern.compile(
          String.join(
              "|",
              "taskprof (report|fleet)",
              "Before: ",
              "SETTINGS THAT REDUCE PERFORMANCE",
              "\\{\\s++\"version\": \\d++,",
              "<!DOCTYPE html>[\\s\\S]{0,1000}<title>taskprof",
              "[\\w,]{0,1000},reservedCoreSeconds,"));

  private OutputSignature() {}

  static boolean matches(String head) {
    return REPORT_START.matcher(head).lookingAt() || isCollapsedStacks(head);
  }

  /** Whether each complete line ends with a space and a number, and there are frames or labels. */
  private static boolean isCollapsedStacks(String head) {
    if (head.indexOf('\r') >= 0 || head.indexOf('\0') >= 0) {
      return false;
    }
    for (int end = head.indexOf('\n'); end >= 0; end = head.indexOf('\n', end + 1)) {
      int numberStart = end;
      while (numberStart > 0 && Character.isDigit(head.charAt(numberStart - 1))) {
        numberStart--;
      }
      if (numberStart == end || !head.startsWith(" ", numberStart - 1)) {
        return false;
      }
    }
    // A deep stack can be longer than the head.
    boolean isComplete = head.length() < PeekableInputStream.HEAD_BYTES;
    return (!isComplete || head.endsWith("\n")) && (head.contains(";") || head.startsWith("["));
  }
}
