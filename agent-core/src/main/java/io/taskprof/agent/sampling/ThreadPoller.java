package io.taskprof.agent.sampling;

import io.taskprof.agent.counters.ProcStat;
import io.taskprof.agent.counters.threads.SampledThread;
import io.taskprof.agent.jvm.ThreadClocks;
import io.taskprof.agent.sampling.ThreadDumper.Dump;
import io.taskprof.agent.sampling.attribution.PollWindows;
import io.taskprof.agent.sampling.attribution.StackSample;
import io.taskprof.agent.sampling.attribution.StackSample.SchedulerState;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counter;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads one thread's clocks and scheduler state at each poll, and converts them and its dumps into
 * windows and samples. A poll is {@link #readClocks}, then {@link #setDump} if {@link #needsDump},
 * then {@link #endWindow}. Confined to the sampler thread.
 */
final class ThreadPoller {
  /** With less CPU time per page fault in a window, faults are counted around its dump. */
  private static final long FAULT_PROBE_NANOS_PER_FAULT = 200_000;

  /** The maximum CPU time that a thread uses during a dump that was not delayed. */
  private static final long MAX_PROMPT_DUMP_NANOS = 500_000;

  /** The values of one poll. */
  private static final class ClockValues {
    long nanos;
    long gcPauseNanos;
    long stallCount;
    long cpuNanos = -1;
    long runQueueNanos;
    long systemNanos = -1;
    long faultCount;
  }

  SampledThread target;
  private final ProcReader reader;
  private @Nullable RandomAccessFile statFile;
  private @Nullable RandomAccessFile schedstatFile;
  private ClockValues previous = new ClockValues();
  private ClockValues current = new ClockValues();
  private SchedulerState schedulerState = SchedulerState.SLEEPING;
  private @Nullable Dump dump;
  private long probeCpuNanos;
  private long probeFaultCount;

  ThreadPoller(SampledThread target, ProcReader reader) {
    this.target = target;
    this.reader = reader;
  }

  /** An open file is read at a third of the cost, but takes one of the task's descriptors. */
  void setFilesOpen(boolean open) throws IOException {
    statFile = setOpen(statFile, "stat", open);
    schedstatFile = setOpen(schedstatFile, "schedstat", open);
  }

  private @Nullable RandomAccessFile setOpen(
      @Nullable RandomAccessFile file, String name, boolean open) throws IOException {
    if (open) {
      return file == null && target.osId != 0 ? ProcReader.openFile(getPath(name)) : file;
    } else if (file != null) {
      file.close();
    }
    return null;
  }

  /**
   * @param stallCount how often the sampler thread has been stopped for long, as by SIGSTOP
   */
  void readClocks(long gcPauseNanos, long stallCount) {
    ClockValues reused = previous;
    previous = current;
    current = reused;
    current.nanos = System.nanoTime();
    current.gcPauseNanos = gcPauseNanos;
    current.stallCount = stallCount;
    current.cpuNanos = readCpuNanos();
    current.runQueueNanos = previous.runQueueNanos;
    current.systemNanos = previous.systemNanos;
    current.faultCount = previous.faultCount;
    probeCpuNanos = 0;
    probeFaultCount = 0;
    if (current.cpuNanos == previous.cpuNanos) {
      // The thread has not run, so its last dump is still valid.
      return;
    }
    dump = null;
    // A thread that ran for the whole window was not queued. The next read then includes this
    // window's small remainder.
    long offCpuNanos = current.nanos - previous.nanos - (current.cpuNanos - previous.cpuNanos);
    if (20 * offCpuNanos > current.nanos - previous.nanos && readFile(schedstatFile, "schedstat")) {
      current.runQueueNanos = reader.getField(1);
    }
    ProcStat stat = readStat();
    boolean isRunning = readCpuNanos() != current.cpuNanos;
    if (stat != null) {
      current.systemNanos = stat.counters.getSystemNanos();
      current.faultCount = getFaultCount(stat);
    }
    // Without /proc, a thread that ran for most of the window is assumed to be preempted.
    boolean isRunnable =
        stat != null
            ? stat.state == 'R'
            : 2 * (current.cpuNanos - previous.cpuNanos) > current.nanos - previous.nanos;
    if (stat != null && stat.state == 'D') {
      schedulerState = SchedulerState.DISK_WAIT;
    } else if (isRunning && (isRunnable || stat == null)) {
      schedulerState = SchedulerState.RUNNING;
    } else {
      schedulerState = isRunnable ? SchedulerState.QUEUED : SchedulerState.SLEEPING;
    }
  }

  boolean needsDump() {
    return dump == null
        && hasWindow()
        && (target.isTask || schedulerState != SchedulerState.SLEEPING);
  }

  void setDump(@Nullable Dump taken) {
    dump = taken;
    if (schedulerState == SchedulerState.SLEEPING) {
      return;
    }
    probeCpuNanos = Math.max(0, readCpuNanos() - current.cpuNanos);
    if (schedulerState == SchedulerState.RUNNING
        && probeCpuNanos > MAX_PROMPT_DUMP_NANOS
        && !ThreadDumper.USES_HANDSHAKES) {
      // The VM thread waited for a core, and may have been scheduled only when this thread blocked.
      schedulerState = SchedulerState.QUEUED;
    }
    // If the window has very few faults, the count around the dump is assumed to be 0.
    long windowFaultCount = current.faultCount - previous.faultCount;
    if (windowFaultCount * FAULT_PROBE_NANOS_PER_FAULT > current.cpuNanos - previous.cpuNanos) {
      ProcStat stat = readStat();
      probeFaultCount = stat == null ? 0 : getFaultCount(stat) - current.faultCount;
    }
  }

  /**
   * @param dumpPermitted whether the safepoint budget permitted a dump in this poll
   */
  void endWindow(PollWindows windows, boolean dumpPermitted) {
    if (!hasWindow()) {
      return;
    }
    windows.add(
        new PollWindows.Window(
            previous.nanos,
            current.nanos,
            current.cpuNanos - previous.cpuNanos,
            current.runQueueNanos - previous.runQueueNanos,
            previous.systemNanos < 0 ? -1 : current.systemNanos - previous.systemNanos,
            current.faultCount - previous.faultCount,
            ThreadDumper.getWaitMetric(target.thread),
            dumpPermitted || !needsDump()));
    long pauseNanos = current.gcPauseNanos - previous.gcPauseNanos;
    long weightNanos = Math.max(0, current.nanos - previous.nanos - pauseNanos);
    if (current.stallCount != previous.stallCount) {
      windows.recordGap(weightNanos);
    }
    if (dump != null) {
      StackSample sample =
          StackSample.ofDump(
              current.nanos, dump.stack, weightNanos, schedulerState, dump.waitMetric);
      sample.setMaxDelayNanos(System.nanoTime() - current.nanos);
      sample.setLockClass(dump.lockClass);
      sample.setFaultProbe(probeCpuNanos, probeFaultCount);
      windows.add(sample);
    }
  }

  private boolean hasWindow() {
    return previous.cpuNanos >= 0 && current.cpuNanos >= 0;
  }

  private long readCpuNanos() {
    return ThreadClocks.getCpuNanos(target.thread.getId());
  }

  private @Nullable ProcStat readStat() {
    return readFile(statFile, "stat") ? ProcStat.parse(reader) : null;
  }

  private boolean readFile(@Nullable RandomAccessFile openFile, String name) {
    return openFile != null
        ? reader.rereadFile(openFile)
        : target.osId != 0 && reader.readFile(getPath(name));
  }

  private String getPath(String name) {
    return "/proc/self/task/" + target.osId + "/" + name;
  }

  private static long getFaultCount(ProcStat stat) {
    return stat.counters.get(Counter.MINOR_FAULTS) + stat.counters.get(Counter.MAJOR_FAULTS);
  }
}
