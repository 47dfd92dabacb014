package io.taskprof.cli.input;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The origin of a stream. */
final class InputSource {
  /** The PATH argument that led to the stream. */
  final String argument;

  /** Identifies the directory or YARN container that holds the stream. */
  final String directory;

  /** The name for messages. */
  final String name;

  /** The last segment of the path. */
  final String fileName;

  /** Whether {@link #argument} names this stream itself, and not a directory or an archive. */
  final boolean isExplicit;

  /** The regular local file that has exactly the stream's bytes, if there is one. */
  final @Nullable Path file;

  /** The number of archives and compression layers around the stream. */
  final int depth;

  private InputSource(
      String argument,
      String directory,
      String name,
      String fileName,
      boolean isExplicit,
      @Nullable Path file,
      int depth) {
    this.argument = argument;
    this.directory = directory;
    this.name = name;
    this.fileName = fileName;
    this.isExplicit = isExplicit;
    this.file = file;
    this.depth = depth;
  }

  static InputSource ofFile(String argument, Path file, boolean isExplicit) {
    return new InputSource(
        argument,
        String.valueOf(file.getParent()),
        file.toString(),
        String.valueOf(file.getFileName()),
        isExplicit,
        Files.isRegularFile(file) ? file : null,
        0);
  }

  /** For stdin and Hadoop's files. */
  static InputSource ofStream(String argument, String name, boolean isExplicit) {
    return ofStream(argument, name, isExplicit, 0);
  }

  private static InputSource ofStream(String argument, String name, boolean isExplicit, int depth) {
    int split = name.lastIndexOf('/') + 1;
    return new InputSource(
        argument, name.substring(0, split), name, name.substring(split), isExplicit, null, depth);
  }

  /** Returns the source of this stream's decompressed content. */
  InputSource resolveDecompressed() {
    return new InputSource(argument, directory, name, fileName, isExplicit, null, depth + 1);
  }

  /** Returns the source of an entry of this archive. {@code entryName} is never used as a path. */
  InputSource resolveEntry(String entryName) {
    return ofStream(argument, name + "!/" + entryName, false, depth + 1);
  }

  /** Returns the source of one log within this output of {@code yarn logs}. */
  InputSource resolveLog(String container, String logName) {
    return new InputSource(
        argument,
        container,
        container + "/" + logName + " in " + name,
        logName,
        false,
        null,
        depth);
  }
}
