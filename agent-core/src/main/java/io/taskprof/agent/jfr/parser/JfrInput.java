package io.taskprof.agent.jfr.parser;

import static io.taskprof.agent.jfr.parser.RecordingFormatException.requireInRange;

import java.nio.charset.StandardCharsets;

/**
 * A position in a recording's bytes. Reading past the limit throws {@link
 * RecordingFormatException}.
 */
final class JfrInput {
  // The encodings of a string. 0 is null, 1 is empty, and 5 is Latin-1.
  static final int STRING_IN_POOL = 2;
  private static final int STRING_UTF8 = 3;
  private static final int STRING_CHAR_ARRAY = 4;

  final byte[] bytes;
  int position;
  private int limit;

  JfrInput(byte[] bytes, int position) {
    this(bytes, position, bytes.length);
  }

  JfrInput(byte[] bytes, int position, int limit) {
    this.bytes = bytes;
    this.position = position;
    this.limit = limit;
  }

  /** Reads an event's size field, sets the limit to the event's end, and returns that offset. */
  int enterEvent() {
    int start = position;
    long size = readVarLong();
    requireInRange("event size", size, position - start + 1L, limit - start + 1L);
    limit = start + (int) size;
    return limit;
  }

  byte readByte() {
    if (position >= limit) {
      throw createOverrunError();
    }
    return bytes[position++];
  }

  void skipBytes(int count) {
    if (count > limit - position) {
      throw createOverrunError();
    }
    position += count;
  }

  /** Reads a LEB128 integer: seven bits per byte, least significant first, and eight in a ninth. */
  long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < 56; shift += 7) {
      byte next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    return value | (readByte() & 0xFFL) << 56;
  }

  /** Reads an element count. Each element takes at least one byte, which bounds the count. */
  int readCount() {
    long count = readVarLong();
    return (int) requireInRange("element count", count, 0, limit - position + 1L);
  }

  /** Returns an empty string also for null and for a reference to the string pool. */
  String readString() {
    return readStringPrefix(Integer.MAX_VALUE);
  }

  /** As {@link #readString}, but stops after {@code maxLength} bytes or characters. */
  String readStringPrefix(int maxLength) {
    int encoding = readByte();
    if (encoding <= STRING_IN_POOL) {
      position--;
      skipString();
      return "";
    }
    int length = Math.min(readCount(), maxLength);
    if (encoding != STRING_CHAR_ARRAY) {
      position += length;
      return new String(
          bytes,
          position - length,
          length,
          encoding == STRING_UTF8 ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1);
    }
    char[] chars = new char[length];
    for (int i = 0; i < length; i++) {
      chars[i] = (char) readVarLong();
    }
    return new String(chars);
  }

  /** Overwrites all but the first {@code keptBytes} with asterisks, and keeps the size in bytes. */
  void blankString(int keptBytes) {
    int start = position;
    skipString();
    if (bytes[start] > STRING_IN_POOL) {
      JfrInput content = new JfrInput(bytes, start + 1);
      content.skipVarLongs(1);
      boolean isCharArray = bytes[start] == STRING_CHAR_ARRAY;
      for (int i = content.position + keptBytes; i < position; i++) {
        // A character that is a multi-byte varint keeps its length.
        boolean continued = isCharArray && bytes[i - 1] < 0;
        bytes[i] = (byte) ((isCharArray ? bytes[i] & 0x80 : 0) | (continued ? 0 : '*'));
      }
    }
  }

  void skipString() {
    int encoding = readByte();
    if (encoding == STRING_IN_POOL) {
      skipVarLongs(1);
    } else if (encoding == STRING_CHAR_ARRAY) {
      skipVarLongs(readCount());
    } else if (encoding > STRING_IN_POOL) {
      int length = readCount();
      position += length;
    }
  }

  void skipVarLongs(long count) {
    int position = this.position;
    for (long remaining = count; remaining > 0; remaining--) {
      int last = Math.min(position + 8, limit);
      while (position < last && bytes[position] < 0) {
        position++;
      }
      if (position++ >= limit) {
        throw createOverrunError();
      }
    }
    this.position = position;
  }

  private static RecordingFormatException createOverrunError() {
    return RecordingFormatException.ofCorruption("a value extends past the end of its event");
  }
}
