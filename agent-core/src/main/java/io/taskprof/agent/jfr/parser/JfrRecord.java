package io.taskprof.agent.jfr.parser;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event or a structure within a chunk. Fields are decoded on access. */
public final class JfrRecord {
  private static final int MAX_PREFIX_LENGTH = 512;

  private static final List<String> HEADER_FIELDS =
      Arrays.asList("startTime", "duration", "eventThread", "stackTrace");

  public final JfrChunk chunk;
  final JfrType type;
  final int offset;

  /** The offset that no field may extend past. */
  private final int limit;

  JfrRecord(JfrChunk chunk, JfrType type, int offset) {
    this(chunk, type, offset, chunk.endOffset);
  }

  JfrRecord(JfrChunk chunk, JfrType type, int offset, int limit) {
    this.chunk = chunk;
    this.type = type;
    this.offset = offset;
    this.limit = limit;
  }

  /** Such as {@code jdk.ExecutionSample}. */
  public String getTypeName() {
    return type.name;
  }

  /** Returns an integer, a boolean as 0 or 1, or a time in ticks; 0 if {@code field} is absent. */
  public long getLong(String field) {
    JfrInput input = createInput();
    JfrType.Field found = seekField(field, input);
    if (found == null) {
      return 0;
    } else if (found.type.fixedBytes == 1) {
      return input.readByte();
    }
    return found.type.name.equals("int") ? (int) input.readVarLong() : input.readVarLong();
  }

  /** NaN if there is no such field of type {@code float}. */
  public float getFloat(String field) {
    JfrInput input = createInput();
    JfrType.Field found = seekField(field, input);
    if (found == null || found.type.fixedBytes != Float.BYTES) {
      return Float.NaN;
    }
    input.skipBytes(Float.BYTES);
    return ByteBuffer.wrap(chunk.bytes).getFloat(input.position - Float.BYTES);
  }

  /** A string or a symbol; empty if it is null or there is no such field. */
  public String getText(String field) {
    JfrInput string = findString(field);
    return string == null ? "" : string.readString();
  }

  /**
   * As {@link #getText}, but at most {@link #MAX_PREFIX_LENGTH} characters, so that many references
   * to one long pooled string are cheap.
   */
  public String getTextPrefix(String field) {
    JfrInput string = findString(field);
    return string == null ? "" : string.readStringPrefix(MAX_PREFIX_LENGTH);
  }

  /** Sets an event's fields to 0 or null, except its time, thread and stack. */
  void clearPayload() {
    JfrInput input = createInput();
    for (JfrType.Field field : type.fields) {
      if (!HEADER_FIELDS.contains(field.name)) {
        break;
      }
      field.skipValue(input);
    }
    Arrays.fill(chunk.bytes, input.position, limit, (byte) 0);
  }

  /** Returns an input at the value of each field of type {@code String}. */
  List<JfrInput> findAllStrings() {
    List<JfrInput> strings = new ArrayList<>(0);
    for (JfrType.Field field : type.fields) {
      JfrInput string = field.type.isString ? findString(field.name) : null;
      if (string != null) {
        strings.add(string);
      }
    }
    return strings;
  }

  @Nullable JfrInput findString(String field) {
    JfrRecord value = getRecord(field);
    for (int indirectionCount = 0; value != null && indirectionCount < 4; indirectionCount++) {
      JfrInput input = value.createInput();
      if (!value.type.isString) {
        value =
            value.type.fields.size() == 1 ? value.getRecord(value.type.fields.get(0).name) : null;
      } else if (input.readByte() == JfrInput.STRING_IN_POOL) {
        value = chunk.findConstant(value.type, input.readVarLong());
      } else {
        input.position--;
        return input;
      }
    }
    return null;
  }

  /** A structure; null if it is null or there is no such field. */
  public @Nullable JfrRecord getRecord(String field) {
    JfrInput input = createInput();
    JfrType.Field found = seekField(field, input);
    if (found == null) {
      return null;
    }
    return found.inPool
        ? chunk.findConstant(found.type, input.readVarLong())
        : new JfrRecord(chunk, found.type, input.position, limit);
  }

  JfrInput createInput() {
    return new JfrInput(chunk.bytes, offset, limit);
  }

  /**
   * Moves {@code input} from this record's start to the field {@code name}; null if it is absent.
   */
  JfrType.@Nullable Field seekField(String name, JfrInput input) {
    for (int i = 0; i < type.fields.size(); i++) {
      JfrType.Field field = type.fields.get(i);
      if (field.name.equals(name)) {
        return field;
      }
      field.skipValue(input);
    }
    return null;
  }
}
