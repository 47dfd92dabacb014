package io.taskprof.cli.input;

import io.taskprof.profile.format.ProfileFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the logs in the output of {@code yarn logs}. Each log has header lines, raw
 * content, and an end marker. The framing depends on the release:
 *
 * <ul>
 *   <li>Up to 2.8, the last header is {@code Log Contents:}. The marker, new in 2.7, directly
 *       follows the content.
 *   <li>For a running container, 2.8 prints no {@code LogLength}, and the marker on a line of its
 *       own. If the download fails, it prints an error instead of content and marker.
 *   <li>From 2.9, the last header is {@code LogContents:}. A line feed precedes the marker, except
 *       in logs that a NodeManager serves.
 * </ul>
 *
 * <p>Content is skipped by its length if that is known, because it may be binary or quote such
 * output itself.
 */
final class YarnLogsParser {
  private static final String LOG_TYPE = "LogType:";
  private static final String END_MARKER = "End of LogType:";
  private static final String DOWNLOAD_ERROR = "Can not find the log file:";
  private static final int MAX_HEADER_BYTES = 512;
  private static final long UNKNOWN_LENGTH = -1;

  private final PeekableInputStream in;
  private String container = "";
  private String logName = "";
  private long length = UNKNOWN_LENGTH;
  private long contentStart;
  private long logCount;
  private boolean inContent;
  private boolean expectsEndMarker;
  private boolean hasIncompleteLog;

  YarnLogsParser(PeekableInputStream in) {
    this.in = in;
  }

  static boolean hasLogHeader(String head) {
    return head.startsWith(LOG_TYPE) || head.contains("\n" + LOG_TYPE);
  }

  /** Advances to the content of the next log. Returns false at the end of the stream. */
  boolean nextLog() throws IOException {
    if (inContent) {
      skipContent();
    }
    boolean hasLogType = false;
    for (String line; (line = readTrimmedLine()) != null; ) {
      if (line.startsWith("Container: ")) {
        container = line.split(" ", -1)[1];
      } else if (line.startsWith(LOG_TYPE)) {
        hasIncompleteLog |= expectsEndMarker;
        expectsEndMarker = false;
        hasLogType = true;
        logName = getHeaderValue(line);
        length = UNKNOWN_LENGTH;
      } else if (line.startsWith("LogLength:") && getHeaderValue(line).matches("\\d{1,18}")) {
        length = Long.parseLong(getHeaderValue(line));
      } else if (hasLogType && (line.equals("LogContents:") || line.equals("Log Contents:"))) {
        expectsEndMarker = line.equals("LogContents:") || !hasLength();
        contentStart = in.getPosition();
        inContent = true;
        logCount++;
        return true;
      } else if (expectsEndMarker && line.contains(END_MARKER + logName)) {
        expectsEndMarker = false;
      }
    }
    hasIncompleteLog |= expectsEndMarker || hasLogType;
    return false;
  }

  String getContainer() {
    return container;
  }

  String getLogName() {
    return logName;
  }

  long getLogCount() {
    return logCount;
  }

  /** Whether the current log has a {@code LogLength} header. */
  boolean hasLength() {
    return length != UNKNOWN_LENGTH;
  }

  /** Whether any log so far was shorter than its {@code LogLength} or lacked its end marker. */
  boolean hasIncompleteLog() {
    return hasIncompleteLog;
  }

  /** Whether the current log's content starts with {@code prefix}. */
  boolean startsWith(String prefix) throws IOException {
    return length != 0 && in.startsWith(prefix);
  }

  /** Returns the next {@code LogLength} bytes. Requires {@link #hasLength}. */
  InputStream openBytes() throws IOException {
    return BoundedInputStream.builder().setInputStream(in).setMaxCount(getRemainingBytes()).get();
  }

  /**
   * Returns the current log's content as JSON lines. They may be longer or shorter than {@code
   * LogLength}, because saving the output can change its line terminators and its encoding.
   */
  InputStream openJsonLines() {
    return new InputStream() {
      private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

      @Override
      public int read() throws IOException {
        return fillLine().read();
      }

      @Override
      public int read(byte[] target, int offset, int count) throws IOException {
        return fillLine().read(target, offset, count);
      }

      private ByteArrayInputStream fillLine() throws IOException {
        while (line.available() == 0 && inContent) {
          line = readJsonLine();
        }
        return line;
      }
    };
  }

  /** Clears {@code inContent} at the end of the log. */
  private ByteArrayInputStream readJsonLine() throws IOException {
    if (in.available() == 0) {
      hasIncompleteLog |= getRemainingBytes() > 0;
      inContent = false;
    } else if (!in.startsWith("{")) {
      boolean downloadFailed = !hasLength() && in.startsWith(DOWNLOAD_ERROR);
      expectsEndMarker &= !downloadFailed;
      inContent =
          !downloadFailed
              && !in.startsWith(END_MARKER)
              && (!hasLength() || getRemainingBytes() > 0);
    }
    byte[] line = inContent ? in.readLine(ProfileFormat.MAX_LINE_BYTES + 1) : new byte[0];
    int markerIndex = findTrailingEndMarker(line);
    if (markerIndex >= 0) {
      inContent = false;
      expectsEndMarker = false;
    }
    return new ByteArrayInputStream(line, 0, markerIndex >= 0 ? markerIndex : line.length);
  }

  /** The marker follows on the same line if the log has no final line feed, as after a kill. */
  private int findTrailingEndMarker(byte[] line) {
    int end = line.length;
    while (end > 0 && Character.isWhitespace(line[end - 1])) {
      end--;
    }
    return end == 0 || line[end - 1] == '}'
        ? -1
        : new String(line, StandardCharsets.ISO_8859_1).lastIndexOf(END_MARKER);
  }

  private void skipContent() throws IOException {
    inContent = false;
    if (hasLength()) {
      // After a conversion to CRLF this stops early, and the search for a header skips the rest.
      long remainingBytes = getRemainingBytes();
      hasIncompleteLog |= in.skip(remainingBytes) < remainingBytes;
      return;
    }
    for (String line; expectsEndMarker && (line = readTrimmedLine()) != null; ) {
      expectsEndMarker =
          !line.equals(END_MARKER + logName) && !line.startsWith(DOWNLOAD_ERROR + logName + " ");
    }
  }

  private long getRemainingBytes() {
    return Math.max(0, contentStart + length - in.getPosition());
  }

  private @Nullable String readTrimmedLine() throws IOException {
    return in.available() == 0
        ? null
        : new String(in.readLine(MAX_HEADER_BYTES), StandardCharsets.UTF_8).trim();
  }

  private static String getHeaderValue(String header) {
    return header.substring(header.indexOf(':') + 1).trim();
  }
}
