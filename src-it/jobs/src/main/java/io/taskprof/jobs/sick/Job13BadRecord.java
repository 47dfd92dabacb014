package io.taskprof.jobs.sick;

import java.util.Arrays;

/** {@code failed-attempts}: throws on a record that is not a number. */
public final class Job13BadRecord {
  private Job13BadRecord() {}

  public static void main(String[] arguments) {
    for (String record : Arrays.asList("1", "2", Example.isSick(arguments) ? "n/a" : "3")) {
      Example.sink = Example.compute(parse(record), 100_000_000);
    }
  }

  private static long parse(String record) {
    return Long.parseLong(record);
  }
}
