package io.taskprof.cli.input;

import io.taskprof.hadoop.logs.HadoopInput;
import io.taskprof.profile.Profile;
import io.taskprof.profile.format.RecordFilter;
import io.taskprof.report.format.UnitFormat;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Consumer;

/** Reads every profile under a command's PATHs, on all cores. */
public final class ProfileLoader {
  private static final int PROGRESS_SECONDS = 3;
  static final String STDIN = "-";

  private final ScanResult result;
  private final BoundedExecutor executor;
  private final InputReader reader;

  private ProfileLoader(ScanResult result, BoundedExecutor executor, InputReader reader) {
    this.result = result;
    this.executor = executor;
    this.reader = reader;
  }

  /**
   * Blocks until all {@code paths} are read. An unreadable file causes a warning.
   *
   * @param visitor is called from several threads
   * @param messages receives progress messages and warnings
   * @throws IOException if a path does not exist, or if there is no profile at all
   */
  public static void load(
      List<String> paths, RecordFilter filter, Consumer<Profile> visitor, Consumer<String> messages)
      throws IOException {
    for (String path : paths) {
      if (!path.equals(STDIN) && !isRemote(path)) {
        requireExisting(path);
      }
    }
    ScanResult result = new ScanResult(visitor);
    Timer progress = new Timer("progress", true);
    progress.schedule(
        new TimerTask() {
          @Override
          public void run() {
            messages.accept(
                "reading: "
                    + UnitFormat.formatCount(result.getProfileCount(), "profile")
                    + " so far");
          }
        },
        PROGRESS_SECONDS * 1000L,
        PROGRESS_SECONDS * 1000L);
    try (PendingRecordings recordings = new PendingRecordings(result);
        BoundedExecutor executor = new BoundedExecutor()) {
      ProfileLoader loader =
          new ProfileLoader(
              result, executor, new InputReader(result, recordings, executor, filter));
      for (String path : paths) {
        loader.read(path);
      }
      executor.awaitCompletion();
      recordings.parseAll(executor);
      executor.awaitCompletion();
    } catch (UncheckedIOException e) {
      throw new IOException(Objects.requireNonNull(e.getCause()).getMessage(), e);
    } finally {
      progress.cancel();
    }
    result.reportProblems(paths, messages);
  }

  /** A local directory that is named like an application id takes precedence. */
  private static boolean isRemote(String path) {
    return HadoopInput.accepts(path) && !new File(path).exists();
  }

  private static void requireExisting(String path) throws IOException {
    Path local = LocalPaths.of(path);
    try {
      Files.readAttributes(local, BasicFileAttributes.class);
    } catch (IOException e) {
      throw new IOException(path + ": " + LocalPaths.getReason(e), e);
    }
  }

  private void read(String path) throws IOException {
    if (path.equals(STDIN)) {
      reader.read(InputSource.ofStream(path, "stdin", true), System.in);
    } else if (isRemote(path)) {
      reader.readWithHadoop(path, path);
    } else if (Files.isDirectory(LocalPaths.of(path))) {
      DirectoryWalker.walk(
          LocalPaths.of(path),
          file -> readFile(path, file, false),
          (file, e) -> result.warnUnreadable(InputSource.ofFile(path, file, false), e));
    } else {
      readFile(path, findSiblingProfile(LocalPaths.of(path)), true);
    }
  }

  /** Maps {@code profile.out} or {@code profile.jfr} to the same JVM's profile, if that exists. */
  private static Path findSiblingProfile(Path file) {
    Path jsonl =
        file.resolveSibling(
            String.valueOf(file.getFileName()).replaceFirst("\\.(?:out|jfr)(\\.gz|)$", ".jsonl$1"));
    return Files.isRegularFile(jsonl) ? jsonl : file;
  }

  private void readFile(String path, Path file, boolean isExplicit) {
    executor.execute(() -> {
      InputSource source = InputSource.ofFile(path, file, isExplicit);
      try (InputStream in = Files.newInputStream(file)) {
        reader.read(source, in);
      } catch (IOException e) {
        result.warnUnreadable(source, e);
      }
    });
  }
}
