package io.taskprof.agent.counters.host;

import io.taskprof.agent.support.ProcReader;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads this process's CPU and memory limits from cgroup v1 or v2. An ancestor's limit applies too,
 * and that ancestor then counts the throttling, so each counter is read from the cgroup with the
 * lowest limit.
 */
final class CgroupReader {
  private final HostFiles files;
  private final String version;
  private double quotaCores = Double.POSITIVE_INFINITY;
  private String cpuStatPath = "";
  private long memoryLimitBytes = Long.MAX_VALUE;
  private String memoryDirectory = "";
  private final boolean isMemoryV2;

  CgroupReader(HostFiles files) {
    this.files = files;
    String groups = files.readText("/proc/self/cgroup");
    String mounts = files.readText("/proc/self/mountinfo");
    List<String> unified = findDirectories(groups, mounts, "");
    List<String> cpu = findDirectories(groups, mounts, "cpu");
    List<String> memory = findDirectories(groups, mounts, "memory");
    version = !cpu.isEmpty() ? "1" : unified.isEmpty() ? "" : "2";
    for (String directory : cpu.isEmpty() ? unified : cpu) {
      readQuota(directory, cpu.isEmpty());
    }
    isMemoryV2 = memory.isEmpty();
    for (String directory : isMemoryV2 ? unified : memory) {
      // Version 1 represents "no limit" as a number of 19 digits, for which readLong returns -1.
      long limit =
          files.readLong(directory + (isMemoryV2 ? "/memory.max" : "/memory.limit_in_bytes"));
      if (limit > 0 && limit < memoryLimitBytes) {
        memoryLimitBytes = limit;
        memoryDirectory = directory;
      }
    }
  }

  private void readQuota(String directory, boolean isV2) {
    ProcReader file = files.readFile(directory + (isV2 ? "/cpu.max" : "/cpu.cfs_quota_us"));
    long quota = file.getField(0);
    if (quota > 0) {
      long period = isV2 ? file.getField(1) : files.readLong(directory + "/cpu.cfs_period_us");
      if (period > 0 && (double) quota / period < quotaCores) {
        quotaCores = (double) quota / period;
        cpuStatPath = directory + "/cpu.stat";
      }
    }
  }

  void readSettings(Map<String, String> settings) {
    settings.put(HostSettingKeys.CGROUP_VERSION, version);
    if (!cpuStatPath.isEmpty()) {
      settings.put(
          HostSettingKeys.CGROUP_QUOTA_CORES, Double.toString(Math.rint(quotaCores * 1000) / 1000));
    }
    if (!memoryDirectory.isEmpty()) {
      settings.put(HostSettingKeys.CGROUP_MEMORY_MB, Long.toString(memoryLimitBytes >> 20));
    }
  }

  void readCounters(Map<String, Long> values) {
    if (!cpuStatPath.isEmpty()) {
      ProcReader stat = files.readFile(cpuStatPath);
      values.put(HostCounterKeys.QUOTA_PERIODS, stat.getValue("nr_periods"));
      values.put(HostCounterKeys.THROTTLED_PERIODS, stat.getValue("nr_throttled"));
      long nanos = stat.getValue("throttled_time");
      values.put(
          HostCounterKeys.THROTTLED_MICROS,
          nanos < 0 ? stat.getValue("throttled_usec") : nanos / 1000);
    }
    if (!memoryDirectory.isEmpty()) {
      values.put(
          HostCounterKeys.MEMORY_LIMIT_HITS,
          isMemoryV2
              ? files.readFile(memoryDirectory + "/memory.events").getValue("max")
              : files.readLong(memoryDirectory + "/memory.failcnt"));
      String eventsFile = isMemoryV2 ? "/memory.events" : "/memory.oom_control";
      values.put(
          HostCounterKeys.MEMORY_KILLS,
          files.readFile(memoryDirectory + eventsFile).getValue("oom_kill"));
    }
  }

  /**
   * Returns the directories of this process's cgroup and of its visible ancestors.
   *
   * @param controller a cgroup v1 controller, or empty for cgroup v2
   */
  private static List<String> findDirectories(String groups, String mounts, String controller) {
    List<String> directories = new ArrayList<>();
    String group = findGroupPath(groups, controller);
    String type = controller.isEmpty() ? " - cgroup2 " : " - cgroup ";
    for (String line : mounts.split("\n", -1)) {
      // id parent device root mountPoint ... - type source options
      String options = line.substring(line.lastIndexOf(' ') + 1);
      if (!group.isEmpty()
          && line.contains(type)
          && (controller.isEmpty() || containsItem(options, controller))) {
        String[] fields = line.split(" ", 6);
        // In a container, the mount's root is the container's cgroup.
        String mountRoot = fields[3].equals("/") ? "" : fields[3];
        String path =
            (group + "/").startsWith(mountRoot + "/") ? group.substring(mountRoot.length()) : "";
        for (; path.length() > 1; path = path.substring(0, path.lastIndexOf('/'))) {
          directories.add(fields[4] + path);
        }
        directories.add(fields[4]);
        break;
      }
    }
    return directories;
  }

  /** Parses lines of the form {@code id:controllers:path}; empty if none has {@code controller}. */
  private static String findGroupPath(String groups, String controller) {
    for (String line : groups.split("\n", -1)) {
      String[] parts = line.split(":", 3);
      if (parts.length == 3 && containsItem(parts[1], controller)) {
        return parts[2];
      }
    }
    return "";
  }

  private static boolean containsItem(String commaSeparated, String name) {
    return ("," + commaSeparated + ",").contains("," + name + ",");
  }
}
