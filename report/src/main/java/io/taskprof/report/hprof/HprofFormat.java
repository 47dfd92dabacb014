package io.taskprof.report.hprof;

import io.taskprof.report.format.TerminalText;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;

/** Formats fields as hprof did with C's printf and ctime. */
final class HprofFormat {

  private HprofFormat() {}

  /** Appends the value, right-aligned, and a space. */
  static void appendColumn(StringBuilder out, long value, int width) {
    String digits = Long.toString(value);
    for (int i = digits.length(); i < width; i++) {
      out.append(' ');
    }
    out.append(digits).append(' ');
  }

  /** Appends {@code part / total} as {@code %5.2f%%}, and a space. */
  static void appendPercent(StringBuilder out, long part, long total) {
    long hundredths = total == 0 ? 0 : Math.round(10_000.0 * part / total);
    out.append(hundredths < 1000 ? " " : "").append(hundredths / 100).append('.');
    out.append(padToTwoDigits(hundredths % 100)).append("% ");
  }

  /**
   * Replaces spaces, at which parsers split rows, and control characters, which terminals
   * interpret.
   */
  static String toField(String name) {
    return TerminalText.sanitize(name).replace(' ', '_');
  }

  /**
   * Returns a date such as {@code Sat Jan 16 13:25:36 2027}, in UTC. It uses neither the default
   * time zone nor a {@code DateTimeFormatter}, which would initialise JDK defaults before the task
   * can set them.
   */
  static String formatDate(long epochMillis) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.max(0, epochMillis / 1000), 0, ZoneOffset.UTC);
    StringBuilder out = new StringBuilder();
    out.append(abbreviate(time.getDayOfWeek()))
        .append(' ')
        .append(abbreviate(time.getMonth()))
        .append(' ');
    appendColumn(out, time.getDayOfMonth(), 2);
    out.append(padToTwoDigits(time.getHour()))
        .append(':')
        .append(padToTwoDigits(time.getMinute()))
        .append(':');
    return out.append(padToTwoDigits(time.getSecond()))
        .append(' ')
        .append(time.getYear())
        .toString();
  }

  private static String abbreviate(Enum<?> dayOrMonth) {
    return dayOrMonth.name().charAt(0) + dayOrMonth.name().substring(1, 3).toLowerCase(Locale.ROOT);
  }

  private static String padToTwoDigits(long value) {
    return (value < 10 ? "0" : "") + value;
  }
}
