package io.taskprof.cli;

import io.taskprof.report.format.TerminalText;
import java.nio.charset.StandardCharsets;

/**
 * Prints progress, warnings and errors as one line each, in UTF-8 and without control characters.
 */
final class Stderr {
  private Stderr() {}

  static void printLine(String message) {
    byte[] line =
        ("taskprof: " + TerminalText.sanitize(message) + "\n").getBytes(StandardCharsets.UTF_8);
    System.err.write(line, 0, line.length);
    System.err.flush();
  }
}
