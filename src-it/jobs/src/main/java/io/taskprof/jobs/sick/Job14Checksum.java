package io.taskprof.jobs.sick;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A job without a defect. Its argument is the input size in MB, of which it processes about 40 per
 * second. Its environment causes {@code cpu-starved}, {@code cpu-throttled} or {@code data-skew}.
 */
public final class Job14Checksum {
  private Job14Checksum() {}

  public static void main(String[] arguments) throws IOException {
    checksum(Integer.parseInt(arguments[0]));
  }

  static void checksum(int megabytes) throws IOException {
    byte[] block = new byte[1 << 16];
    try (InputStream in = new FileInputStream("/dev/zero")) {
      for (int i = 0; i < 16 * megabytes; i++) {
        Example.sink = Example.compute(in.read(block), 1_200_000);
      }
    }
  }
}
