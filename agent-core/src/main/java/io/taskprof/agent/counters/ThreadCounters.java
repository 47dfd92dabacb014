package io.taskprof.agent.counters;

import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import org.jspecify.annotations.Nullable;

/** The OS's name and counters of one thread. */
public final class ThreadCounters {
  public final String name;
  public final Counters counters;

  ThreadCounters(String name, Counters counters) {
    this.name = name;
    this.counters = counters;
  }

  /** Reads whichever files are readable in a thread's directory; null if {@code stat} is not. */
  public static @Nullable ThreadCounters read(ProcReader reader, String directory) {
    ProcStat stat = ProcStat.read(reader, directory);
    if (stat == null) {
      return null;
    }
    Counters.Builder counters = stat.counters.toBuilder();
    // Kernels without scheduler statistics lack the file, or fill it with zeros.
    if (reader.readFile(directory + "/schedstat") && reader.getField(0) > 0) {
      counters.set(Counter.RUN_QUEUE_NANOS, reader.getField(1));
      setCpuProportionally(stat.counters, reader.getField(0), counters);
    }
    reader.readFile(directory + "/status");
    counters.set(Counter.VOLUNTARY_SWITCHES, reader.getValue("voluntary_ctxt_switches"));
    counters.set(Counter.INVOLUNTARY_SWITCHES, reader.getValue("nonvoluntary_ctxt_switches"));
    readIo(reader, directory, counters);
    return new ThreadCounters(stat.name, counters.build());
  }

  /**
   * Returns {@code current} with the values of {@code previous} wherever a failed read left a value
   * absent or lower. The next delta would otherwise count that amount again.
   */
  public static Counters mergePartial(Counters previous, Counters current) {
    Counters merged = current.orElse(previous);
    // Without schedstat, the CPU time is rounded down to clock ticks.
    return merged.getCpuNanos() >= previous.getCpuNanos()
        ? merged
        : Counters.ofCpu(previous.getUserNanos(), previous.getSystemNanos()).orElse(merged);
  }

  /** Splits {@code cpuNanos} into user and system time, in the ratio of {@code proportions}. */
  public static Counters.Builder setCpuProportionally(
      Counters proportions, long cpuNanos, Counters.Builder builder) {
    long systemNanos =
        proportions.getCpuNanos() == 0
            ? 0
            : (long)
                (cpuNanos * (proportions.getSystemNanos() / (double) proportions.getCpuNanos()));
    return builder
        .set(Counter.USER_NANOS, cpuNanos - systemNanos)
        .set(Counter.SYSTEM_NANOS, systemNanos);
  }

  static void readIo(ProcReader reader, String directory, Counters.Builder counters) {
    reader.readFile(directory + "/io");
    counters
        .set(Counter.READ_BYTES, reader.getValue("rchar"))
        .set(Counter.WRITTEN_BYTES, reader.getValue("wchar"))
        .set(Counter.READ_CALLS, reader.getValue("syscr"))
        .set(Counter.WRITE_CALLS, reader.getValue("syscw"))
        .set(Counter.DISK_READ_BYTES, reader.getValue("read_bytes"))
        .set(Counter.DISK_WRITTEN_BYTES, reader.getValue("write_bytes"));
  }
}
