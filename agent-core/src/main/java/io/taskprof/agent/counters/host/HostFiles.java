package io.taskprof.agent.counters.host;

import io.taskprof.agent.support.ProcReader;
import java.io.File;

/** The files of /proc, /sys and /etc under one root. A missing file reads as empty, or as -1. */
final class HostFiles {
  final String root;
  private final ProcReader reader = new ProcReader();

  HostFiles(String root) {
    this.root = root;
  }

  /** The returned reader is reused, so its content is valid only until the next read. */
  ProcReader readFile(String path) {
    reader.readFile(root + path);
    return reader;
  }

  String readText(String path) {
    String text = reader.readText(root + path);
    return text == null ? "" : text;
  }

  long readLong(String path) {
    return readFile(path).getField(0);
  }

  /** Cheaper than the exception of a failed read. */
  boolean exists(String path) {
    return new File(root + path).exists();
  }

  /** Returns the trimmed rest of the line after the first {@code label}; empty if it is absent. */
  static String findTextAfter(String text, String label) {
    int start = text.indexOf(label);
    int end = text.indexOf('\n', start + label.length());
    return start < 0
        ? ""
        : text.substring(start + label.length(), end < 0 ? text.length() : end).trim();
  }

  /** Parses the digits at {@code offset}; -1 if there is none. */
  static long parseLongAt(String text, int offset) {
    long number = -1;
    for (int index = offset;
        index < text.length() && Character.isDigit(text.charAt(index));
        index++) {
      number = Math.max(0, number) * 10 + (text.charAt(index) - '0');
    }
    return number;
  }
}
