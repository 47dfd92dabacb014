package io.taskprof.jobs.sick;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** {@code tiny-io}: parses a file byte by byte, without a buffer. */
public final class Job01TinyReads {
  private Job01TinyReads() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    File file = Example.createTempFile(200_000);
    Example.repeat(2, () -> parse(file, sick));
  }

  private static void parse(File file, boolean sick) throws IOException {
    InputStream raw = new FileInputStream(file);
    try (InputStream in = sick ? raw : new BufferedInputStream(raw, 65536)) {
      long sum = 0;
      for (int next = in.read(); next >= 0; next = in.read()) {
        sum += Example.compute(sum + next, 8);
      }
      Example.sink = sum;
    }
  }
}
