package io.taskprof.profile;

import org.jspecify.annotations.Nullable;

/** The limit that a JVM or its container has exceeded. It replaces the error's message. */
public enum MemoryFailureKind {
  HEAP("heap", "Java heap space", "GC overhead limit exceeded"),
  DIRECT("direct", "Direct buffer memory", "direct buffer memory", "of direct memory"),
  METASPACE("metaspace", "Metaspace", "Compressed class space"),
  THREADS("threads", "native thread"),
  ARRAY_SIZE("arraySize", "array size", "array length"),

  /** The cluster manager has reported a kill for exceeding the container's memory limit. */
  CONTAINER("container");

  private static final int MAX_CAUSES = 10;

  /** The value of {@link PropertyKeys#MEMORY_FAILURE}. */
  public final String key;

  @SuppressWarnings("ImmutableEnumChecker") // Never modified.
  private final String[] messageParts;

  MemoryFailureKind(String key, String... messageParts) {
    this.key = key;
    this.messageParts = messageParts;
  }

  /** Returns null if {@code key} is not known. */
  public static @Nullable MemoryFailureKind fromKey(String key) {
    for (MemoryFailureKind kind : values()) {
      if (kind.key.equals(key)) {
        return kind;
      }
    }
    return null;
  }

  /** Classifies the {@link OutOfMemoryError} among {@code thrown} and its causes, if any. */
  public static @Nullable MemoryFailureKind fromThrowable(@Nullable Throwable thrown) {
    MemoryFailureKind kind = null;
    Throwable cause = thrown;
    for (int i = 0; kind == null && cause != null && i < MAX_CAUSES; i++) {
      kind = cause instanceof OutOfMemoryError ? fromMessage(cause.getMessage()) : null;
      cause = cause.getCause();
    }
    return kind;
  }

  /** Classifies the message of an {@link OutOfMemoryError}. Returns null if it is not known. */
  public static @Nullable MemoryFailureKind fromMessage(@Nullable String message) {
    for (MemoryFailureKind kind : values()) {
      for (String part : kind.messageParts) {
        if (message != null && message.contains(part)) {
          return kind;
        }
      }
    }
    return null;
  }
}
