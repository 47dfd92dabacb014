package io.taskprof.report.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Sanitises, truncates and wraps strings for a terminal. Widths are in terminal columns. */
public final class TerminalText {
  /** The maximum width of a line of a text report. */
  public static final int MAX_WIDTH = 118;

  private static final String ELLIPSIS = "...";

  private TerminalText() {}

  /** Replaces each character that could move the cursor, break a line or reverse its direction. */
  public static String sanitize(String text) {
    char[] chars = null;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c)
          || (c >= 0x2028 && c <= 0x202E)
          || (c >= 0x2066 && c <= 0x2069)) {
        chars = chars == null ? text.toCharArray() : chars;
        chars[i] = c == '\t' || c == '\n' || c == '\r' ? ' ' : '?';
      }
    }
    return chars == null ? text : new String(chars);
  }

  public static int getWidth(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i++) {
      width += getWidth(text.charAt(i));
    }
    return width;
  }

  /** East Asian characters and surrogate pairs have width 2, and combining marks width 0. */
  private static int getWidth(char c) {
    if (c < 0x300) {
      return 1;
    } else if (Character.getType(c) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean isWide =
        (c >= 0x2E80 && c <= 0xD7A3)
            || (c >= 0xF900 && c <= 0xFAFF)
            || (c >= 0xFF01 && c <= 0xFF60);
    return isWide ? 2 : 1;
  }

  /**
   * Limits {@code text} to {@code maxWidth}. The ellipsis follows the first third, because ids and
   * frames differ at their ends.
   */
  public static String truncate(String text, int maxWidth) {
    if (getWidth(text) <= maxWidth) {
      return text;
    }
    int keptWidth = Math.max(0, maxWidth - ELLIPSIS.length());
    int head = 0;
    for (int remaining = keptWidth / 3; (remaining -= getWidth(text.charAt(head))) >= 0; ) {
      head++;
    }
    int tail = text.length();
    for (int remaining = keptWidth - keptWidth / 3;
        (remaining -= getWidth(text.charAt(tail - 1))) >= 0; ) {
      tail--;
    }
    head -= head > 0 && Character.isHighSurrogate(text.charAt(head - 1)) ? 1 : 0;
    tail += tail < text.length() && Character.isLowSurrogate(text.charAt(tail)) ? 1 : 0;
    return text.substring(0, head) + ELLIPSIS + text.substring(tail);
  }

  /** Returns, for example, {@code a, b and 3 more} if {@code maxCount} is 2. */
  public static String formatList(Collection<String> names, int maxCount) {
    List<String> listed = new ArrayList<>(names).subList(0, Math.min(maxCount, names.size()));
    int omittedCount = names.size() - listed.size();
    return String.join(", ", listed)
        + (omittedCount > 0 ? " and " + UnitFormat.formatCount(omittedCount) + " more" : "");
  }

  /**
   * Appends {@code prefix} and the sanitised {@code text}, wrapped at spaces. Continuation lines
   * are indented by the width of {@code prefix}.
   */
  public static void appendWrapped(StringBuilder out, String prefix, String text) {
    int indent = getWidth(prefix);
    int column = indent;
    out.append(prefix);
    for (String word : sanitize(text).split(" ", -1)) {
      if (column > indent) {
        boolean fits = column + 1 + getWidth(word) <= MAX_WIDTH;
        appendSpaces(fits ? out : out.append('\n'), fits ? 1 : indent);
        column = fits ? column + 1 : indent;
      }
      out.append(word);
      column += getWidth(word);
    }
    out.append('\n');
  }

  public static void appendSpaces(StringBuilder out, int count) {
    for (int i = 0; i < count; i++) {
      out.append(' ');
    }
  }
}
