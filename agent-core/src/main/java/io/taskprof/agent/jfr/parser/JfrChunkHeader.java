package io.taskprof.agent.jfr.parser;

import static io.taskprof.agent.jfr.parser.RecordingFormatException.requireInRange;

import java.nio.ByteBuffer;

/** The validated header of a chunk. Offsets are relative to the chunk's first byte. */
public final class JfrChunkHeader {
  public static final int SIZE_BYTES = 68;

  /** {@code FLR\0}, big-endian. */
  public static final int MAGIC = 0x464C5200;

  private static final int SUPPORTED_MAJOR_VERSION = 2;
  private static final int MAX_CHUNK_BYTES = Integer.MAX_VALUE - 16;

  /** Includes the header. */
  public final int chunkBytes;

  public final long startEpochNanos;

  /** By the wall clock, so it can be negative. */
  public final long durationNanos;

  final int lastCheckpointOffset;
  final int metadataOffset;
  final long startTicks;
  final long ticksPerSecond;

  /**
   * @param availableBytes the size of the recording from {@code start} on, of which {@code bytes}
   *     needs to hold only the header
   * @throws RecordingFormatException if no complete chunk of format 2 starts at {@code start}
   */
  public JfrChunkHeader(byte[] bytes, int start, long availableBytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    if (availableBytes >= 4 && buffer.getInt(start) != MAGIC) {
      throw RecordingFormatException.ofCorruption("expected a chunk header");
    }
    if (availableBytes >= 8) {
      requireSupportedVersion(buffer.getChar(start + 4), buffer.getChar(start + 6));
    }
    if (availableBytes < SIZE_BYTES) {
      throw createTruncationError("header", SIZE_BYTES, availableBytes);
    }
    long size = buffer.getLong(start + 8);
    long checkpoint = buffer.getLong(start + 16);
    long metadata = buffer.getLong(start + 24);
    if (checkpoint == 0 || metadata == 0) {
      throw new RecordingFormatException(
          "the recording is unfinished, so its stack traces were not written: stop the recording"
              + " before the JVM is killed or the file is copied");
    }
    if (size > availableBytes) {
      throw createTruncationError("chunk", size, availableBytes);
    }
    chunkBytes = (int) requireInRange("chunk size", size, SIZE_BYTES, MAX_CHUNK_BYTES);
    lastCheckpointOffset = (int) requireInRange("checkpoint offset", checkpoint, SIZE_BYTES, size);
    metadataOffset = (int) requireInRange("metadata offset", metadata, SIZE_BYTES, size);
    startEpochNanos = buffer.getLong(start + 32);
    durationNanos = buffer.getLong(start + 40);
    startTicks = buffer.getLong(start + 48);
    ticksPerSecond =
        requireInRange("tick frequency", buffer.getLong(start + 56), 1, Long.MAX_VALUE);
  }

  private static void requireSupportedVersion(int major, int minor) {
    if (major == SUPPORTED_MAJOR_VERSION) {
      return;
    }
    String producers =
        major == 0 ? "Oracle JDK 7 and 8, async-profiler 1.x" : "Oracle JDK 9 and 10";
    throw new RecordingFormatException(
        "the recording has JFR format "
            + major
            + "."
            + minor
            + (major > SUPPORTED_MAJOR_VERSION ? "" : " (" + producers + ")")
            + ", and taskprof reads format 2: open it in JDK Mission Control, or record with"
            + " OpenJDK 8u262 or later, or with async-profiler 2.0 or later");
  }

  private static RecordingFormatException createTruncationError(
      String part, long expectedBytes, long availableBytes) {
    String detail = availableBytes + " of a " + part + "'s " + expectedBytes + " bytes are present";
    return new RecordingFormatException(
        "the recording is truncated: " + detail + "; copy the file again");
  }
}
