package io.taskprof.cli;

import io.taskprof.cli.input.LocalPaths;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** A mixin for {@code --output}. */
final class OutputOptions {
  private static final String STDOUT = "-";

  interface Result {
    void writeTo(Writer out) throws IOException;
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to this file instead of stdout.")
  private String file = STDOUT;

  /** Returns the format that matches the output file's extension, or else {@code defaultFormat}. */
  <F extends Enum<F>> F inferFormat(F defaultFormat) {
    for (F format : defaultFormat.getDeclaringClass().getEnumConstants()) {
      if (file.toUpperCase(Locale.ROOT).endsWith("." + format.name())) {
        return format;
      }
    }
    return defaultFormat;
  }

  /**
   * Fails if writing the output would destroy one of {@code inputs} or recorded data. Call it
   * before reading them.
   */
  void checkTarget(List<String> inputs) throws IOException {
    try {
      if (!file.equals(STDOUT) && !FileReplacer.isSpecialFile(LocalPaths.of(file))) {
        OutputGuard.checkReplaceable(LocalPaths.of(file), inputs);
      }
    } catch (IOException e) {
      throw createWriteError(e);
    }
  }

  /**
   * Writes {@code result} as UTF-8. It is not an error if a reader such as {@code head} closes the
   * pipe early.
   */
  void write(Result result) throws IOException {
    try {
      if (file.equals(STDOUT)) {
        // Never closed: if the shell closed descriptor 1, the JVM reuses it for its own classes.
        writeUtf8(result, new FileOutputStream(FileDescriptor.out));
      } else if (FileReplacer.isSpecialFile(LocalPaths.of(file))) {
        try (OutputStream out = FileReplacer.openSpecialFile(LocalPaths.of(file))) {
          writeUtf8(result, out);
        }
      } else {
        FileReplacer.replace(LocalPaths.of(file), out -> writeUtf8(result, out));
      }
    } catch (IOException e) {
      if (!LocalPaths.getReason(e).contains("Broken pipe")) {
        throw createWriteError(e);
      }
    }
  }

  private static void writeUtf8(Result result, OutputStream out) throws IOException {
    Writer writer =
        new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8), 1 << 16);
    result.writeTo(writer);
    writer.flush();
  }

  private IOException createWriteError(IOException cause) {
    return new IOException(
        "cannot write "
            + (file.equals(STDOUT) ? "to stdout" : file)
            + ": "
            + LocalPaths.getReason(cause),
        cause);
  }
}
