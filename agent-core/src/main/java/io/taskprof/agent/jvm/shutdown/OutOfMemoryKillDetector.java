package io.taskprof.agent.jvm.shutdown;

import io.taskprof.profile.MemoryFailureKind;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Detects that {@code -XX:OnOutOfMemoryError='kill %p'} has run. HotSpot reports that only on
 * stdout, before it runs the command, so this requires stdout to be a file, as it is under YARN.
 */
public final class OutOfMemoryKillDetector {
  private static final int MAX_TAIL_BYTES = 16 << 10;

  private final File stdout;
  private final long pid;

  /** Output before this offset may be that of an earlier process with the same {@link #pid}. */
  private final long startOffset;

  public OutOfMemoryKillDetector(File stdout, long pid) {
    this.stdout = stdout;
    this.pid = pid;
    startOffset = stdout.length();
  }

  /** Returns false also if stdout is not a readable regular file. */
  public boolean isReported() {
    String tail = readTail();
    int banner = tail.lastIndexOf("# -XX:OnOutOfMemoryError=");
    // Each command has a line such as: #   Executing /bin/sh -c "kill 1234"...
    int line = banner < 0 ? -1 : tail.indexOf("#   Executing ", banner);
    for (; line >= 0; line = tail.indexOf("#   Executing ", line + 1)) {
      int end = tail.indexOf("\"...", line);
      String command = end < 0 ? "" : tail.substring(line, end);
      if (command.contains("kill ") && command.endsWith(" " + pid)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the kind of the error that HotSpot reported last, or null. */
  public @Nullable MemoryFailureKind readKind() {
    String tail = readTail();
    int start = tail.lastIndexOf("# java.lang.OutOfMemoryError: ");
    int end = start < 0 ? -1 : tail.indexOf('\n', start);
    return end < 0 ? null : MemoryFailureKind.fromMessage(tail.substring(start, end));
  }

  private String readTail() {
    if (!stdout.isFile() || stdout.length() <= startOffset) {
      return "";
    }
    try (RandomAccessFile file = new RandomAccessFile(stdout, "r")) {
      long length = file.length();
      byte[] tail = new byte[(int) Math.max(0, Math.min(MAX_TAIL_BYTES, length - startOffset))];
      file.seek(length - tail.length);
      file.readFully(tail);
      return new String(tail, StandardCharsets.ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }
}
