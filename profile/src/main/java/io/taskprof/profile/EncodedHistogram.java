package io.taskprof.profile;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/**
 * An immutable histogram of durations, in HdrHistogram's compressed encoding. The unit is
 * microseconds unless the field that holds it says otherwise.
 */
public final class EncodedHistogram {
  /** Each stop-the-world pause. */
  public static final String GC_PAUSE = "gcPause";

  /** File reads, writes and syncs that were slow enough to be recorded. */
  public static final String FILE_IO = "fileIo";

  /** Socket reads and writes that were slow enough to be recorded. */
  public static final String SOCKET_IO = "socketIo";

  private final byte[] encoded;

  private EncodedHistogram(byte[] encoded) {
    this.encoded = encoded;
  }

  /** Returns an empty, auto-resizing histogram with a precision of 1%. */
  public static Histogram newHistogram() {
    return new Histogram(2);
  }

  public static EncodedHistogram of(Histogram values) {
    ByteBuffer buffer = ByteBuffer.allocate(values.getNeededByteBufferCapacity());
    int length = values.encodeIntoCompressedByteBuffer(buffer);
    return new EncodedHistogram(Arrays.copyOf(buffer.array(), length));
  }

  /** Throws a RuntimeException unless {@code text} is a result of {@link #toBase64}. */
  public static EncodedHistogram fromBase64(String text) {
    EncodedHistogram histogram = new EncodedHistogram(Base64.getDecoder().decode(text));
    histogram.toHistogram();
    return histogram;
  }

  /** Like {@code fromBase64(base64).toHistogram()}, but decompresses only once. */
  public static Histogram decode(String base64) {
    return new EncodedHistogram(Base64.getDecoder().decode(base64)).toHistogram();
  }

  public String toBase64() {
    return Base64.getEncoder().encodeToString(encoded);
  }

  /** Returns a new auto-resizing histogram with these values. */
  public Histogram toHistogram() {
    try {
      Histogram values = Histogram.decodeFromCompressedByteBuffer(ByteBuffer.wrap(encoded), 0);
      values.setAutoResize(true);
      return values;
    } catch (DataFormatException e) {
      throw new IllegalArgumentException(
          encoded.length + " bytes are not a compressed histogram", e);
    }
  }

  public EncodedHistogram plus(EncodedHistogram other) {
    Histogram sum = toHistogram();
    sum.add(other.toHistogram());
    return of(sum);
  }
}
