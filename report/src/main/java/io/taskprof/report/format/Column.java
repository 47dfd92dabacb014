package io.taskprof.report.format;

import org.jspecify.annotations.Nullable;

/** One column of a {@link Schema} whose rows are of type {@code T}. */
public final class Column<T> {
  /** Returns a row's value in a column. Null, NaN and infinity mean that the value is absent. */
  public interface Getter<T> {
    @Nullable Object get(T row);
  }

  /** The member name in the page, and the header in text. */
  public final String key;

  /** The name in JSON and CSV: {@link #key}, followed by {@code Seconds} for a duration. */
  public final String exportKey;

  public final ColumnType type;
  private final Getter<T> getter;

  Column(String key, ColumnType type, Getter<T> getter) {
    this.key = key;
    this.exportKey = type == ColumnType.NANOS ? key + "Seconds" : key;
    this.type = type;
    this.getter = getter;
  }

  /** Returns the value of {@code row} in the unit of {@link #type}, or null if it is absent. */
  public @Nullable Object getValue(T row) {
    Object value = getter.get(row);
    return value instanceof Double && !Double.isFinite((Double) value) ? null : value;
  }

  /** Returns the value of {@code row} in the unit of {@link #exportKey}, or null if absent. */
  public @Nullable Object getExportValue(T row) {
    Object value = getValue(row);
    return type == ColumnType.NANOS && value != null ? ((Number) value).doubleValue() / 1e9 : value;
  }
}
