package io.taskprof.report.render.csv;

import io.taskprof.report.format.Column;
import io.taskprof.report.format.ColumnType;
import io.taskprof.report.format.Table;
import io.taskprof.report.format.TerminalText;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a {@link Table} as RFC 4180 CSV, with at most three decimals per number. */
public final class CsvWriter {
  /** Matches the strings that a spreadsheet would parse as a formula, number, date or boolean. */
  private static final Pattern NON_TEXT =
      Pattern.compile("(?is)\\s*+(?:[-+=@＝＋－＠].*|[\\d.($][\\d\\s.,:/%()eE+-]*|true|false)");

  private CsvWriter() {}

  /** Writes the header and the rows, and leaves {@code out} open. */
  public static <T> void write(Table<T> table, Writer out) throws IOException {
    writeLine(table.columns.stream().map(column -> column.exportKey), out);
    for (T row : table.rows) {
      writeLine(table.columns.stream().map(column -> formatCell(column, row)), out);
    }
  }

  private static void writeLine(Stream<String> cells, Writer out) throws IOException {
    out.write(cells.collect(Collectors.joining(",", "", "\r\n")));
  }

  private static <T> String formatCell(Column<T> column, T row) {
    Object value = column.getExportValue(row);
    if (value == null) {
      return "";
    } else if (value instanceof Double) {
      return BigDecimal.valueOf((Double) value)
          .setScale(3, RoundingMode.HALF_UP)
          .stripTrailingZeros()
          .toPlainString();
    }
    return column.type == ColumnType.TEXT ? quote(value.toString()) : value.toString();
  }

  /** A leading apostrophe makes a spreadsheet treat {@code name} as text. */
  private static String quote(String name) {
    String text = TerminalText.sanitize(name);
    return '"' + (NON_TEXT.matcher(text).matches() ? "'" : "") + text.replace("\"", "\"\"") + '"';
  }
}
