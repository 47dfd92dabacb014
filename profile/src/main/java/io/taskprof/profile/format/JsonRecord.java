package io.taskprof.profile.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object of a profile. A getter returns an empty value or 0 for an absent member, and
 * throws {@link InvalidRecordException} for a member of another type. The format uses no null,
 * boolean or floating-point values, so members that have them count as absent.
 */
final class JsonRecord {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(ProfileFormat.MAX_NESTING_DEPTH)
                  .build())
          .build();

  private static final JsonRecord EMPTY = new JsonRecord();

  /** Each value is a String, a Long, a JsonRecord or a List. */
  private final Map<String, Object> members = new LinkedHashMap<>();

  private JsonRecord() {}

  /** Throws an IOException unless {@code line} is exactly one JSON object. */
  static JsonRecord parse(String line) throws IOException {
    try (JsonParser parser = FACTORY.createParser(line)) {
      Object value = parser.nextToken() == JsonToken.START_OBJECT ? parseValue(parser) : null;
      if (value == null || parser.nextToken() != null) {
        throw new JsonParseException(parser, "expected exactly one JSON object");
      }
      return (JsonRecord) value;
    }
  }

  private static @Nullable Object parseValue(JsonParser parser) throws IOException {
    switch (parser.currentToken()) {
      case VALUE_NUMBER_INT:
        return parser.getLongValue();
      case VALUE_STRING:
        // All JVMs of a job repeat the same frames, stages and thread names.
        return parser.getText().intern();
      case START_ARRAY:
        List<@Nullable Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(parseValue(parser));
        }
        return elements;
      case START_OBJECT:
        JsonRecord record = new JsonRecord();
        for (String key; (key = parser.nextFieldName()) != null; ) {
          parser.nextToken();
          Object value = parseValue(parser);
          if (value != null) {
            record.members.put(key, value);
          }
        }
        return record;
      default:
        return null;
    }
  }

  boolean has(String key) {
    return members.containsKey(key);
  }

  String getString(String key) {
    return cast(key, members.getOrDefault(key, ""), String.class);
  }

  long getLong(String key) {
    return cast(key, members.getOrDefault(key, 0L), Long.class);
  }

  long getNonNegativeLong(String key) {
    return checkNonNegative(key, getLong(key));
  }

  static long checkNonNegative(String name, long value) {
    if (value < 0) {
      throw new InvalidRecordException(name + " " + value + " is negative");
    }
    return value;
  }

  JsonRecord getObject(String key) {
    return cast(key, members.getOrDefault(key, EMPTY), JsonRecord.class);
  }

  /** Returns an array of integers whose length is a multiple of 3. */
  long[] getTriples(String key) {
    List<?> elements = getArray(key);
    if (elements.size() % 3 != 0) {
      throw new InvalidRecordException(
          "the length " + elements.size() + " of " + key + " is not a multiple of 3");
    }
    long[] values = new long[elements.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = cast(key, elements.get(i), Long.class);
    }
    return values;
  }

  <T> List<T> getList(String key, Class<T> elementType) {
    List<T> elements = new ArrayList<>();
    getArray(key).forEach(element -> elements.add(cast(key, element, elementType)));
    return elements;
  }

  <T> Map<String, T> getMap(String key, Class<T> valueType) {
    Map<String, T> entries = new LinkedHashMap<>();
    getObject(key).members.forEach((name, value) -> entries.put(name, cast(key, value, valueType)));
    return entries;
  }

  private List<?> getArray(String key) {
    return cast(key, members.getOrDefault(key, Collections.emptyList()), List.class);
  }

  private static <T> T cast(String key, @Nullable Object value, Class<T> type) {
    if (value == null || !type.isInstance(value)) {
      String typeName = type == JsonRecord.class ? "Object" : type.getSimpleName();
      throw new InvalidRecordException("expected a value of type " + typeName + " in " + key);
    }
    return type.cast(value);
  }
}
