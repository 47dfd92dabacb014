package io.taskprof.report.format;

import java.util.Collection;
import java.util.List;

/**
 * Rows with the columns of a {@link Schema}: an array of objects in JSON. Cells are read from the
 * rows while they are written, so a table needs no memory of its own.
 */
public final class Table<T> {
  public final List<Column<T>> columns;
  public final Collection<T> rows;

  Table(List<Column<T>> columns, Collection<T> rows) {
    this.columns = columns;
    this.rows = rows;
  }
}
