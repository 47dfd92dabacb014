package io.taskprof.agent.output;

import io.taskprof.agent.support.AgentLog;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One JVM's output files, which share a base name. The JVM that created the {@code .jsonl} file
 * owns the name. Files are readable only by their owner and group; log aggregation needs the group.
 */
public final class ProfileFiles {

  private final Path textFile;
  private final String baseName;
  private RandomAccessFile records;

  /** The device and inode of {@link #records}; null if the file system has none. */
  private @Nullable Object recordsKey;

  private ProfileFiles(Path textFile, String baseName, RandomAccessFile records)
      throws IOException {
    this.textFile = textFile;
    this.baseName = baseName;
    this.records = records;
    recordsKey = readRecordsKey();
  }

  /**
   * Claims the base name of {@code requested} or, if that is in use, that name followed by {@code
   * pid}.
   *
   * @param force whether to replace the files of a JVM that has ended
   */
  static ProfileFiles claim(Path requested, long pid, boolean force) throws IOException {
    if (Files.exists(requested, LinkOption.NOFOLLOW_LINKS)
        && !Files.isRegularFile(requested, LinkOption.NOFOLLOW_LINKS)) {
      // A rename would replace the device, pipe or link for all its other users.
      throw new IOException("not a regular file");
    }
    String name = String.valueOf(requested.getFileName());
    int dotIndex = name.lastIndexOf('.');
    String baseName = dotIndex > 0 ? name.substring(0, dotIndex) : name;
    String extension = name.substring(baseName.length());
    if (extension.equals(".jsonl") || extension.equals(".jfr")) {
      extension = ".out";
    }
    for (int retryCount = 0; retryCount < 1000; retryCount++) {
      String candidate =
          retryCount == 0
              ? baseName
              : baseName + "-" + pid + (retryCount == 1 ? "" : "-" + retryCount);
      Path textFile = requested.resolveSibling(candidate + extension);
      Path recording = requested.resolveSibling(candidate + ".jfr");
      Path recordsFile = requested.resolveSibling(candidate + ".jsonl");
      boolean replace = force && retryCount == 0;
      if (replace && Files.exists(recordsFile) && StaleProfiles.isStale(recordsFile)) {
        Files.deleteIfExists(recordsFile);
      }
      if (replace
          || !(Files.exists(textFile, LinkOption.NOFOLLOW_LINKS) || Files.exists(recording))) {
        RandomAccessFile records = createIfAbsent(recordsFile);
        if (records != null) {
          Files.deleteIfExists(textFile);
          Files.deleteIfExists(recording);
          return new ProfileFiles(textFile, candidate, records);
        }
      }
    }
    throw new FileAlreadyExistsException(requested.toString());
  }

  public Path getDirectory() {
    return Objects.requireNonNull(textFile.getParent());
  }

  /** The path of {@code profile.out}. */
  public Path getTextFile() {
    return textFile;
  }

  /** The path of this JVM's file with another extension, such as {@code .jfr}. */
  public Path getSibling(String extension) {
    return textFile.resolveSibling(baseName + extension);
  }

  /** Replaces each character of {@code text} that is unsafe in a file name with an underscore. */
  public static String toFileName(String text) {
    return text.replaceAll("[^\\w.-]", "_");
  }

  public void writeText(Path file, String content) {
    try {
      PrivateFiles.replace(file, content.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      warnCannotWrite(e);
    }
  }

  public void warnCannotWrite(IOException cause) {
    AgentLog.warn(
        "cannot write to "
            + getDirectory()
            + " ("
            + PrivateFiles.describeFailure(cause)
            + "); recording continues in memory, and is saved if that changes");
  }

  /** False if the profile or its directory was removed, or another JVM has replaced the profile. */
  boolean isRecordsFileCurrent() {
    try {
      return Objects.equals(recordsKey, readRecordsKey());
    } catch (IOException removed) {
      return false;
    }
  }

  long getRecordsLength() throws IOException {
    return records.length();
  }

  void appendRecords(byte[] lines) throws IOException {
    PrivateFiles.append(records, lines);
  }

  void replaceRecords(byte[] lines) throws IOException {
    RandomAccessFile replaced = records;
    records = PrivateFiles.writeAndRename(getSibling(".jsonl"), lines);
    replaced.close();
    recordsKey = readRecordsKey();
  }

  /** Moves the {@code .jfr} file to the base name of {@code next}, and deletes the other files. */
  void moveTo(ProfileFiles next) throws IOException {
    boolean replacedByOtherJvm = !isRecordsFileCurrent() && Files.exists(getSibling(".jsonl"));
    records.close();
    if (!next.textFile.equals(textFile) && !replacedByOtherJvm) {
      if (Files.exists(getSibling(".jfr"))) {
        Files.move(getSibling(".jfr"), next.getSibling(".jfr"));
      }
      Files.deleteIfExists(textFile);
      Files.deleteIfExists(getSibling(".jsonl"));
    }
  }

  private @Nullable Object readRecordsKey() throws IOException {
    return Files.readAttributes(getSibling(".jsonl"), BasicFileAttributes.class).fileKey();
  }

  private static @Nullable RandomAccessFile createIfAbsent(Path file) throws IOException {
    try {
      return PrivateFiles.create(file);
    } catch (FileAlreadyExistsException ownedByOtherJvm) {
      return null;
    }
  }
}
