package io.taskprof.profile.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JsonRecordTest {
  @Property(seed = "5", tries = 500)
  void parsesOutputOfJsonLineBuilder(@ForAll String key, @ForAll String text, @ForAll long number)
      throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    new JsonLineBuilder("t")
        .putStrings("texts", Map.of(key, text))
        .put("n", number)
        .putKey("a")
        .open('[')
        .add(number)
        .add(7)
        .add(0)
        .close(']')
        .writeTo(line);
    JsonRecord record = JsonRecord.parse(line.toString(StandardCharsets.UTF_8));

    assertThat(record.getMap("texts", String.class)).isEqualTo(Map.of(key, text));
    assertThat(record.getLong("n")).isEqualTo(number);
    assertThat(record.getTriples("a")).containsExactly(number, 7, 0);
  }

  @Test
  void treatsNullBooleanAndFloatingPointMembersAsAbsent() throws IOException {
    JsonRecord record =
        JsonRecord.parse(
            " { \"f\" : -1.5e3, \"t\":true, \"b\": [true, null, {}], \"z\":null, \"\\u0061\" : [ 1 , -2,3 ] ,\t\"s\" : \"x\\\\\" }\r\n");

    assertThat(Stream.of("f", "t", "z").filter(record::has)).isEmpty();
    assertThat(record.getTriples("a")).containsExactly(1, -2, 3);
    assertThat(record.getString("s")).isEqualTo("x\\");
  }

  @Test
  void rejectsLineThatIsNotExactlyOneObject() {
    String complete = "{\"a\":[1,2],\"b\":{\"c\":\"d\\\"e\"}}";
    Stream<String> truncated =
        IntStream.range(0, complete.length()).mapToObj(end -> complete.substring(0, end));
    Stream<String> malformed =
        Stream.of(
            "[]",
            "{\"a\":}",
            "{\"a\":1,}",
            "{\"a\":[1,]}",
            "{\"a\":[1,,2]}",
            "{\"a\":[1}}",
            "{\"a\":tru}",
            "{\"a\":1 2}",
            "{\"a\":\"\0\"}",
            "{}{}",
            "{\"a\":99999999999999999999}");
    Stream.concat(truncated, malformed)
        .forEach(line ->
            assertThatThrownBy(() -> JsonRecord.parse(line), "%s", line)
                .isInstanceOf(IOException.class));
  }

  @Test
  void limitsNestingTo32Levels() throws IOException {
    assertThat(JsonRecord.parse(createNestedObject(32)).has("a")).isTrue();
    assertThatThrownBy(() -> JsonRecord.parse(createNestedObject(33)))
        .isInstanceOf(IOException.class);
  }

  private static String createNestedObject(int depth) {
    return "{\"a\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}";
  }
}
