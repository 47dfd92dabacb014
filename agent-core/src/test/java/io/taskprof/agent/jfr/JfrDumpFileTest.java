package io.taskprof.agent.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JfrDumpFileTest {
  @TempDir Path directory;

  @Test
  void isUnlinkedAndNeverReturnsThePreviousChunk() throws IOException {
    try (JfrDumpFile dumpFile = JfrDumpFile.create(directory.toFile())) {
      assertThat(directory).isEmptyDirectory();
      try (RandomAccessFile writer = new RandomAccessFile(dumpFile.getPath().toFile(), "rw")) {
        writer.writeBytes("FLR\0");
        writer.writeInt(0x20001);
        writer.writeLong(20);
        writer.writeBytes("body");
      }
      assertThat(dumpFile.readChunkSize()).isEqualTo(20);
      assertThat(dumpFile.readBytes(20)).asString().startsWith("FLR").endsWith("body");
      dumpFile.prepareForChunk();
      assertThat(dumpFile.readChunkSize()).isZero();
    }
  }
}
