package io.taskprof.hadoop.logs;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.ContainerLogsReader;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogKey;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogReader;

/**
 * Reads the file in which a node aggregated its containers' logs. Hadoop's {@code
 * readAggregatedLogs} would copy every log in full, and would suppress permission and format
 * errors.
 */
final class AggregatedLogReader {
  private static final long TFILE_MAGIC = 0xd111d36891b5d7b6L;

  private final Path path;
  private final Configuration conf;
  private final HadoopInput.Visitor visitor;

  AggregatedLogReader(Path path, Configuration conf, HadoopInput.Visitor visitor) {
    this.path = path;
    this.conf = conf;
    this.visitor = visitor;
  }

  /**
   * Returns false if the file is neither a TFile nor an IFile. It has then consumed up to 8 bytes.
   */
  boolean readIfAggregated(FSDataInputStream in) throws IOException {
    long magic;
    try {
      magic = in.readLong();
    } catch (EOFException e) {
      return false;
    }
    if (magic == TFILE_MAGIC) {
      readTFile();
    } else if (magic == computeIFileMagic()) {
      readIFile(in);
    } else {
      return false;
    }
    return true;
  }

  /** An IFile starts with the SHA-256 of its application id, which is the name of its directory. */
  private long computeIFileMagic() {
    return ByteBuffer.wrap(HadoopInput.computeIFileMagic(path.getParent().getName())).getLong();
  }

  private void readTFile() throws IOException {
    LogReader reader = new LogReader(conf, path);
    try {
      LogKey container = new LogKey();
      for (DataInputStream logs; (logs = reader.next(container)) != null; ) {
        ContainerLogsReader files = new ContainerLogsReader(logs);
        for (String name; (name = files.nextLog()) != null; ) {
          visitor.visitFile(path + "/" + container + "/" + name, asInputStream(files));
        }
      }
    } finally {
      reader.close();
    }
  }

  /** In older releases, {@code reader} is not an InputStream itself. */
  private static InputStream asInputStream(ContainerLogsReader reader) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return reader.read();
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return reader.read(buffer, offset, length);
      }
    };
  }

  private void readIFile(FSDataInputStream in) throws IOException {
    try {
      IndexedLogFile.read(path, in, conf, visitor);
    } catch (NoClassDefFoundError beforeHadoop29) {
      throw new IOException(
          "reading the IFile format requires the client of Hadoop 2.9 or later", beforeHadoop29);
    }
  }
}
