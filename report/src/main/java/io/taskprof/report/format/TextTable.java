package io.taskprof.report.format;

import static io.taskprof.report.format.TerminalText.MAX_WIDTH;
import static io.taskprof.report.format.TerminalText.getWidth;

import java.util.ArrayList;
import java.util.List;

/**
 * Aligned columns under a header. Cells are sanitised, left-aligned columns are truncated to fit
 * {@link TerminalText#MAX_WIDTH}, and a column whose cells are all empty is omitted.
 */
public final class TextTable {
  private static final int COLUMN_GAP = 2;
  private static final int MIN_TEXT_WIDTH = 12;

  /** The first row is the header. */
  private final List<String[]> rows = new ArrayList<>();

  private final boolean[] isLeftAligned;

  /** A column is right-aligned unless its header starts with {@code <}. */
  public TextTable(String... headers) {
    isLeftAligned = new boolean[headers.length];
    String[] names = new String[headers.length];
    for (int i = 0; i < headers.length; i++) {
      isLeftAligned[i] = headers[i].startsWith("<");
      names[i] = headers[i].substring(isLeftAligned[i] ? 1 : 0);
    }
    addRow(names);
  }

  /** Formats each cell of {@code table} by its column's type. The keys are the headers. */
  public static <T> TextTable of(Table<T> table) {
    TextTable text =
        new TextTable(
            table.columns.stream()
                .map(column -> (column.type.isLeftAligned() ? "<" : "") + column.key)
                .toArray(String[]::new));
    for (T row : table.rows) {
      text.addRow(
          table.columns.stream().map(column -> formatCell(column, row)).toArray(String[]::new));
    }
    return text;
  }

  private static <T> String formatCell(Column<T> column, T row) {
    Object value = column.getValue(row);
    return value == null ? "" : column.type.format(value);
  }

  /** If there are fewer {@code cells} than columns, the remaining cells are empty. */
  public TextTable addRow(String... cells) {
    String[] row = new String[isLeftAligned.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = i < cells.length ? TerminalText.sanitize(cells[i]) : "";
    }
    rows.add(row);
    return this;
  }

  public boolean isEmpty() {
    return rows.size() == 1;
  }

  /** Appends the lines, each indented by two spaces and without trailing spaces. */
  public void appendTo(StringBuilder out) {
    int[] widths = computeWidths();
    for (String[] row : rows) {
      int pendingSpaces = 0;
      for (int i = 0; i < row.length; i++) {
        if (widths[i] > 0) {
          String cell = TerminalText.truncate(row[i], widths[i]);
          int padding = widths[i] - getWidth(cell);
          pendingSpaces += COLUMN_GAP + (isLeftAligned[i] ? 0 : padding);
          if (!cell.isEmpty()) {
            TerminalText.appendSpaces(out, pendingSpaces);
            out.append(cell);
            pendingSpaces = 0;
          }
          pendingSpaces += isLeftAligned[i] ? padding : 0;
        }
      }
      out.append('\n');
    }
  }

  private int[] computeWidths() {
    int[] widths = new int[isLeftAligned.length];
    int totalWidth = 0;
    for (int i = 0; i < widths.length; i++) {
      for (String[] row : rows.subList(1, rows.size())) {
        widths[i] = Math.min(MAX_WIDTH, Math.max(widths[i], getWidth(row[i])));
      }
      if (widths[i] > 0) {
        widths[i] = Math.max(widths[i], getWidth(rows.get(0)[i]));
        totalWidth += COLUMN_GAP + widths[i];
      }
    }
    for (; totalWidth > MAX_WIDTH; totalWidth--) {
      int widest = -1;
      for (int i = 0; i < widths.length; i++) {
        if (isLeftAligned[i] && widths[i] > (widest < 0 ? MIN_TEXT_WIDTH : widths[widest])) {
          widest = i;
        }
      }
      if (widest < 0) {
        break;
      }
      widths[widest]--;
    }
    return widths;
  }
}
