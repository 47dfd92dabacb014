package io.taskprof.profile.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Splits a UTF-8 stream at line feeds. Unlike {@code BufferedReader}, it limits the line length,
 * and it keeps the terminator, whose absence shows that a file is truncated.
 */
final class LineReader {
  private final InputStream in;
  private byte[] buffer = new byte[1 << 16];
  private int startIndex;
  private int endIndex;
  private long position;
  private @Nullable String pushedBackLine;

  LineReader(InputStream in) {
    this.in = in;
  }

  /** Returns the number of bytes in all lines so far. */
  long getPosition() {
    return position;
  }

  /** Makes {@code line} the result of the next {@link #readLine}. */
  void pushBack(String line) {
    pushedBackLine = line;
  }

  boolean hasPushedBackLine() {
    return pushedBackLine != null;
  }

  /**
   * Returns the next line, with U+FFFD for malformed bytes, or null at the end of the stream.
   *
   * @throws ProfileException if the line exceeds {@link ProfileFormat#MAX_LINE_BYTES}
   */
  @Nullable String readLine() throws IOException {
    String line = pushedBackLine;
    if (line != null) {
      pushedBackLine = null;
      return line;
    }
    int length = 0;
    do {
      for (int index = startIndex + length; index < endIndex; index++) {
        if (buffer[index] == '\n') {
          return consume(index + 1 - startIndex);
        }
      }
      length = endIndex - startIndex;
    } while (fillBuffer());
    return length == 0 ? null : consume(length);
  }

  private String consume(int length) {
    String line = new String(buffer, startIndex, length, StandardCharsets.UTF_8);
    startIndex += length;
    position += length;
    return line;
  }

  /** Appends to the incomplete line in the buffer. Returns false at the end of the stream. */
  private boolean fillBuffer() throws IOException {
    int length = endIndex - startIndex;
    if (length >= ProfileFormat.MAX_LINE_BYTES) {
      throw new ProfileException("has a line longer than the limit of 16 MB");
    }
    if (endIndex == buffer.length) {
      byte[] target = length == buffer.length ? new byte[2 * length] : buffer;
      System.arraycopy(buffer, startIndex, target, 0, length);
      buffer = target;
      startIndex = 0;
      endIndex = length;
    }
    int count = in.read(buffer, endIndex, buffer.length - endIndex);
    endIndex += Math.max(0, count);
    return count >= 0;
  }
}
