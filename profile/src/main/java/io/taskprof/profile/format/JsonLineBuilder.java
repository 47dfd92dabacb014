package io.taskprof.profile.format;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * Builds one line of JSON. Jackson only escapes the strings: loading its generator would cost every
 * task JVM more CPU time than writing the entire profile.
 */
final class JsonLineBuilder {
  private final StringBuilder json = new StringBuilder(512);

  JsonLineBuilder(String type) {
    open('{').put("type", type);
  }

  JsonLineBuilder put(String key, String value) {
    return putKey(key).add(value);
  }

  JsonLineBuilder put(String key, long value) {
    return putKey(key).add(value);
  }

  JsonLineBuilder putUnlessEmpty(String key, String value) {
    return value.isEmpty() ? this : put(key, value);
  }

  JsonLineBuilder put(String key, Counters counters) {
    putKey(key).open('{');
    for (Counter counter : Counter.values()) {
      if (counters.has(counter)) {
        put(counter.key, counters.get(counter));
      }
    }
    return close('}');
  }

  JsonLineBuilder putNumbers(String key, Map<String, Long> values) {
    putKey(key).open('{');
    for (Map.Entry<String, Long> entry : values.entrySet()) {
      put(entry.getKey(), entry.getValue());
    }
    return close('}');
  }

  JsonLineBuilder putStrings(String key, Map<String, String> values) {
    putKey(key).open('{');
    for (Map.Entry<String, String> entry : values.entrySet()) {
      put(entry.getKey(), entry.getValue());
    }
    return close('}');
  }

  JsonLineBuilder putKey(String key) {
    add(key).json.append(':');
    return this;
  }

  JsonLineBuilder add(String text) {
    JsonStringEncoder.getInstance().quoteAsString(text, appendSeparator().append('"'));
    json.append('"');
    return this;
  }

  JsonLineBuilder add(long number) {
    appendSeparator().append(number);
    return this;
  }

  JsonLineBuilder open(char bracket) {
    appendSeparator().append(bracket);
    return this;
  }

  JsonLineBuilder close(char bracket) {
    json.append(bracket);
    return this;
  }

  void writeTo(ByteArrayOutputStream out) {
    byte[] bytes = json.append("}\n").toString().getBytes(StandardCharsets.UTF_8);
    out.write(bytes, 0, bytes.length);
  }

  private StringBuilder appendSeparator() {
    boolean isFirst = json.length() == 0 || "{[:".indexOf(json.charAt(json.length() - 1)) >= 0;
    return isFirst ? json : json.append(',');
  }
}
