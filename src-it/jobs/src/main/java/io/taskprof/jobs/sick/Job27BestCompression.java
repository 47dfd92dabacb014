package io.taskprof.jobs.sick;

import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.zip.Deflater;

/** {@code compression-heavy}: compresses its output at the highest level instead of the fastest. */
public final class Job27BestCompression {
  private Job27BestCompression() {}

  public static void main(String[] arguments) throws Exception {
    Deflater deflater =
        new Deflater(Example.isSick(arguments) ? Deflater.BEST_COMPRESSION : Deflater.BEST_SPEED);
    byte[] rows = createRows();
    byte[] output = new byte[rows.length];
    Example.repeat(
        2.5, () -> Example.sink = Example.compute(compress(deflater, rows, output), 6_000_000));
    deflater.end();
  }

  /** Returns CSV with few distinct values, in which a high level searches many matches. */
  private static byte[] createRows() {
    Random random = new Random(1);
    StringBuilder rows = new StringBuilder();
    for (int field = 1; field <= 32_000; field++) {
      rows.append(random.nextInt(3)).append(field % 20 == 0 ? '\n' : ',');
    }
    return rows.toString().getBytes(StandardCharsets.UTF_8);
  }

  private static int compress(Deflater deflater, byte[] input, byte[] output) {
    deflater.reset();
    deflater.setInput(input);
    deflater.finish();
    return deflater.deflate(output);
  }
}
