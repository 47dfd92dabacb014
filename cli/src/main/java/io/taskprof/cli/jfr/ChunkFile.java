package io.taskprof.cli.jfr;

import io.taskprof.agent.jfr.parser.JfrChunkHeader;
import io.taskprof.agent.jfr.parser.RecordingFormatException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits a file into chunks, so that only one is on the heap at a time. */
final class ChunkFile implements Closeable {
  private static final int SCAN_BUFFER_BYTES = 4096;

  private final RandomAccessFile file;
  private final long length;
  private long position;

  ChunkFile(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "r");
    length = file.length();
  }

  /**
   * Returns null at the end of the file. After an invalid header, reading resumes at the next magic
   * number: an unfinished recording may be concatenated with complete ones.
   */
  byte @Nullable [] readChunk(Consumer<RecordingFormatException> errorHandler) throws IOException {
    while (position < length) {
      try {
        byte[] header = readBytes(JfrChunkHeader.SIZE_BYTES);
        byte[] chunk = readBytes(new JfrChunkHeader(header, 0, length - position).chunkBytes);
        position += chunk.length;
        return chunk;
      } catch (RecordingFormatException e) {
        errorHandler.accept(e);
        skipToNextMagic();
      }
    }
    return null;
  }

  private void skipToNextMagic() throws IOException {
    position++;
    int lastFourBytes = 0;
    while (position < length) {
      for (byte next : readBytes(SCAN_BUFFER_BYTES)) {
        position++;
        lastFourBytes = lastFourBytes << 8 | (next & 0xFF);
        if (lastFourBytes == JfrChunkHeader.MAGIC) {
          position -= Integer.BYTES;
          return;
        }
      }
    }
  }

  /** Does not advance {@link #position}. */
  private byte[] readBytes(int maxCount) throws IOException {
    byte[] bytes = new byte[(int) Math.min(maxCount, length - position)];
    file.seek(position);
    file.readFully(bytes);
    return bytes;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
