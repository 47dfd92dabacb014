package io.taskprof.hadoop.fs;

import java.io.IOException;
import java.net.URI;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The local file system under the scheme {@code faulty}, with injected failures. */
public final class FaultyFileSystem extends RawLocalFileSystem {
  /** The calls that can fail. */
  public enum Call {
    MKDIRS,
    LIST,
    OPEN,
    CREATE,
    RENAME,
    DELETE
  }

  /** Static, because Hadoop creates the instances. */
  private static final Map<Call, Retry.Operation> ACTIONS = new EnumMap<>(Call.class);

  /** Removes all injected failures, and returns settings that register the scheme. */
  public static synchronized Configuration reset() {
    ACTIONS.clear();
    Configuration conf = new Configuration();
    conf.set("fs.faulty.impl", FaultyFileSystem.class.getName());
    return conf;
  }

  /** Makes the next {@code count} calls throw an {@link IOException}. */
  public static void failNext(Call call, int count) {
    if (count > 0) {
      runBeforeNext(
          call,
          () -> {
            failNext(call, count - 1);
            throw new IOException("injected failure of " + call);
          });
    }
  }

  public static synchronized void runBeforeNext(Call call, Retry.Operation action) {
    ACTIONS.put(call, action);
  }

  private static synchronized void runAction(Call call) throws IOException {
    Retry.Operation action = ACTIONS.remove(call);
    if (action != null) {
      action.run();
    }
  }

  @Override
  public URI getUri() {
    return URI.create("faulty:///");
  }

  @Override
  public boolean mkdirs(Path directory) throws IOException {
    runAction(Call.MKDIRS);
    return super.mkdirs(directory);
  }

  @Override
  public FileStatus[] listStatus(Path directory) throws IOException {
    runAction(Call.LIST);
    return super.listStatus(directory);
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    runAction(Call.OPEN);
    return super.open(file, bufferSize);
  }

  @Override
  public FSDataOutputStream createNonRecursive(
      Path file,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    runAction(Call.CREATE);
    return super.createNonRecursive(
        file, permission, overwrite, bufferSize, replication, blockSize, progress);
  }

  /** Like HDFS, refuses to replace {@code target}. */
  @Override
  public boolean rename(Path source, Path target) throws IOException {
    runAction(Call.RENAME);
    return !exists(target) && super.rename(source, target);
  }

  @Override
  public boolean delete(Path file, boolean recursive) throws IOException {
    runAction(Call.DELETE);
    return super.delete(file, recursive);
  }
}
