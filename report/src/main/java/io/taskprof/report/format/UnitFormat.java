package io.taskprof.report.format;

import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Formats quantities with their units, identically in every locale. It avoids {@code
 * java.util.Formatter}, whose first use would cost a task JVM tens of milliseconds.
 */
public final class UnitFormat {
  private static final String[] BYTE_UNITS = {"B", "KB", "MB", "GB", "TB", "PB"};

  private UnitFormat() {}

  /** Returns, for example, {@code 850 us}, {@code 12.3 s} or {@code 2.50 h}. */
  public static String formatNanos(double nanos) {
    if (nanos == 0) {
      return "0";
    } else if (nanos < 999.5) {
      return Math.round(nanos) + " ns";
    } else if (nanos < 999.5e3) {
      return formatSignificant(nanos / 1e3) + " us";
    } else if (nanos < 999.5e6) {
      return formatSignificant(nanos / 1e6) + " ms";
    } else if (nanos < 599.5e9) {
      return formatSignificant(nanos / 1e9) + " s";
    }
    return nanos < 7200e9
        ? formatSignificant(nanos / 60e9) + " min"
        : formatSignificant(nanos / 3600e9) + " h";
  }

  public static String formatNanos(long nanos) {
    return formatNanos((double) nanos);
  }

  /** Uses powers of 1,024, as Hadoop and the JVM do. */
  public static String formatBytes(double bytes) {
    int unit = 0;
    double scaled = bytes;
    for (; scaled >= 999.5 && unit < BYTE_UNITS.length - 1; unit++) {
      scaled /= 1024;
    }
    return (unit == 0 ? formatCount(scaled) : formatSignificant(scaled)) + " " + BYTE_UNITS[unit];
  }

  public static String formatMegabytes(double megabytes) {
    return formatBytes(megabytes * 1024 * 1024);
  }

  /** Returns, for example, {@code 12.0 core-s} or {@code 3.50 core-h}. */
  public static String formatCoreSeconds(double coreSeconds) {
    return formatCoreSeconds(coreSeconds, coreSeconds);
  }

  /** Formats {@code coreSeconds} in the unit that suits {@code referenceCoreSeconds}. */
  public static String formatCoreSeconds(double coreSeconds, double referenceCoreSeconds) {
    return formatResourceTime(coreSeconds, referenceCoreSeconds, " core");
  }

  /** Returns, for example, {@code 40.0 GB-min}. */
  public static String formatMbSeconds(double mbSeconds) {
    return formatMbSeconds(mbSeconds, mbSeconds);
  }

  /** Formats {@code mbSeconds} in the unit that suits {@code referenceMbSeconds}. */
  public static String formatMbSeconds(double mbSeconds, double referenceMbSeconds) {
    return formatResourceTime(mbSeconds / 1024, referenceMbSeconds / 1024, " GB");
  }

  private static String formatResourceTime(double seconds, double referenceSeconds, String unit) {
    if (referenceSeconds < 600) {
      return formatSignificant(seconds) + unit + "-s";
    }
    return referenceSeconds < 7200
        ? formatSignificant(seconds / 60) + unit + "-min"
        : formatSignificant(seconds / 3600) + unit + "-h";
  }

  /** Returns, for example, {@code 1,234,567}. */
  public static String formatCount(long count) {
    StringBuilder text = new StringBuilder(Long.toString(count));
    for (int index = text.length() - 3; index > (count < 0 ? 1 : 0); index -= 3) {
      text.insert(index, ',');
    }
    return text.toString();
  }

  /** Rounds {@code count} to an integer. */
  public static String formatCount(double count) {
    return formatCount(Math.round(count));
  }

  /** Returns, for example, {@code 1 host} or {@code 3 hosts}. */
  public static String formatCount(long count, String noun) {
    return formatCount(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Formats an integer {@code value} as a count, and any other with three significant digits. */
  public static String formatNumber(double value) {
    return value == Math.rint(value) ? formatCount(value) : formatSignificant(value);
  }

  /** Returns, for example, {@code 0.25/s} or {@code 1,200/s}. */
  public static String formatRate(double perSecond) {
    return (perSecond > 0 && perSecond < 10 ? formatSignificant(perSecond) : formatCount(perSecond))
        + "/s";
  }

  /** Returns, for example, {@code 12.3%}; or {@code -} if {@code total <= 0}. */
  public static String formatPercent(double part, double total) {
    return total <= 0 ? "-" : formatFixed(100 * part / total, 1) + "%";
  }

  public static String formatPercent(long part, long total) {
    return formatPercent((double) part, (double) total);
  }

  /** Returns, for example, {@code 12%}; or an empty string if {@code fraction} is not finite. */
  public static String formatRoundedPercent(double fraction) {
    return Double.isFinite(fraction) ? Math.round(100 * fraction) + "%" : "";
  }

  /** Returns, for example, {@code 1.9×} or {@code 40×}; or an empty string if not finite. */
  public static String formatRatio(double ratio) {
    return Double.isFinite(ratio) ? formatFixed(ratio, ratio < 9.95 ? 1 : 0) + "×" : "";
  }

  /** Returns the time in UTC, for example {@code 2023-11-14 22:13:20}. */
  public static String formatInstant(long epochMillis) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(epochMillis, 1000L), 0, ZoneOffset.UTC);
    // LocalTime.toString omits zero seconds.
    return time.toLocalDate() + " " + time.toLocalTime() + (time.getSecond() == 0 ? ":00" : "");
  }

  /** Uses three significant digits, at most two decimals, and all digits before the point. */
  public static String formatSignificant(double value) {
    double magnitude = Math.abs(value);
    return formatFixed(value, magnitude < 9.995 ? 2 : magnitude < 99.95 ? 1 : 0);
  }

  public static String formatFixed(double value, int decimals) {
    long scale = (long) Math.pow(10, decimals);
    long scaled = Math.round(Math.abs(value) * scale);
    String integerPart = (value < 0 && scaled > 0 ? "-" : "") + formatCount(scaled / scale);
    return decimals == 0
        ? integerPart
        : integerPart + "." + Long.toString(scale + scaled % scale).substring(1);
  }
}
