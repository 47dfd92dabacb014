package io.taskprof.hadoop.logs;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.file.tfile.BoundedRangeFileInputStream;
import org.apache.hadoop.io.file.tfile.Compression;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController;
import org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController.IndexedFileLogMeta;
import org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController.IndexedLogsMeta;
import org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController.IndexedPerAggregationLogMeta;

/** Reads aggregated logs in the IFile format. This class links only on Hadoop 2.9 and later. */
final class IndexedLogFile {
  private static final long END_OF_FILE = -1;

  private IndexedLogFile() {}

  /** Visits each log in {@code path}, which {@code in} reads, as {@code PATH/CONTAINER/NAME}. */
  static void read(Path path, FSDataInputStream in, Configuration conf, HadoopInput.Visitor visitor)
      throws IOException {
    IndexedLogsMeta index = loadIndex(path, conf);
    Compression.Algorithm codec =
        Compression.getCompressionAlgorithmByName(index.getCompressName());
    for (IndexedPerAggregationLogMeta upload : index.getLogMetas()) {
      for (Map.Entry<String, List<IndexedFileLogMeta>> logs : upload.getLogMetas().entrySet()) {
        for (IndexedFileLogMeta log : logs.getValue()) {
          InputStream stored =
              new BoundedRangeFileInputStream(in, log.getStartIndex(), log.getFileCompressedSize());
          Decompressor decompressor = codec.getDecompressor();
          try (InputStream content = codec.createDecompressionStream(stored, decompressor, 0)) {
            visitor.visitFile(path + "/" + logs.getKey() + "/" + log.getFileName(), content);
          } finally {
            codec.returnDecompressor(decompressor);
          }
        }
      }
    }
  }

  private static IndexedLogsMeta loadIndex(Path path, Configuration conf) throws IOException {
    LogAggregationIndexedFileController controller = new LogAggregationIndexedFileController();
    controller.initialize(conf, "IFile");
    ApplicationId id = AggregatedLogLocator.parseId(path.getParent().getName());
    try {
      return controller.loadIndexedLogsMeta(path, END_OF_FILE, id);
    } catch (NoSuchMethodError beforeHadoop31) {
      return loadIndexWithoutId(controller, path);
    }
  }

  private static IndexedLogsMeta loadIndexWithoutId(
      LogAggregationIndexedFileController controller, Path path) throws IOException {
    try {
      return (IndexedLogsMeta)
          LogAggregationIndexedFileController.class
              .getMethod("loadIndexedLogsMeta", Path.class, long.class)
              .invoke(controller, path, END_OF_FILE);
    } catch (InvocationTargetException e) {
      Throwable cause = e.getCause();
      throw cause instanceof IOException ? (IOException) cause : new IOException(cause);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }
}
