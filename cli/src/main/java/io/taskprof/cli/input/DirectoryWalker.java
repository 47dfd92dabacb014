package io.taskprof.cli.input;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Visits the regular files under a directory. Follows links, and enters no directory twice. */
final class DirectoryWalker extends SimpleFileVisitor<Path> {
  private static final int MAX_DEPTH = 32;

  private final Set<Object> visitedFileKeys = new HashSet<>();
  private final Consumer<Path> fileVisitor;
  private final BiConsumer<Path, IOException> errorHandler;

  private DirectoryWalker(Consumer<Path> fileVisitor, BiConsumer<Path, IOException> errorHandler) {
    this.fileVisitor = fileVisitor;
    this.errorHandler = errorHandler;
  }

  static void walk(
      Path root, Consumer<Path> fileVisitor, BiConsumer<Path, IOException> errorHandler)
      throws IOException {
    Files.walkFileTree(
        root,
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        MAX_DEPTH + 1,
        new DirectoryWalker(fileVisitor, errorHandler));
  }

  @Override
  public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
    boolean isNew = attributes.fileKey() == null || visitedFileKeys.add(attributes.fileKey());
    return isNew ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    if (attributes.isRegularFile()) {
      fileVisitor.accept(file);
    } else if (attributes.isDirectory()) {
      errorHandler.accept(
          file,
          new IOException(
              "it is deeper than the limit of " + MAX_DEPTH + " directories: pass it as a PATH"));
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException e) {
    if (!(e instanceof FileSystemLoopException)) {
      errorHandler.accept(file, e);
    }
    return FileVisitResult.CONTINUE;
  }
}
