package io.taskprof.agent.output;

import io.taskprof.agent.support.AgentLog;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Creates and writes files of mode {@code rw-r-----} without a {@code FileChannel}. The first
 * channel of a JVM fixes {@code java.net.preferIPv4Stack}, and each one allocates from the task's
 * direct memory. {@code Files.newInputStream}, {@code readAllBytes}, {@code write} and {@code
 * createFile} all use channels, and {@code Files.copy} has the same effects on JDK 21 and later.
 */
public final class PrivateFiles {
  private static final Set<PosixFilePermission> GROUP_READABLE =
      PosixFilePermissions.fromString("rw-r-----");

  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  /** The JDK copies each write to a native buffer of the same size. */
  private static final int MAX_WRITE_BYTES = 1 << 16;

  private PrivateFiles() {}

  /** Replaces {@code file} atomically, so that it never has partial content, even after a kill. */
  public static void replace(Path file, byte[] content) throws IOException {
    writeAndRename(file, content).close();
  }

  /** Appends to {@code file}. After a failure the file has its previous length. */
  public static void append(Path file, byte[] content) throws IOException {
    try (RandomAccessFile out = openOrCreate(file)) {
      append(out, content);
    }
  }

  /** Returns a random hidden path in {@code directory}, without creating it. */
  public static Path createTemporaryPath(File directory, String suffix) {
    return directory
        .toPath()
        .resolve(".taskprof-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + suffix);
  }

  /** Returns the operating system's reason for {@code cause}, without the path. */
  public static String describeFailure(IOException cause) {
    if (cause instanceof FileSystemException) {
      String reason = ((FileSystemException) cause).getReason();
      if (reason != null) {
        return reason;
      }
      return cause instanceof AccessDeniedException
          ? "Permission denied"
          : cause instanceof NoSuchFileException
              ? "No such directory"
              : cause.getClass().getSimpleName();
    }
    String message = String.valueOf(cause.getMessage());
    // java.io reports a failed open as "PATH (REASON)".
    return cause instanceof FileNotFoundException && message.endsWith(")")
        ? message.substring(message.lastIndexOf('(') + 1, message.length() - 1)
        : message;
  }

  /** Writes a hidden file in the same directory, renames it, and returns it open. */
  static RandomAccessFile writeAndRename(Path file, byte[] content) throws IOException {
    Path temporaryFile = file.resolveSibling("." + file.getFileName() + ".tmp");
    Files.deleteIfExists(temporaryFile);
    RandomAccessFile out = create(temporaryFile);
    try {
      append(out, content);
      Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
      return out;
    } catch (IOException e) {
      out.close();
      Files.deleteIfExists(temporaryFile);
      throw e;
    }
  }

  static void append(RandomAccessFile out, byte[] content) throws IOException {
    long previousLength = out.length();
    try {
      out.seek(previousLength);
      for (int offset = 0; offset < content.length; offset += MAX_WRITE_BYTES) {
        out.write(content, offset, Math.min(content.length - offset, MAX_WRITE_BYTES));
      }
    } catch (IOException e) {
      out.setLength(previousLength);
      throw e;
    }
  }

  /**
   * Creates {@code file} and opens it.
   *
   * @throws FileAlreadyExistsException if it exists, even as a dangling symbolic link
   */
  public static RandomAccessFile create(Path file) throws IOException {
    if (!file.toFile().createNewFile()) {
      throw new FileAlreadyExistsException(file.toString());
    }
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try {
        replaceWithPrivateFile(file);
      } catch (IOException e) {
        Files.deleteIfExists(file);
        throw e;
      }
    }
    return open(file);
  }

  /**
   * java.io cannot create a file with a given mode, and another user could open it before a chmod.
   * So the real file is created in a private directory, whose group it inherits.
   */
  private static void replaceWithPrivateFile(Path placeholder) throws IOException {
    File parent = Objects.requireNonNull(placeholder.toAbsolutePath().getParent()).toFile();
    Path directory = Files.createDirectory(createTemporaryPath(parent, ".tmp"), OWNER_ONLY);
    Path file = directory.resolve("new");
    try {
      new FileOutputStream(file.toFile()).close();
      setPermissions(file);
      Files.move(file, placeholder, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      file.toFile().delete();
      Files.delete(directory);
    }
  }

  /** Opens {@code file}, which must be a regular file if it exists. */
  private static RandomAccessFile openOrCreate(Path file) throws IOException {
    return Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? open(file) : create(file);
  }

  /** The entry of a {@code /proc/PID/fd} directory that refers to {@code file}, if there is one. */
  public static @Nullable Path findDescriptor(File descriptorDirectory, Path file)
      throws IOException {
    Path realPath = file.toRealPath();
    File[] descriptors = descriptorDirectory.listFiles();
    for (File descriptor : descriptors == null ? new File[0] : descriptors) {
      // Unlike stat, readlink cannot block on the file system of another descriptor.
      if (realPath.equals(readLink(descriptor.toPath()))) {
        return descriptor.toPath();
      }
    }
    return null;
  }

  private static @Nullable Path readLink(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor);
    } catch (IOException closedMeanwhile) {
      return null;
    }
  }

  private static RandomAccessFile open(Path file) throws IOException {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new IOException("not a regular file");
    }
    return new RandomAccessFile(file.toFile(), "rw");
  }

  private static void setPermissions(Path file) {
    try {
      Files.setPosixFilePermissions(file, GROUP_READABLE);
    } catch (IOException e) {
      AgentLog.warn(
          "cannot make the profile readable by its group ("
              + describeFailure(e)
              + "); log aggregation may skip it");
    }
  }
}
