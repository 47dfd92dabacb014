package io.taskprof.report.format;

import java.util.List;

/** One item with the columns of a {@link Schema}: an object in JSON. */
public final class Row<T> {
  final List<Column<T>> columns;
  final T item;

  Row(List<Column<T>> columns, T item) {
    this.columns = columns;
    this.item = item;
  }
}
