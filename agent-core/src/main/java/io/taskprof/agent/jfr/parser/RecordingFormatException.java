package io.taskprof.agent.jfr.parser;

/** The bytes are not a readable JFR chunk. The message names the cause. */
public final class RecordingFormatException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  RecordingFormatException(String message) {
    super(message);
  }

  public static RecordingFormatException ofCorruption(String cause) {
    return new RecordingFormatException("the recording is corrupt: " + cause);
  }

  /** Returns {@code value} if it is in {@code [min, limit)}. */
  public static long requireInRange(String name, long value, long min, long limit) {
    if (value < min || value >= limit) {
      throw ofCorruption(name + " " + value + " is outside [" + min + ", " + limit + ")");
    }
    return value;
  }
}
