package io.taskprof.hadoop.fs;

import io.taskprof.agent.output.ProfileFiles;
import io.taskprof.profile.Profile;
import io.taskprof.profile.format.ProfileFormat;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * A directory on a Hadoop file system, accessed as the user who constructed this object. The
 * constructor does no I/O. Only one thread may call {@link #put}.
 */
public final class HadoopDirectory {
  public static final String PROFILE_SUFFIX = ".jsonl";

  private static final FsPermission GROUP_READABLE = FsPermission.createImmutable((short) 0640);

  private final String uri;
  private final Configuration conf;
  private final UserGroupInformation user = UserGroupInformation.getCurrentUser();
  private @Nullable FileSystem fileSystem;
  private @Nullable Path previousFile;
  private int version;

  public HadoopDirectory(String uri, Configuration conf) throws IOException {
    this.uri = uri;
    this.conf = new Configuration(conf);
    this.conf.setBoolean(CommonConfigurationKeysPublic.FS_AUTOMATIC_CLOSE_KEY, false);
  }

  public Path getPath() {
    return new Path(uri);
  }

  /**
   * Returns an uncached instance: the task, or Hadoop's shutdown hook, may close the shared one.
   */
  public synchronized FileSystem getFileSystem() throws IOException {
    if (fileSystem == null) {
      PrivilegedExceptionAction<FileSystem> connect =
          () -> FileSystem.newInstance(getPath().toUri(), conf);
      try {
        FileSystem opened = user.doAs(connect);
        fileSystem =
            opened instanceof LocalFileSystem ? ((LocalFileSystem) opened).getRaw() : opened;
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      } catch (RuntimeException | NoClassDefFoundError e) {
        // Hadoop throws these for an invalid URI, an unknown host or a missing connector jar.
        throw new IOException(e);
      }
    }
    return fileSystem;
  }

  /**
   * Replaces this JVM's profile. Not every file system can rename over a file, so each version has
   * its own name, and the previous one is deleted afterwards.
   *
   * @param directory is not created, so that a late task cannot recreate its job's staging
   *     directory
   */
  public void put(Path directory, Profile profile) throws IOException {
    Path file =
        new Path(
            directory, ProfileFiles.toFileName(profile.jvmId) + "." + version++ + PROFILE_SUFFIX);
    write(file, ProfileFormat.toBytes(profile));
    Path obsolete = previousFile;
    previousFile = file;
    if (obsolete != null) {
      Retry.run(() -> getFileSystem().delete(obsolete, false));
    }
  }

  /**
   * Creates or replaces {@code file}, with retries. No reader sees partial content, and an existing
   * file remains until {@code content} is stored.
   */
  void write(Path file, byte[] content) throws IOException {
    Retry.run(() -> writeOnce(file, content));
  }

  private void writeOnce(Path file, byte[] content) throws IOException {
    FileSystem files = getFileSystem();
    Path temporaryFile = file.suffix(".tmp");
    try (OutputStream out =
        files.createNonRecursive(
            temporaryFile,
            GROUP_READABLE,
            true,
            CommonConfigurationKeysPublic.IO_FILE_BUFFER_SIZE_DEFAULT,
            files.getDefaultReplication(temporaryFile),
            files.getDefaultBlockSize(temporaryFile),
            null)) {
      out.write(content);
    }
    if (!rename(files, temporaryFile, file)) {
      throw new IOException("cannot rename " + temporaryFile);
    }
  }

  /** If {@code target} exists, HDFS returns false and S3A throws. */
  private static boolean rename(FileSystem files, Path source, Path target) throws IOException {
    try {
      if (files.rename(source, target)) {
        return true;
      }
    } catch (FileAlreadyExistsException e) {
      // Handled like a result of false.
    }
    return files.exists(source) && files.delete(target, false) && files.rename(source, target);
  }
}
