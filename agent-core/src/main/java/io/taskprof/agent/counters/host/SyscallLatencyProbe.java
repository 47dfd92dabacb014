package io.taskprof.agent.counters.host;

import static io.taskprof.profile.HostCounterKeys.CLOCK_CALL_NANOS;
import static io.taskprof.profile.HostCounterKeys.SYSTEM_CALL_NANOS;

import io.taskprof.agent.support.ProcReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Map;

/**
 * Measures the latency of a clock call and of a trivial system call. Each is the minimum over
 * several short batches, which excludes preemptions. The calls are mostly interpreted, which adds
 * tens of nanoseconds on every host.
 */
final class SyscallLatencyProbe {
  /**
   * With the option {@code root}, the other host cannot be measured: this file has its latencies.
   */
  private static final String RECORDED_COSTS_PATH = "/call-costs";

  private static final int BATCH_COUNT = 6;
  private static final int CALLS_PER_BATCH = 16;

  private final HostFiles files;

  SyscallLatencyProbe(HostFiles files) {
    this.files = files;
  }

  void readCounters(Map<String, Long> values) {
    if (files.root.isEmpty()) {
      long clockNanos = measureClockNanos();
      values.put(CLOCK_CALL_NANOS, clockNanos);
      values.put(SYSTEM_CALL_NANOS, measureSeekNanos(clockNanos));
    } else {
      ProcReader recordedCosts = files.readFile(RECORDED_COSTS_PATH);
      values.put(CLOCK_CALL_NANOS, recordedCosts.getValue(CLOCK_CALL_NANOS));
      values.put(SYSTEM_CALL_NANOS, recordedCosts.getValue(SYSTEM_CALL_NANOS));
    }
  }

  private static long measureClockNanos() {
    long minNanos = Long.MAX_VALUE;
    for (int batch = 0; batch < BATCH_COUNT; batch++) {
      long startNanos = System.nanoTime();
      long endNanos = startNanos;
      for (int call = 0; call < CALLS_PER_BATCH; call++) {
        endNanos = System.nanoTime();
      }
      minNanos = Math.min(minNanos, endNanos - startNanos);
    }
    return Math.max(1, minNanos / CALLS_PER_BATCH);
  }

  /**
   * {@code getFilePointer} is one lseek, which does nothing on /dev/null. Returns -1 on failure.
   */
  private static long measureSeekNanos(long clockNanos) {
    long minNanos = Long.MAX_VALUE;
    try (RandomAccessFile nullDevice = new RandomAccessFile("/dev/null", "r")) {
      for (int batch = 0; batch < BATCH_COUNT; batch++) {
        long startNanos = System.nanoTime();
        for (int call = 0; call < CALLS_PER_BATCH; call++) {
          nullDevice.getFilePointer();
        }
        minNanos = Math.min(minNanos, System.nanoTime() - startNanos - clockNanos);
      }
    } catch (IOException noSuchDevice) {
      return -1;
    }
    return Math.max(1, minNanos / CALLS_PER_BATCH);
  }
}
