package io.taskprof.report.format;

import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@link Table}s, {@link Row}s, maps, collections and scalars as JSON. The output is ASCII,
 * so that names from a profile cannot control a terminal, whatever its character set.
 */
public final class JsonWriter {
  private static final int MAX_NAME_LENGTH = 300;

  private final JsonGenerator generator;
  private final boolean isPageData;

  private JsonWriter(Writer out, boolean isPageData) throws IOException {
    this.generator = new JsonFactory().createGenerator(out).setHighestNonEscapedChar('~');
    this.isPageData = isPageData;
  }

  /** Writes {@code root} indented and without absent values, and leaves {@code out} open. */
  public static void writeDocument(Object root, Writer out) throws IOException {
    JsonWriter writer = new JsonWriter(out, false);
    writer.generator.setPrettyPrinter(
        new DefaultPrettyPrinter(
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("")));
    writer.writeValue(root);
    writer.generator.writeRaw('\n');
    writer.generator.flush();
  }

  /**
   * Writes {@code root} in the compact form that {@code data.js} decodes, and leaves {@code out}
   * open. Absent values are null. The output cannot end the script element that contains it.
   */
  public static void writePageData(Object root, Writer out) throws IOException {
    JsonWriter writer = new JsonWriter(out, true);
    writer.generator.setCharacterEscapes(new HtmlEscapes());
    writer.writeValue(root);
    writer.generator.flush();
  }

  /** Returns {@code name} as the page's data has it in a {@link ColumnType#TEXT} column. */
  public static String truncateName(String name) {
    return name.length() <= MAX_NAME_LENGTH ? name : TerminalText.truncate(name, MAX_NAME_LENGTH);
  }

  private void writeValue(@Nullable Object value) throws IOException {
    if (value instanceof String) {
      generator.writeString(isPageData ? TerminalText.sanitize((String) value) : (String) value);
    } else if (value instanceof Double && !Double.isFinite((Double) value)) {
      generator.writeNull();
    } else if (value instanceof long[]) {
      generator.writeArray((long[]) value, 0, ((long[]) value).length);
    } else if (value instanceof Row) {
      writeRow((Row<?>) value);
    } else if (value instanceof Table) {
      writeTable((Table<?>) value);
    } else if (value instanceof Iterable) {
      generator.writeStartArray();
      for (Object element : (Iterable<?>) value) {
        writeValue(element);
      }
      generator.writeEndArray();
    } else if (value instanceof Map) {
      generator.writeStartObject();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        writeMember(entry.getKey().toString(), entry.getValue());
      }
      generator.writeEndObject();
    } else {
      generator.writeObject(value);
    }
  }

  private void writeMember(String name, @Nullable Object value) throws IOException {
    if (value != null || isPageData) {
      generator.writeFieldName(name);
      writeValue(value);
    }
  }

  private <T> void writeRow(Row<T> row) throws IOException {
    generator.writeStartObject();
    for (Column<T> column : row.columns) {
      if (isPageData) {
        writeMember(column.key, getPageValue(column, row.item));
      } else {
        writeMember(column.exportKey, column.getExportValue(row.item));
      }
    }
    generator.writeEndObject();
  }

  private <T> void writeTable(Table<T> table) throws IOException {
    if (isPageData && !table.rows.isEmpty()) {
      writeEncodedTable(table.columns, table.rows);
      return;
    }
    generator.writeStartArray();
    for (T row : table.rows) {
      writeRow(new Row<>(table.columns, row));
    }
    generator.writeEndArray();
  }

  /** Writes each key once, and the values of text columns as indexes into a dictionary. */
  private <T> void writeEncodedTable(List<Column<T>> columns, Iterable<T> rows) throws IOException {
    Map<Object, Integer> dictionary = new LinkedHashMap<>();
    generator.writeStartObject();
    writeMember("keys", columns.stream().map(column -> column.key).collect(toList()));
    writeMember("isText", columns.stream().map(column -> column.type == TEXT).collect(toList()));
    generator.writeArrayFieldStart("rows");
    for (T row : rows) {
      generator.writeStartArray();
      for (Column<T> column : columns) {
        Object value = getPageValue(column, row);
        writeValue(
            column.type == TEXT
                ? dictionary.computeIfAbsent(value, unused -> dictionary.size())
                : value);
      }
      generator.writeEndArray();
    }
    generator.writeEndArray();
    writeMember("dictionary", dictionary.keySet());
    generator.writeEndObject();
  }

  /** An absent name is empty. An integer duration is rounded down to microseconds. */
  private static <T> @Nullable Object getPageValue(Column<T> column, T row) {
    Object value = column.getValue(row);
    if (column.type == TEXT && value instanceof List) {
      return ((List<?>) value)
          .stream().map(name -> truncateName(name.toString())).collect(toList());
    } else if (column.type == TEXT) {
      return value == null ? "" : truncateName(value.toString());
    } else if (column.type != NANOS || value == null) {
      return value;
    } else if (value instanceof Double) {
      return (Double) value / 1000;
    }
    return ((Number) value).longValue() / 1000;
  }

  private static final class HtmlEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes['<'] = ESCAPE_STANDARD;
      codes['>'] = ESCAPE_STANDARD;
      codes['&'] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int unused) {
      return null;
    }
  }
}
