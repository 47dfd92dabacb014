package io.taskprof.jobs.sick;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;

/**
 * {@code native-memory-growth}: keeps a compression stream for each message, and never closes it.
 * Each holds zlib's buffers, outside the heap.
 */
public final class Job20UnclosedStreams {
  /** Messages arrive at a fixed rate, whatever the load of the machine. */
  private static final long MESSAGE_INTERVAL_NANOS = 1_500_000;

  private static final long MIN_WALL_NANOS = 6_000_000_000L;
  private static final byte[] MESSAGE = new byte[200];
  private static final List<OutputStream> STREAMS = new ArrayList<>();

  private Job20UnclosedStreams() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    long startNanos = System.nanoTime();
    while (System.nanoTime() - startNanos < MIN_WALL_NANOS) {
      Example.repeat(
          0,
          () -> {
            while (STREAMS.size() < (System.nanoTime() - startNanos) / MESSAGE_INTERVAL_NANOS) {
              STREAMS.add(compress(sick));
            }
            Example.sink = Example.compute(STREAMS.size(), 1_000_000);
          });
    }
  }

  private static OutputStream compress(boolean sick) throws IOException {
    OutputStream out = new DeflaterOutputStream(new ByteArrayOutputStream(), true);
    out.write(MESSAGE);
    out.flush();
    if (!sick) {
      out.close();
    }
    return out;
  }
}
