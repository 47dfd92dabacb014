package io.taskprof.agent.support;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads small files of /proc and /sys into one reused buffer, and parses numbers from it. A file
 * may be missing, unreadable or removed with its thread, so no method throws. Not thread-safe.
 */
public final class ProcReader {
  private static final int MAX_BYTES = 1 << 20;

  private byte[] bytes = new byte[2048];
  private int length;

  /** Returns whether the file could be read; if not, the content is empty. */
  public boolean readFile(String path) {
    length = 0;
    try (FileInputStream in = new FileInputStream(path)) {
      for (int count = 0;
          count >= 0 && length < MAX_BYTES;
          count = in.read(bytes, length, bytes.length - length)) {
        length += count;
        if (length == bytes.length) {
          bytes = Arrays.copyOf(bytes, 2 * length);
        }
      }
    } catch (IOException unreadable) {
      length = 0;
    }
    return length > 0;
  }

  /** For {@link #rereadFile}; null if the file cannot be read. */
  public static @Nullable RandomAccessFile openFile(String path) {
    try {
      return new RandomAccessFile(path, "r");
    } catch (IOException unreadable) {
      return null;
    }
  }

  /**
   * Reads a short open {@code file} from its start, at a third of the cost of {@link #readFile}.
   */
  public boolean rereadFile(RandomAccessFile file) {
    try {
      file.seek(0);
      length = Math.max(0, file.read(bytes));
    } catch (IOException unreadable) {
      length = 0;
    }
    return length > 0;
  }

  /** Returns the trimmed text of the file at {@code path}, or null if it cannot be read. */
  public @Nullable String readText(String path) {
    return readFile(path) ? getText(0, length).trim() : null;
  }

  /** Returns the number in the line that starts with {@code name} and a colon or space; else -1. */
  public long getValue(String name) {
    for (int lineOffset = 0; lineOffset < length; lineOffset = indexOf('\n', lineOffset) + 1) {
      int position = 0;
      while (position < name.length()
          && lineOffset + position < length
          && bytes[lineOffset + position] == name.charAt(position)) {
        position++;
      }
      if (position == name.length()
          && lineOffset + position < length
          && (bytes[lineOffset + position] == ':' || bytes[lineOffset + position] == ' ')) {
        return parseField(lineOffset + position + 1, 0);
      }
    }
    return -1;
  }

  /** Returns the number in the whitespace-separated field {@code index}, from 0; else -1. */
  public long getField(int index) {
    return parseField(0, index);
  }

  /**
   * Returns the number in field {@code fieldIndex} from {@code offset}; -1 if it has 0 or over 18
   * digits.
   */
  public long parseField(int offset, int fieldIndex) {
    int position = skipFields(offset, fieldIndex);
    long number = 0;
    int end = position;
    while (end < length && bytes[end] >= '0' && bytes[end] <= '9') {
      number = number * 10 + (bytes[end++] - '0');
    }
    return end == position || end - position > 18 ? -1 : number;
  }

  /** Returns the offset of the field that is {@code fieldCount} fields after {@code offset}. */
  public int skipFields(int offset, int fieldCount) {
    int position = skipWhile(offset, true);
    for (int i = 0; i < fieldCount; i++) {
      position = skipWhile(skipWhile(position, false), true);
    }
    return position;
  }

  public char getChar(int offset) {
    return (char) bytes[offset];
  }

  public String getText(int from, int to) {
    return new String(bytes, from, to - from, StandardCharsets.UTF_8);
  }

  /** Returns the content's length if {@code character} does not occur. */
  public int indexOf(char character, int from) {
    int position = from;
    while (position < length && bytes[position] != character) {
      position++;
    }
    return position;
  }

  public int lastIndexOf(char character) {
    int position = length - 1;
    while (position >= 0 && bytes[position] != character) {
      position--;
    }
    return position;
  }

  private int skipWhile(int from, boolean whitespace) {
    int position = from;
    while (position < length && (bytes[position] >= 0 && bytes[position] <= ' ') == whitespace) {
      position++;
    }
    return position;
  }
}
