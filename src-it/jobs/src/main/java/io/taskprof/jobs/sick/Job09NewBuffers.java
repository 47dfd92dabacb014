package io.taskprof.jobs.sick;

/** {@code allocation-hotspot}: allocates a large buffer for each small record. */
public final class Job09NewBuffers {
  private static byte[] buffer = new byte[32 << 10];

  private Job09NewBuffers() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    Example.repeat(2, () -> encode(sick));
  }

  private static void encode(boolean sick) {
    for (int record = 0; record < 1_000; record++) {
      buffer = sick ? new byte[buffer.length] : buffer;
      buffer[record] = (byte) Example.compute(record, 500);
    }
  }
}
