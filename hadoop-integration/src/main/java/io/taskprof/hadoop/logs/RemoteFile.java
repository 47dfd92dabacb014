package io.taskprof.hadoop.logs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.LogAggregationUtils;

/** A file on a Hadoop file system. */
final class RemoteFile implements HadoopInput.Source {
  private final Path path;
  private final Configuration conf;
  private final Consumer<String> warnings;

  private RemoteFile(Path path, Configuration conf, Consumer<String> warnings) {
    this.path = path;
    this.conf = conf;
    this.warnings = warnings;
  }

  static List<HadoopInput.Source> list(String uri, Consumer<String> warnings) throws IOException {
    return list(new Path(uri), new YarnConfiguration(), warnings);
  }

  /**
   * Lists the files at or below the paths that match {@code glob}, except those still being
   * written.
   */
  static List<HadoopInput.Source> list(Path glob, Configuration conf, Consumer<String> warnings)
      throws IOException {
    FileSystem fileSystem = glob.getFileSystem(conf);
    FileStatus[] matches = fileSystem.globStatus(glob);
    if (matches == null || matches.length == 0) {
      throw new FileNotFoundException("no such file or directory");
    }
    List<HadoopInput.Source> files = new ArrayList<>();
    for (FileStatus match : matches) {
      RemoteIterator<LocatedFileStatus> statuses = fileSystem.listFiles(match.getPath(), true);
      while (statuses.hasNext()) {
        Path path = statuses.next().getPath();
        if (!path.getName().endsWith(LogAggregationUtils.TMP_FILE_SUFFIX)) {
          files.add(new RemoteFile(path, conf, warnings));
        }
      }
    }
    return files;
  }

  @Override
  public void read(HadoopInput.Visitor visitor) throws IOException {
    try (FSDataInputStream in = path.getFileSystem(conf).open(path)) {
      if (!new AggregatedLogReader(path, conf, visitor).readIfAggregated(in)) {
        in.seek(0);
        visitor.visitFile(path.toString(), in);
      }
    } catch (IOException | RuntimeException e) {
      IOException exception = HadoopErrorMessages.createException(path.toString(), e);
      if (HadoopErrorMessages.isMissingTicket(e) || HadoopErrorMessages.isAccessDenied(e)) {
        throw exception;
      }
      warnings.accept(exception.getMessage() + "; the rest of this file is skipped");
    }
  }
}
