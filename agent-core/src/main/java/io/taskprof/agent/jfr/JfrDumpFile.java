package io.taskprof.agent.jfr;

import io.taskprof.agent.jfr.parser.JfrChunkHeader;
import io.taskprof.agent.output.PrivateFiles;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file that JFR writes each chunk to. JFR aborts the JVM if a write fails, and the free space
 * does not reflect quotas, so the blocks are preallocated by writing them. JFR opens the file
 * without truncating it. If /proc is available, the file is unlinked, so that SIGKILL leaves no
 * file.
 */
final class JfrDumpFile implements Closeable {
  /** JFR's buffers hold 10 MB of events. The remainder is for the constant pools. */
  static final long MIN_RESERVED_BYTES = 16L << 20;

  private static final int HEADER_BYTES = 16;
  private static final int BLOCK_BYTES = 1 << 16;

  private final Path originalPath;
  private final RandomAccessFile file;
  private Path path;
  private long reservedBytes;
  private long maxChunkBytes;

  private JfrDumpFile(Path path) throws IOException {
    originalPath = path;
    this.path = path;
    file = PrivateFiles.create(path);
  }

  /** Throws if a quota or {@code RLIMIT_FSIZE} does not permit the reservation. */
  static JfrDumpFile create(File directory) throws IOException {
    JfrDumpFile dumpFile = new JfrDumpFile(PrivateFiles.createTemporaryPath(directory, ".jfr"));
    try {
      dumpFile.unlink();
      dumpFile.prepareForChunk();
      return dumpFile;
    } catch (IOException e) {
      dumpFile.close();
      throw e;
    }
  }

  Path getPath() {
    return path;
  }

  /** Invalidates the previous chunk, and reserves at least twice the size of the largest so far. */
  void prepareForChunk() throws IOException {
    long requiredBytes = Math.max(MIN_RESERVED_BYTES, 2 * maxChunkBytes);
    if (reservedBytes < requiredBytes) {
      // A sparse extension tests RLIMIT_FSIZE, also for a chunk that exceeds the reservation.
      file.setLength(Math.max(JfrSamplerFactory.MIN_FREE_DISK_BYTES, 2 * requiredBytes));
      file.seek(reservedBytes);
      byte[] block = new byte[BLOCK_BYTES];
      for (; reservedBytes < requiredBytes; reservedBytes += BLOCK_BYTES) {
        file.write(block);
      }
    }
    file.seek(0);
    file.write(new byte[HEADER_BYTES]);
  }

  /**
   * The size of the chunk written since {@link #prepareForChunk}, or 0 if JFR could not open the
   * file.
   */
  long readChunkSize() throws IOException {
    file.seek(0);
    if (file.readInt() != JfrChunkHeader.MAGIC) {
      return 0;
    }
    file.seek(HEADER_BYTES - Long.BYTES);
    long chunkBytes = file.readLong();
    maxChunkBytes = Math.max(maxChunkBytes, chunkBytes);
    return chunkBytes;
  }

  byte[] readBytes(long byteCount) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(byteCount)];
    file.seek(0);
    // The JDK copies each read through a native buffer of the same size.
    for (int offset = 0; offset < bytes.length; offset += BLOCK_BYTES) {
      file.readFully(bytes, offset, Math.min(BLOCK_BYTES, bytes.length - offset));
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    file.close();
    Files.deleteIfExists(originalPath);
  }

  private void unlink() throws IOException {
    Path descriptor = PrivateFiles.findDescriptor(new File("/proc/self/fd"), originalPath);
    if (descriptor != null) {
      path = descriptor;
      Files.delete(originalPath);
    } else {
      originalPath.toFile().deleteOnExit();
    }
  }
}
