package io.taskprof.agent.counters.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import io.taskprof.agent.counters.ProcStat;
import io.taskprof.agent.counters.ProcessCounterSource;
import io.taskprof.agent.counters.threads.OsThread.ScanLevel;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

@EnabledOnOs(LINUX)
class OsThreadTest {
  private final ProcReader reader = new ProcReader();
  private final ProcessCounterSource source = ProcessCounterSource.create(reader);

  @Test
  void cpuOnlyScanDefersOtherCountersToFullScan() {
    OsThread thread = new OsThread(ProcStat.read(reader, "/proc/thread-self").id);
    thread.javaThread = Thread.currentThread();
    thread.refreshCounters(source, ScanLevel.FULL);
    thread.mergeCounters(source.readThread(thread.id).counters);
    long callCount = thread.getCounters().get(Counter.READ_CALLS);
    long untilNanos = ThreadClocks.getCurrentThreadCpuNanos() + 2 * OsThread.MIN_ACTIVE_NANOS;
    long readCount = 0;
    do {
      reader.readFile("/proc/self/stat");
      readCount++;
    } while (ThreadClocks.getCurrentThreadCpuNanos() < untilNanos);

    thread.refreshCounters(source, ScanLevel.CPU_ONLY);
    assertThat(thread.getCounters().getCpuNanos())
        .isBetween(untilNanos, ThreadClocks.getCurrentThreadCpuNanos());
    assertThat(thread.getCounters().get(Counter.READ_CALLS)).isEqualTo(callCount);

    thread.refreshCounters(source, ScanLevel.FULL);
    assertThat(thread.getCounters().get(Counter.READ_CALLS))
        .isGreaterThanOrEqualTo(callCount + readCount);
  }
}
