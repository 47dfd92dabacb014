package io.taskprof.agent.counters.host;

import io.taskprof.agent.counters.ProcStat;
import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.HostCounterKeys;
import java.util.Map;

/** Reads the host's cumulative counters since boot. See proc(5). */
final class HostCounterReader {
  private static final long TICK_MILLIS = ProcStat.TICK_NANOS / 1_000_000;
  private static final int FREQUENCY_CORE_COUNT = 4;

  private final HostFiles files;

  /** Kernels before 4.20 have no /proc/pressure, and reads fail on some later ones. */
  private final boolean hasPressure;

  private final boolean hasCpuFrequency;

  HostCounterReader(HostFiles files) {
    this.files = files;
    hasPressure = readStallMicros("memory") >= 0;
    hasCpuFrequency = files.exists(HostSettingReader.CPU_DIRECTORY + "cpu0/cpufreq");
  }

  void readCounters(Map<String, Long> values) {
    // cpu user nice system idle iowait irq softirq steal; guests are part of user and nice.
    ProcReader stat = files.readFile("/proc/stat");
    if (stat.getField(7) >= 0) {
      values.put(HostCounterKeys.USER_MILLIS, (stat.getField(1) + stat.getField(2)) * TICK_MILLIS);
      values.put(HostCounterKeys.SYSTEM_MILLIS, stat.getField(3) * TICK_MILLIS);
      values.put(HostCounterKeys.IDLE_MILLIS, stat.getField(4) * TICK_MILLIS);
      values.put(HostCounterKeys.IOWAIT_MILLIS, stat.getField(5) * TICK_MILLIS);
      values.put(
          HostCounterKeys.INTERRUPT_MILLIS, (stat.getField(6) + stat.getField(7)) * TICK_MILLIS);
      values.put(HostCounterKeys.STEAL_MILLIS, stat.getField(8) * TICK_MILLIS);
      values.put(HostCounterKeys.FORKS, stat.getValue("processes"));
    }
    String vmstat = "\n" + files.readText("/proc/vmstat");
    values.put(HostCounterKeys.COMPACTION_STALLS, sumValues(vmstat, "\ncompact_stall "));
    values.put(HostCounterKeys.FAILED_ZONE_RECLAIMS, sumValues(vmstat, "\nzone_reclaim_failed "));
    values.put(HostCounterKeys.NUMA_HINT_FAULTS, sumValues(vmstat, "\nnuma_hint_faults "));
    values.put(HostCounterKeys.SWAPPED_IN_PAGES, sumValues(vmstat, "\npswpin "));
    // allocstall is per zone from Linux 4.8, and pgscan_direct is per zone before 4.8.
    values.put(HostCounterKeys.ALLOCATION_STALLS, sumValues(vmstat, "\nallocstall"));
    values.put(
        HostCounterKeys.DIRECTLY_SCANNED_PAGES,
        sumValues(vmstat, "\npgscan_direct")
            - Math.max(0, sumValues(vmstat, "\npgscan_direct_throttle ")));
    if (hasPressure) {
      values.put(HostCounterKeys.MEMORY_STALL_MICROS, readStallMicros("memory"));
      values.put(HostCounterKeys.IO_STALL_MICROS, readStallMicros("io"));
    }
    if (hasCpuFrequency) {
      long khz = -1;
      for (int core = 0; core < FREQUENCY_CORE_COUNT; core++) {
        String path = HostSettingReader.CPU_DIRECTORY + "cpu" + core + "/cpufreq/scaling_cur_freq";
        khz = Math.max(khz, files.readLong(path));
      }
      values.put(HostCounterKeys.MHZ, khz < 0 ? -1 : khz / 1000);
    }
  }

  /** Reads the total of the first line, "some"; -1 if it is unavailable. */
  private long readStallMicros(String resource) {
    return HostFiles.parseLongAt(
        HostFiles.findTextAfter(files.readText("/proc/pressure/" + resource), "total="), 0);
  }

  /** Sums the values of the {@code lines} that start with {@code prefix}; -1 if there is none. */
  private static long sumValues(String lines, String prefix) {
    long sum = -1;
    for (int index = lines.indexOf(prefix); index >= 0; index = lines.indexOf(prefix, index + 1)) {
      long value = HostFiles.parseLongAt(lines, lines.indexOf(' ', index) + 1);
      sum = Math.max(0, sum) + Math.max(0, value);
    }
    return sum;
  }
}
