package io.taskprof.jobs.sick;

import java.io.File;
import java.io.IOException;

/** {@code fork-storm}: starts a process to check whether each file exists. */
public final class Job03Commands {
  private Job03Commands() {}

  public static void main(String[] arguments) throws Exception {
    boolean sick = Example.isSick(arguments);
    File file = Example.createTempFile(0);
    Example.repeat(0.8, () -> Example.sink = exists(file, sick) ? Example.compute(1, 100_000) : 0);
  }

  private static boolean exists(File file, boolean sick) throws IOException, InterruptedException {
    return sick
        ? new ProcessBuilder("test", "-e", file.getPath()).inheritIO().start().waitFor() == 0
        : file.exists();
  }
}
