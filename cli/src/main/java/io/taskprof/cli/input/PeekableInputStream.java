package io.taskprof.cli.input;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A buffered stream with look-ahead. In its strings each char is one byte. Closing it leaves the
 * underlying stream open.
 *
 * <p>{@code BufferedInputStream} is unsuitable: it calls {@code available} and {@code skip} on the
 * underlying stream, which can fail on a pipe, and it cannot distinguish look-ahead from a
 * decoder's read at the end of a truncated file.
 */
final class PeekableInputStream extends InputStream {
  static final int HEAD_BYTES = 1 << 15;

  private final InputStream in;
  private final byte[] buffer = new byte[HEAD_BYTES];
  private int readIndex;
  private int endIndex;
  private long fetchedBytes;
  private long eofCount;

  PeekableInputStream(InputStream in) {
    this.in = in;
  }

  /** Returns the number of bytes consumed so far. */
  long getPosition() {
    return fetchedBytes - (endIndex - readIndex);
  }

  /** Returns how often a {@code read} has returned -1. Look-ahead does not count. */
  long getEofCount() {
    return eofCount;
  }

  boolean startsWith(String prefix) throws IOException {
    return peek(prefix.length()).equals(prefix);
  }

  /** Consumes {@code prefix} if it is next, and returns whether it was. */
  boolean skipIfNext(String prefix) throws IOException {
    boolean isNext = startsWith(prefix);
    readIndex += isNext ? prefix.length() : 0;
    return isNext;
  }

  /** Returns the next {@link #HEAD_BYTES} bytes, or all if there are fewer, and consumes none. */
  String peekHead() throws IOException {
    return peek(HEAD_BYTES);
  }

  /**
   * Consumes a byte order mark, if there is one, and returns the remaining content as UTF-8.
   * Windows PowerShell saves any command's output as UTF-16.
   */
  PeekableInputStream decodeByteOrderMark() throws IOException {
    if (startsWith("\u00ff\u00fe") || startsWith("\u00fe\u00ff")) {
      return new PeekableInputStream(
          ReaderInputStream.builder()
              .setReader(new InputStreamReader(this, StandardCharsets.UTF_16))
              .setCharset(StandardCharsets.UTF_8)
              .get());
    }
    skipIfNext("\u00ef\u00bb\u00bf");
    return this;
  }

  /** Consumes a line with its terminator, and returns at most {@code maxBytes} of it. */
  byte[] readLine(int maxBytes) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    boolean ended = false;
    while (!ended && fill(1) > 0) {
      int start = readIndex;
      int end = start;
      while (end < endIndex && !ended) {
        ended = buffer[end++] == '\n';
      }
      readIndex = end;
      line.write(buffer, start, Math.min(maxBytes - line.size(), end - start));
    }
    return line.toByteArray();
  }

  /** Skips {@code count} bytes, or fewer only if the stream ends. */
  @Override
  public long skip(long count) throws IOException {
    long skipped = 0;
    while (skipped < count && fill(1) > 0) {
      int step = (int) Math.min(count - skipped, endIndex - readIndex);
      readIndex += step;
      skipped += step;
    }
    return skipped;
  }

  @Override
  public int read() throws IOException {
    return hasNextByte() ? buffer[readIndex++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    } else if (readIndex == endIndex && length >= buffer.length) {
      int count = in.read(target, offset, length);
      fetchedBytes += Math.max(0, count);
      eofCount += count < 0 ? 1 : 0;
      return count;
    } else if (!hasNextByte()) {
      return -1;
    }
    int count = Math.min(length, endIndex - readIndex);
    System.arraycopy(buffer, readIndex, target, offset, count);
    readIndex += count;
    return count;
  }

  /** Blocks for one byte, because GZIPInputStream takes 0 to mean that no member follows. */
  @Override
  public int available() throws IOException {
    return fill(1);
  }

  private boolean hasNextByte() throws IOException {
    boolean hasNext = fill(1) > 0;
    eofCount += hasNext ? 0 : 1;
    return hasNext;
  }

  private String peek(int count) throws IOException {
    int length = Math.min(count, fill(count));
    return new String(buffer, readIndex, length, StandardCharsets.ISO_8859_1);
  }

  /** Returns the buffered byte count, which is at least {@code minBytes} unless the stream ends. */
  private int fill(int minBytes) throws IOException {
    if (endIndex - readIndex < minBytes) {
      System.arraycopy(buffer, readIndex, buffer, 0, endIndex - readIndex);
      endIndex -= readIndex;
      readIndex = 0;
      for (int count;
          endIndex < minBytes
              && (count = in.read(buffer, endIndex, buffer.length - endIndex)) >= 0; ) {
        endIndex += count;
        fetchedBytes += count;
      }
    }
    return endIndex - readIndex;
  }
}
