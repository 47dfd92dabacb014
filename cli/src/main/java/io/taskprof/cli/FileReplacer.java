package io.taskprof.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a file through a temporary one, so that a failure leaves the old content in place. */
final class FileReplacer {
  /** Linux's limit on the symbolic links in one path. */
  private static final int MAX_LINKS = 40;

  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private FileReplacer() {}

  /** Follows symbolic links, and keeps an existing file's permissions and owner where possible. */
  static void replace(Path target, Content content) throws IOException {
    Path file = resolveLinks(target);
    boolean exists = Files.exists(file);
    if (exists && !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    boolean canRename = !exists || Files.isWritable(file.resolveSibling("."));
    Path temporary =
        canRename
            ? file.resolveSibling(".taskprof-" + UUID.randomUUID() + ".tmp")
            : Files.createTempFile("taskprof-", ".tmp");
    temporary.toFile().deleteOnExit();
    try {
      if (exists && canRename) {
        Files.copy(file, temporary, StandardCopyOption.COPY_ATTRIBUTES);
      }
      try (OutputStream out = Files.newOutputStream(temporary)) {
        content.writeTo(out);
      }
      if (!canRename || !tryRename(temporary, file)) {
        try (OutputStream out = Files.newOutputStream(file)) {
          Files.copy(temporary, out);
        }
      }
    } finally {
      temporary.toFile().delete();
    }
  }

  /** Whether {@code target} is a device, a pipe or a descriptor, which cannot be replaced. */
  static boolean isSpecialFile(Path target) {
    return (Files.exists(target) && !Files.isRegularFile(target))
        || target.toAbsolutePath().toString().matches("/dev/(stdout|stderr|fd/.*)|/proc/.*/fd/.*");
  }

  /** Opens a file for which {@link #isSpecialFile} holds, and does not truncate it. */
  static OutputStream openSpecialFile(Path target) throws IOException {
    return Files.newOutputStream(target, StandardOpenOption.APPEND);
  }

  /** A rename fails onto a bind mount, and onto another user's file in a sticky directory. */
  private static boolean tryRename(Path source, Path target) throws IOException {
    try {
      Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (FileSystemException e) {
      return false;
    }
  }

  /** Unlike {@code toRealPath}, this also resolves a link to a file that does not exist yet. */
  private static Path resolveLinks(Path path) throws IOException {
    Path resolved = path;
    for (int linkCount = 0; Files.isSymbolicLink(resolved); linkCount++) {
      if (linkCount == MAX_LINKS) {
        throw new IOException("too many levels of symbolic links");
      }
      resolved = resolved.resolveSibling(Files.readSymbolicLink(resolved));
    }
    return resolved;
  }
}
