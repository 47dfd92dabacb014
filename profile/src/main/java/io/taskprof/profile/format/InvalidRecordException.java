package io.taskprof.profile.format;

/** A line is valid JSON, but violates the format. The message quotes no string from the input. */
final class InvalidRecordException extends RuntimeException {
  private static final long serialVersionUID = 1;

  InvalidRecordException(String message) {
    super(message);
  }
}
