package io.taskprof.jobs.sick;

/**
 * {@code deoptimization-storm}: each new record type makes the JVM recompile the decoder, until it
 * reaches its limit on recompilations. The variants differ only in JVM flags. Those of {@code sick}
 * lower the limit from 400, so that a few types reach it.
 */
public final class Job24ChangingRecords {
  private static final String SICK_FLAGS = "-Xbatch -XX:PerMethodRecompilationCutoff=4";
  private static final String HEALTHY_FLAGS =
      "-Xbatch -XX:PerMethodRecompilationCutoff=10000 -XX:PerBytecodeRecompilationCutoff=10000";
  private static final int LAST_TYPE = 6;

  private Job24ChangingRecords() {}

  public static void main(String[] arguments) throws Exception {
    Example.requireJvmFlags(Example.isSick(arguments) ? SICK_FLAGS : HEALTHY_FLAGS);
    for (int type = 0; type < LAST_TYPE; type++) {
      decodeRecords(type, 50_000);
    }
    Example.repeat(2, () -> decodeRecords(LAST_TYPE, 10_000));
  }

  private static void decodeRecords(int type, int recordCount) {
    for (int record = 0; record < recordCount; record++) {
      Example.sink = decode(type, record);
    }
  }

  private static long decode(int type, long field) {
    long value = field;
    if (type == 1) {
      value = -value;
    }
    if (type == 2) {
      value = ~value;
    }
    if (type == 3) {
      value = value * 1_000;
    }
    if (type == 4) {
      value = value >>> 8;
    }
    if (type == 5) {
      value = value & 0xFF;
    }
    if (type == 6) {
      value = value * value;
    }
    return value;
  }
}
