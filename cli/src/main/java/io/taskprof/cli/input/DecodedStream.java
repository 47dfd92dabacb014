package io.taskprof.cli.input;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The output of a decompressor or one archive entry. It ends where the decoder fails, so that its
 * consumer uses all bytes before a truncation. Closing it leaves the decoder open.
 */
final class DecodedStream extends InputStream {
  private final InputStream decoder;
  private final @Nullable ExpansionLimit limit;
  private @Nullable Exception failure;

  /** {@code limit} is null if the decoder only copies its input. */
  DecodedStream(InputStream decoder, @Nullable ExpansionLimit limit) {
    this.decoder = decoder;
    this.limit = limit;
  }

  /** Returns the decoder's exception, or null if it has not failed. */
  @Nullable Exception getFailure() {
    return failure;
  }

  @Override
  public int read() throws IOException {
    byte[] single = new byte[1];
    return read(single, 0, 1) < 0 ? -1 : single[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (failure != null) {
      return -1;
    }
    try {
      int count = decoder.read(target, offset, length);
      if (limit != null && count > 0) {
        limit.addExpandedBytes(count);
      }
      return count;
    } catch (ExpansionLimit.ExceededException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      failure = e;
      return -1;
    }
  }
}
