package io.taskprof.agent.jfr.parser;

import static io.taskprof.agent.jfr.parser.RecordingFormatException.requireInRange;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types of a chunk, parsed from the element tree of its metadata event. */
public final class JfrMetadata {
  private static final int MAX_DEPTH = 16;

  private final Map<Long, JfrType> types = new HashMap<>();
  private final int[] stringOffsets;
  private final @Nullable String[] strings;
  private final byte[] source;

  /**
   * @param source the string table, followed by the element tree
   */
  private JfrMetadata(byte[] source) {
    this.source = source;
    JfrInput input = new JfrInput(source, 0);
    // Most strings are labels and descriptions, which are never decoded.
    stringOffsets = new int[input.readCount()];
    strings = new String[stringOffsets.length];
    for (int i = 0; i < stringOffsets.length; i++) {
      stringOffsets[i] = input.position;
      input.skipString();
    }
    readElement(input, null, 0);
  }

  /** Reads the metadata event at {@code input}; returns {@code previous} if its bytes are equal. */
  static JfrMetadata read(JfrInput input, @Nullable JfrMetadata previous) {
    int end = input.enterEvent();
    input.skipVarLongs(4);
    byte[] source = Arrays.copyOfRange(input.bytes, input.position, end);
    return previous != null && Arrays.equals(source, previous.source)
        ? previous
        : new JfrMetadata(source);
  }

  JfrType getOrAddType(long id) {
    return types.computeIfAbsent(id, JfrType::new);
  }

  /** Null if the metadata does not mention {@code id}. */
  @Nullable JfrType findType(long id) {
    return types.get(id);
  }

  /** Returns an empty string if the metadata does not declare {@code typeId}. */
  public String getTypeName(long typeId) {
    JfrType type = types.get(typeId);
    return type == null ? "" : type.name;
  }

  public boolean hasTypeNameContaining(String text) {
    return types.values().stream().anyMatch(type -> type.name.contains(text));
  }

  private void readElement(JfrInput input, @Nullable JfrType parent, int depth) {
    if (depth > MAX_DEPTH) {
      throw RecordingFormatException.ofCorruption(
          "the metadata is nested more than " + MAX_DEPTH + " deep");
    }
    String element = getString(input.readVarLong());
    Map<String, String> attributes = Collections.emptyMap();
    int count = input.readCount();
    if (element.equals("class") || element.equals("field")) {
      attributes = new HashMap<>();
      for (int i = 0; i < count; i++) {
        attributes.put(getString(input.readVarLong()), getString(input.readVarLong()));
      }
    } else {
      input.skipVarLongs(2L * count);
    }
    String name = attributes.getOrDefault("name", "");
    JfrType type = element.equals("class") ? getOrAddType(parseTypeId(attributes, "id")) : null;
    if (parent != null && element.equals("field")) {
      JfrType fieldType = getOrAddType(parseTypeId(attributes, "class"));
      parent.fields.add(
          new JfrType.Field(
              name,
              fieldType,
              "true".equals(attributes.get("constantPool")),
              "1".equals(attributes.get("dimension"))));
    }
    for (int childCount = input.readCount(); childCount > 0; childCount--) {
      readElement(input, type, depth + 1);
    }
    if (type != null) {
      type.finishDeclaration(name);
    }
  }

  private static long parseTypeId(Map<String, String> attributes, String key) {
    try {
      return Long.parseLong(attributes.getOrDefault(key, ""));
    } catch (NumberFormatException e) {
      throw RecordingFormatException.ofCorruption(
          "the metadata attribute " + key + " is not a number");
    }
  }

  private String getString(long index) {
    requireInRange("metadata string index", index, 0, strings.length);
    String string = strings[(int) index];
    if (string == null) {
      string = new JfrInput(source, stringOffsets[(int) index]).readString();
      strings[(int) index] = string;
    }
    return string;
  }
}
