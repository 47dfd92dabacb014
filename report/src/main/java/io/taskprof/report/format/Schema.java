package io.taskprof.report.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The typed columns of rows of type {@code T}. JSON, CSV, text and the page's data are all written
 * from such a definition. Immutable: each method returns a new schema.
 */
public final class Schema<T> {
  public final List<Column<T>> columns;

  private Schema(List<Column<T>> columns) {
    this.columns = Collections.unmodifiableList(columns);
  }

  public static <T> Schema<T> empty() {
    return new Schema<>(Collections.emptyList());
  }

  /** Returns a schema without columns. {@code rowType} only serves type inference. */
  public static <T> Schema<T> of(Class<T> rowType) {
    return empty();
  }

  public Schema<T> add(String key, ColumnType type, Column.Getter<T> getter) {
    List<Column<T>> extended = new ArrayList<>(columns);
    extended.add(new Column<>(key, type, getter));
    return new Schema<>(extended);
  }

  public Schema<T> addAll(Schema<T> other) {
    List<Column<T>> extended = new ArrayList<>(columns);
    extended.addAll(other.columns);
    return new Schema<>(extended);
  }

  /**
   * Adds the columns of {@code partSchema}, which are absent where {@code getPart} returns null.
   * {@code getPart} is called once per cell, so it must be cheap.
   */
  public <P> Schema<T> addAll(Function<T, P> getPart, Schema<P> partSchema) {
    Schema<T> extended = this;
    for (Column<P> column : partSchema.columns) {
      extended =
          extended.add(
              column.key,
              column.type,
              row -> {
                P part = getPart.apply(row);
                return part == null ? null : column.getValue(part);
              });
    }
    return extended;
  }

  /** Adds a column whose values are nested objects. */
  public <P> Schema<T> addObject(String key, Function<T, P> getPart, Schema<P> partSchema) {
    return add(key, ColumnType.VALUE, row -> partSchema.toRow(getPart.apply(row)));
  }

  /** Adds a column whose values are nested tables. */
  public <P> Schema<T> addTable(
      String key, Function<T, ? extends Collection<P>> getParts, Schema<P> partSchema) {
    return add(key, ColumnType.VALUE, row -> partSchema.toTable(getParts.apply(row)));
  }

  /** Returns the columns with these {@code keys}, in the order of {@code keys}. */
  public Schema<T> select(String... keys) {
    List<Column<T>> selected = new ArrayList<>();
    for (String key : keys) {
      selected.add(
          columns.stream()
              .filter(column -> column.key.equals(key))
              .findFirst()
              .orElseThrow(() -> new IllegalArgumentException("no column has the key " + key)));
    }
    return new Schema<>(selected);
  }

  /** Returns the same columns, all absent in the rows that do not satisfy {@code condition}. */
  public Schema<T> onlyIf(Predicate<T> condition) {
    return Schema.<T>empty().addAll(row -> condition.test(row) ? row : null, this);
  }

  public Table<T> toTable(Collection<T> rows) {
    return new Table<>(columns, rows);
  }

  public Row<T> toRow(T item) {
    return new Row<>(columns, item);
  }
}
