package io.taskprof.cli.input;

import io.taskprof.cli.jfr.JfrImporter;
import io.taskprof.profile.Profile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/**
 * The JFR recordings that a search has found. They are parsed last, because a profile in the same
 * directory supersedes them. The parser needs a file, so streams are copied to temporary files,
 * which {@link #close} deletes. Thread-safe.
 */
final class PendingRecordings implements AutoCloseable {
  private static final class Recording {
    final InputSource source;
    final Path file;

    Recording(InputSource source, Path file) {
      this.source = source;
      this.file = file;
    }

    void deleteTemporaryFile() {
      if (source.file == null) {
        file.toFile().delete();
      }
    }
  }

  private final ScanResult result;
  private final Map<String, List<Recording>> byDirectory = new HashMap<>();

  PendingRecordings(ScanResult result) {
    this.result = result;
  }

  /** Consumes {@code content} unless the source is a local file or already superseded. */
  void add(InputSource source, InputStream content) throws IOException {
    if (isSuperseded(source)) {
      return;
    }
    Path file = source.file;
    try {
      file = file == null ? copyToTemporaryFile(content) : file;
    } catch (ExpansionLimit.ExceededException e) {
      throw e;
    } catch (IOException e) {
      result.warn(
          source,
          "cannot be copied to "
              + System.getProperty("java.io.tmpdir")
              + " ("
              + LocalPaths.getReason(e)
              + "): unpack it, or choose another directory with java -Djava.io.tmpdir=DIRECTORY");
      return;
    }
    synchronized (this) {
      byDirectory
          .computeIfAbsent(source.directory, unused -> new ArrayList<>())
          .add(new Recording(source, file));
    }
    discardSuperseded(source);
  }

  /** Drops the recordings in the directory of {@code sibling} that a profile supersedes. */
  synchronized void discardSuperseded(InputSource sibling) {
    List<Recording> recordings = byDirectory.get(sibling.directory);
    if (recordings != null && result.hasProfileInDirectoryOf(sibling)) {
      recordings.stream()
          .filter(recording -> !recording.source.isExplicit)
          .forEach(Recording::deleteTemporaryFile);
      recordings.removeIf(recording -> !recording.source.isExplicit);
    }
  }

  /** Parses the remaining recordings. Call it after all streams have been read. */
  synchronized void parseAll(BoundedExecutor executor) {
    byDirectory.values().stream()
        .flatMap(List::stream)
        .forEach(recording -> executor.execute(() -> parse(recording)));
  }

  @Override
  public synchronized void close() {
    byDirectory.values().stream().flatMap(List::stream).forEach(Recording::deleteTemporaryFile);
  }

  private boolean isSuperseded(InputSource source) {
    return !source.isExplicit && result.hasProfileInDirectoryOf(source);
  }

  private void parse(Recording recording) {
    try {
      Optional<Profile> profile =
          JfrImporter.readProfile(
              recording.file,
              warning -> result.warn(recording.source, "is read in part. " + warning));
      if (profile.isPresent()) {
        result.addProfile(recording.source, profile.get());
      } else {
        result.addSiblingFile(recording.source);
      }
    } catch (IOException e) {
      result.warnUnreadable(recording.source, e);
    }
  }

  /** The file keeps the owner-only permissions that it is created with. */
  private static Path copyToTemporaryFile(InputStream content) throws IOException {
    Path file = Files.createTempFile("taskprof-", ".jfr");
    file.toFile().deleteOnExit();
    try (OutputStream out = Files.newOutputStream(file)) {
      IOUtils.copyLarge(content, out);
    } catch (IOException e) {
      Files.delete(file);
      throw e;
    }
    return file;
  }
}
