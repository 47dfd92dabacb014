package io.taskprof.report.render.csv;

import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.report.format.Schema;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvWriterTest {
  private record Task(String name, double wallNanos, long count) {}

  @Test
  void quotesNamesEscapesFormulasAndRoundsSeconds() throws IOException {
    StringWriter out = new StringWriter();
    CsvWriter.write(
        Schema.of(Task.class)
            .add("name", TEXT, Task::name)
            .add("wall", NANOS, Task::wallNanos)
            .add("count", COUNT, Task::count)
            .toTable(
                List.of(new Task("a,\"b\"\n", 1.23456e9, 1000), new Task("=A1", Double.NaN, 0))),
        out);

    assertThat(out)
        .hasToString("name,wallSeconds,count\r\n\"a,\"\"b\"\" \",1.235,1000\r\n\"'=A1\",,0\r\n");
  }
}
