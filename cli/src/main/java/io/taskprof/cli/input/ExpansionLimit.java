package io.taskprof.cli.input;

import java.io.IOException;

/** Bounds the bytes that all compression layers of one file produce together. Not thread-safe. */
final class ExpansionLimit {
  static final long BASE_BYTES = 128L << 20;

  /** Logs typically compress 10 to 100 times, and Deflate reaches 1,032. */
  static final int MAX_RATIO = 500;

  /** Aborts the reading of the entire file. */
  static final class ExceededException extends IOException {
    private static final long serialVersionUID = 1;

    ExceededException() {
      super(
          "it expands to more than the limit of "
              + (BASE_BYTES >> 20)
              + " MB plus "
              + MAX_RATIO
              + " times its compressed size, so the rest is skipped; if you trust it, unpack it"
              + " and pass the result");
    }
  }

  private final PeekableInputStream compressed;
  private long expandedBytes;

  /** {@code compressed} is the outermost stream of the file. */
  ExpansionLimit(PeekableInputStream compressed) {
    this.compressed = compressed;
  }

  void addExpandedBytes(long byteCount) throws ExceededException {
    expandedBytes += byteCount;
    if (expandedBytes > BASE_BYTES + MAX_RATIO * compressed.getPosition()) {
      throw new ExceededException();
    }
  }
}
