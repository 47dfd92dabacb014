package io.taskprof.jobs.mapreduce;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * A word count mapper that injects element N of the list {@code faults} into the first attempt of
 * map N. All attempts must have access to the directory {@code faults.lockDirectory}.
 */
public class FaultInjectionMapper extends WordCount.TokenizerMapper {
  /** The time spent in a fault's method before the kill, which may lose the last 5 s of stacks. */
  private static final long MIN_LIFETIME_MILLIS = 5_000;

  private final List<byte[]> retainedBlocks = new ArrayList<>();
  private FileChannel lockFile;

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    int taskIndex = context.getTaskAttemptID().getTaskID().getId();
    String fault = context.getConfiguration().getStrings("faults")[taskIndex];
    if (fault.equals("hang") || fault.equals("exceed-memory")) {
      acquireTaskLock(context, taskIndex);
    }
    if (context.getTaskAttemptID().getId() > 0) {
      Thread.sleep(fault.equals("straggle") ? MIN_LIFETIME_MILLIS : 0);
      return;
    }
    switch (fault) {
      case "throw":
        throw new IllegalStateException("password=canary");
      case "hang":
        hang();
        break;
      case "exceed-memory":
        exceedMemory(context);
        break;
      case "straggle":
        straggle(context);
        break;
      default:
        break;
    }
  }

  /**
   * Holds a lock until this JVM exits, so that no speculative attempt finishes before the fault.
   */
  private void acquireTaskLock(Context context, int taskIndex)
      throws IOException, InterruptedException {
    lockFile =
        FileChannel.open(
            Paths.get(context.getConfiguration().get("faults.lockDirectory"), taskIndex + ".lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE);
    while (lockFile.tryLock() == null) {
      reportProgressAndSleep(context);
    }
  }

  private static void hang() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }

  private void exceedMemory(Context context) throws InterruptedException {
    Thread.sleep(MIN_LIFETIME_MILLIS);
    while (retainedBlocks.size()
        < context.getConfiguration().getInt("mapreduce.map.memory.mb", 0)) {
      retainedBlocks.add(new byte[1 << 20]);
    }
    while (true) {
      reportProgressAndSleep(context);
    }
  }

  private static void straggle(Context context) throws InterruptedException {
    while (true) {
      reportProgressAndSleep(context);
    }
  }

  private static void reportProgressAndSleep(Context context) throws InterruptedException {
    context.progress();
    Thread.sleep(200);
  }
}
