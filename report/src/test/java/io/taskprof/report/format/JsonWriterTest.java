package io.taskprof.report.format;

import static io.taskprof.report.format.ColumnType.FRACTION;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonWriterTest {
  private record Task(String host, long wallNanos, double fraction) {}

  private static final Schema<Task> TASK =
      Schema.of(Task.class)
          .add("host", TEXT, Task::host)
          .add("wall", NANOS, Task::wallNanos)
          .add("fraction", FRACTION, Task::fraction);

  private static final List<Task> TASKS =
      List.of(new Task("a", 1_500_000_000, 0.25), new Task("a", 2_999, Double.NaN));

  @Test
  void documentHasSecondsAndOmitsAbsentValues() throws IOException {
    assertThat(writeDocument(TASK.toTable(TASKS)))
        .isEqualTo(
            """
            [{"host":"a","wallSeconds":1.5,"fraction":0.25},{"host":"a","wallSeconds":2.999E-6}]\
            """);
  }

  @Test
  void pageDataHasMicrosecondsNullsAndOneCopyOfEachName() throws IOException {
    assertThat(writePageData(TASK.toTable(TASKS)))
        .isEqualTo(
            """
            {"keys":["host","wall","fraction"],"isText":[true,false,false],\
            "rows":[[0,1500000,0.25],[0,2,null]],"dictionary":["a"]}\
            """);
  }

  @Test
  void pageDataEscapesMarkupAndTruncatesNames() throws IOException {
    String name = "</script>&\u202e名" + "x".repeat(1000);

    assertThat(writePageData(TASK.select("host").toRow(new Task(name, 0, 0))))
        .startsWith("{\"host\":\"\\u003C/script\\u003E\\u0026?\\u540D")
        .contains("x...x")
        .hasSizeLessThan(350);
  }

  @Test
  void writesNestedSelectedAndConditionalColumns() throws IOException {
    Schema<List<Task>> schema =
        Schema.<List<Task>>empty()
            .addAll(List::getFirst, TASK.select("wall", "host"))
            .addObject("last", List::getLast, TASK.select("host"))
            .addTable(
                "tasks", tasks -> tasks, TASK.select("host").onlyIf(task -> task.fraction > 0));

    assertThat(writeDocument(schema.toRow(TASKS)))
        .isEqualTo(
            """
            {"wallSeconds":1.5,"host":"a","last":{"host":"a"},"tasks":[{"host":"a"},{}]}\
            """);
  }

  @Test
  void selectRejectsUnknownKey() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TASK.select("wallSeconds"))
        .withMessageContaining("wallSeconds");
  }

  private static String writeDocument(Object root) throws IOException {
    StringWriter out = new StringWriter();
    JsonWriter.writeDocument(root, out);
    return out.toString().replaceAll("\\s", "");
  }

  private static String writePageData(Object root) throws IOException {
    StringWriter out = new StringWriter();
    JsonWriter.writePageData(root, out);
    return out.toString();
  }
}
