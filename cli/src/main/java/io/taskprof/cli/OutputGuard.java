package io.taskprof.cli;

import io.taskprof.cli.input.InputFormat;
import io.taskprof.cli.input.LocalPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;

/** Refuses an output file whose replacement would destroy an input or recorded data. */
final class OutputGuard {
  private OutputGuard() {}

  /**
   * Accepts a {@code target} that is new, empty or no regular file. An existing one must not be one
   * of {@code inputs} or have an input format. Under an input directory, it must be the output of
   * an earlier command.
   *
   * @param inputs the command's path arguments, with {@code -} for stdin
   * @throws IOException with the reason, which does not repeat the target's name
   */
  static void checkReplaceable(Path target, List<String> inputs) throws IOException {
    if (!Files.isRegularFile(target)) {
      return;
    }
    InputFormat format = InputFormat.detect(target);
    for (String argument : inputs) {
      Path input = argument.equals("-") ? Paths.get("/dev/stdin") : LocalPaths.of(argument);
      if (Files.exists(input) && Files.isSameFile(input, target)) {
        throw createRefusal("it is the input " + (argument.equals("-") ? "on stdin" : argument));
      } else if (format == InputFormat.UNKNOWN && isUnderDirectory(target, input)) {
        throw createRefusal(
            "it is in the input directory " + argument + " and is not taskprof's own output");
      }
    }
    if (format != InputFormat.UNKNOWN
        && format != InputFormat.EMPTY
        && format != InputFormat.TASKPROF_OUTPUT) {
      throw createRefusal("it is " + format.description);
    }
  }

  /** The path as given counts too, because it may leave {@code directory} through a link. */
  private static boolean isUnderDirectory(Path file, Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return false;
    }
    return file.toRealPath().startsWith(directory.toRealPath())
        || file.toAbsolutePath().normalize().startsWith(directory.toAbsolutePath().normalize());
  }

  private static IOException createRefusal(String reason) {
    return new IOException(reason + "; choose another file for -o");
  }
}
