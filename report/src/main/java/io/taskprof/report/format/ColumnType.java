package io.taskprof.report.format;

/**
 * The meaning of a column's values. It selects their format in text. In JSON, CSV and the page,
 * only {@link #TEXT} and {@link #NANOS} are converted.
 */
public enum ColumnType {
  /**
   * A name from a profile, or a list of names. CSV quotes it; the page truncates and
   * dictionary-encodes it.
   */
  TEXT,
  /** A sentence, keyword or boolean, or a collection, map, {@code long[]}, table or row. */
  VALUE,
  /** A quantity that is already a string. Text aligns it like a number. */
  FORMATTED,
  COUNT,
  NUMBER,
  /** A duration. JSON and CSV have it in seconds, and the page in microseconds. */
  NANOS,
  BYTES,
  MEGABYTES,
  /** A number of which 1 is 100%. */
  FRACTION,
  RATIO,
  CORE_SECONDS,
  MB_SECONDS;

  boolean isLeftAligned() {
    return this == TEXT || this == VALUE;
  }

  String format(Object value) {
    if (!(value instanceof Number)) {
      return value.toString();
    }
    double number = ((Number) value).doubleValue();
    switch (this) {
      case COUNT:
        return UnitFormat.formatCount(number);
      case NANOS:
        return UnitFormat.formatNanos(number);
      case BYTES:
        return UnitFormat.formatBytes(number);
      case MEGABYTES:
        return UnitFormat.formatMegabytes(number);
      case FRACTION:
        return UnitFormat.formatRoundedPercent(number);
      case RATIO:
        return UnitFormat.formatRatio(number);
      case CORE_SECONDS:
        return UnitFormat.formatCoreSeconds(number);
      case MB_SECONDS:
        return UnitFormat.formatMbSeconds(number);
      default:
        return UnitFormat.formatSignificant(number);
    }
  }
}
