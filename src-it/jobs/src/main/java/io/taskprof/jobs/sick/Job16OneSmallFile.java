package io.taskprof.jobs.sick;

/**
 * {@code tiny-tasks}: one JVM per small file, which exits about when its code is compiled. With the
 * remedy, one JVM processes many files: 200, or the value of the system property {@code files}.
 */
public final class Job16OneSmallFile {
  private Job16OneSmallFile() {}

  public static void main(String[] arguments) {
    int records = 20_000 * (Example.isSick(arguments) ? 1 : Integer.getInteger("files", 200));
    for (int record = 0; record < records; record++) {
      Example.sink =
          String.format("%d,%s", record, Integer.toHexString(record)).split("[,;]", -1).length;
    }
  }
}
