package io.taskprof.jobs.sick;

import java.io.File;

/**
 * {@code unexplained-system-cpu}: checks for a stop file before each record. No counter identifies
 * these system calls; only the stacks do.
 */
public final class Job06FileChecks {
  private Job06FileChecks() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    File stopFile = new File(Example.createTempFile(0).getParentFile(), "taskprof-example.stop");
    Example.repeat(2, () -> process(stopFile, sick));
  }

  private static void process(File stopFile, boolean sick) {
    for (int record = 0; record < 10_000; record++) {
      if ((sick || record == 0) && stopFile.exists()) {
        return;
      }
      Example.sink = Example.compute(record, 100);
    }
  }
}
