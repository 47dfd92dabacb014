package io.taskprof.report.format;

import static io.taskprof.report.format.ColumnType.BYTES;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TextFormatTest {
  @Test
  void formatsQuantitiesWithThreeSignificantDigits() {
    assertThat(
            Stream.of(0.0, 999.0, 999.6, 12_345e3, 59.99e9, 601e9, 9000e9)
                .map(UnitFormat::formatNanos))
        .containsExactly("0", "999 ns", "1.00 us", "12.3 ms", "60.0 s", "10.0 min", "2.50 h");
    assertThat(Stream.of(999.0, 1024.0, 104_857_600.0).map(UnitFormat::formatBytes))
        .containsExactly("999 B", "1.00 KB", "100 MB");
    assertThat(Stream.of(-123L, -1234L, 1_234_567L).map(UnitFormat::formatCount))
        .containsExactly("-123", "-1,234", "1,234,567");
    assertThat(UnitFormat.formatPercent(1, 2000)).isEqualTo("0.1%");
    assertThat(UnitFormat.formatPercent(1, 0)).isEqualTo("-");
  }

  @Test
  void formatsResourceTimeInUnitOfReference() {
    assertThat(UnitFormat.formatMbSeconds(328 * 1024, 768 * 1024)).isEqualTo("5.47 GB-min");
    assertThat(UnitFormat.formatCoreSeconds(1_800, 36_000)).isEqualTo("0.50 core-h");
  }

  @Test
  void tableAlignsWideCharactersAndOmitsEmptyColumns() {
    StringBuilder out = new StringBuilder();
    new TextTable("<host", "unused", "JVMs")
        .addRow("节点一", "", "1")
        .addRow("a\u001b[2J", "", "20")
        .appendTo(out);
    assertThat(out).hasToString("  host    JVMs\n  节点一     1\n  a?[2J     20\n");
  }

  @Property(seed = "3", tries = 200)
  void tableRowFitsMaxWidthAndHasNoControlCharacters(@ForAll String first, @ForAll String second) {
    StringBuilder out = new StringBuilder();
    new TextTable("<a", "n", "<b").addRow(first, "1", second).appendTo(out);
    assertThat(out.toString().lines())
        .hasSize(2)
        .allMatch(line ->
            TerminalText.getWidth(line) <= TerminalText.MAX_WIDTH
                && line.chars().noneMatch(Character::isISOControl));
  }

  @Test
  void tableFormatsCellsByColumnType() {
    StringBuilder out = new StringBuilder();
    TextTable.of(
            Schema.of(Long.class)
                .add("name", TEXT, value -> "n" + value)
                .add("wall", NANOS, value -> value)
                .add("size", BYTES, value -> value > 1 ? value : null)
                .toTable(List.of(2048L, 1L)))
        .appendTo(out);
    assertThat(out)
        .hasToString("  name      wall     size\n  n2048  2.05 us  2.00 KB\n  n1        1 ns\n");
  }

  @Test
  void formatsInstantWithZeroSeconds() {
    assertThat(UnitFormat.formatInstant(60_999)).isEqualTo("1970-01-01 00:01:00");
    assertThat(UnitFormat.formatInstant(1_700_000_000_000L)).isEqualTo("2023-11-14 22:13:20");
  }

  @Test
  void wrappedLinesAreIndentedByPrefixWidth() {
    StringBuilder out = new StringBuilder();
    TerminalText.appendWrapped(out, "Note ", "x".repeat(110) + " ab cd");
    assertThat(out).hasToString("Note " + "x".repeat(110) + " ab\n     cd\n");
  }
}
