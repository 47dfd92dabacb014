package io.taskprof.cli.input;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Resolves local paths, and converts their errors to messages for users. */
public final class LocalPaths {
  private LocalPaths() {}

  public static Path of(String name) throws IOException {
    try {
      return Paths.get(name);
    } catch (InvalidPathException e) {
      throw new IOException("Java cannot name " + name + " in this locale: set LC_ALL=C.UTF-8", e);
    }
  }

  /** Returns the path of the running jar, for commands in messages. */
  static String getJarPath() {
    try {
      Path jar =
          Paths.get(LocalPaths.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      // hadoop jar runs the classes from a temporary directory.
      return Files.isRegularFile(jar) ? jar.toString() : "taskprof.jar";
    } catch (URISyntaxException | IllegalArgumentException e) {
      return "taskprof.jar";
    }
  }

  /** Returns the cause without the path. The JDK's own message is often only the path. */
  public static String getReason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    return String.valueOf(
        e instanceof FileSystemException ? ((FileSystemException) e).getReason() : e.getMessage());
  }
}
