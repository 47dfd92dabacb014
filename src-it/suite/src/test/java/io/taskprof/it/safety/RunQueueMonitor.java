package io.taskprof.it.safety;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Samples the time that each thread of a process has spent in the run queue. */
final class RunQueueMonitor {
  private static final long INTERVAL_MILLIS = 250;

  private final File taskDirectory;

  /** The cumulative wait by thread id. A thread that has exited keeps its last value. */
  private final Map<String, Long> waitNanosByThread = new HashMap<>();

  /** Copies of {@link #waitNanosByThread} by epoch milliseconds. */
  private final NavigableMap<Long, Map<String, Long>> snapshots =
      new TreeMap<>(Map.of(Long.MIN_VALUE, Map.of()));

  RunQueueMonitor(Process process) {
    taskDirectory = new File("/proc/" + process.pid() + "/task");
  }

  /** Blocks for {@code durationMillis}, and takes a snapshot every 250 ms and at the end. */
  void sampleFor(long durationMillis) throws IOException, InterruptedException {
    long endMillis = System.currentTimeMillis() + durationMillis;
    takeSnapshot();
    for (long millis = durationMillis;
        millis > 0;
        millis = endMillis - System.currentTimeMillis()) {
      Thread.sleep(Math.min(millis, INTERVAL_MILLIS));
      takeSnapshot();
    }
  }

  /**
   * Returns the longest total wait of a single thread, from the last snapshot before {@code
   * epochMillis} to the latest one. Threads wait concurrently, so their sum would overstate a
   * delay.
   */
  long getMaxWaitMillisSince(long epochMillis) {
    Map<String, Long> start = snapshots.floorEntry(epochMillis).getValue();
    return waitNanosByThread.entrySet().stream()
            .mapToLong(thread -> thread.getValue() - start.getOrDefault(thread.getKey(), 0L))
            .max()
            .orElseThrow()
        / 1_000_000;
  }

  private void takeSnapshot() throws IOException {
    for (File thread : taskDirectory.listFiles()) {
      try {
        String[] fields = Files.readString(thread.toPath().resolve("schedstat")).split(" ", -1);
        waitNanosByThread.put(thread.getName(), Long.valueOf(fields[1]));
      } catch (IOException e) {
        if (thread.exists()) {
          throw e;
        }
      }
    }
    snapshots.put(System.currentTimeMillis(), Map.copyOf(waitNanosByThread));
  }
}
