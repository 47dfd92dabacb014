package io.taskprof.agent.counters.host;

import io.taskprof.profile.HostSettingKeys;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the host's kernel and hardware settings. An unavailable setting is an empty string. */
final class HostSettingReader {
  static final String CPU_DIRECTORY = "/sys/devices/system/cpu/";

  private static final String CLOCKSOURCE_DIRECTORY =
      "/sys/devices/system/clocksource/clocksource0/";
  private static final String THP_DIRECTORY = "/sys/kernel/mm/transparent_hugepage";
  private static final String RHEL6_THP_DIRECTORY = "/sys/kernel/mm/redhat_transparent_hugepage";

  private final HostFiles files;
  private final Map<String, String> settings = new LinkedHashMap<>();

  HostSettingReader(HostFiles files) {
    this.files = files;
  }

  Map<String, String> readSettings() {
    putText(HostSettingKeys.KERNEL, "/proc/sys/kernel/osrelease");
    String os =
        HostFiles.findTextAfter(files.readText("/etc/os-release"), "PRETTY_NAME=")
            .replace("\"", "");
    settings.put(HostSettingKeys.OS, os.isEmpty() ? files.readText("/etc/redhat-release") : os);
    settings.put(HostSettingKeys.CPU_MODEL, readCpuModel());
    putIfPositive(HostSettingKeys.CORES, countListItems(files.readText(CPU_DIRECTORY + "online")));
    putIfPositive(
        HostSettingKeys.MEMORY_MB, files.readFile("/proc/meminfo").getValue("MemTotal") / 1024);
    putText(HostSettingKeys.NUMA_NODES, "/sys/devices/system/node/online");
    putText(HostSettingKeys.CLOCKSOURCE, CLOCKSOURCE_DIRECTORY + "current_clocksource");
    putText(
        HostSettingKeys.AVAILABLE_CLOCKSOURCES, CLOCKSOURCE_DIRECTORY + "available_clocksource");
    String thp = files.exists(RHEL6_THP_DIRECTORY) ? RHEL6_THP_DIRECTORY : THP_DIRECTORY;
    String enabled = parseSelectedValue(files.readText(thp + "/enabled"));
    settings.put(HostSettingKeys.THP_ENABLED, enabled);
    settings.put(HostSettingKeys.THP_DEFRAG, parseSelectedValue(files.readText(thp + "/defrag")));
    settings.put(HostSettingKeys.THP_DIRECTORY, enabled.isEmpty() ? "" : thp);
    putText(HostSettingKeys.ZONE_RECLAIM_MODE, "/proc/sys/vm/zone_reclaim_mode");
    putText(HostSettingKeys.NUMA_BALANCING, "/proc/sys/kernel/numa_balancing");
    putText(HostSettingKeys.SWAPPINESS, "/proc/sys/vm/swappiness");
    if (files.exists(CPU_DIRECTORY + "cpu0/cpufreq")) {
      putText(HostSettingKeys.GOVERNOR, CPU_DIRECTORY + "cpu0/cpufreq/scaling_governor");
      putIfPositive(
          HostSettingKeys.MAX_MHZ,
          files.readLong(CPU_DIRECTORY + "cpu0/cpufreq/cpuinfo_max_freq") / 1000);
    }
    putText(HostSettingKeys.MELTDOWN, CPU_DIRECTORY + "vulnerabilities/meltdown");
    putText(HostSettingKeys.SPECTRE_V2, CPU_DIRECTORY + "vulnerabilities/spectre_v2");
    long seccomp = files.readFile("/proc/self/status").getValue("Seccomp");
    settings.put(
        HostSettingKeys.SECCOMP,
        seccomp == 2 ? "filter" : seccomp == 1 ? "strict" : seccomp == 0 ? "off" : "");
    if (files.exists("/proc/stat")) {
      settings.put(
          HostSettingKeys.AUDITD, files.exists("/var/run/auditd.pid") ? "running" : "absent");
    }
    return settings;
  }

  private void putText(String key, String path) {
    settings.put(key, files.readText(path));
  }

  private void putIfPositive(String key, long value) {
    settings.put(key, value > 0 ? Long.toString(value) : "");
  }

  /** Returns the value in brackets, as in {@code always [madvise] never}. */
  private static String parseSelectedValue(String choices) {
    int open = choices.indexOf('[');
    int close = choices.indexOf(']');
    return open >= 0 && close > open ? choices.substring(open + 1, close) : "";
  }

  /** Returns the number of items in a list of ranges such as {@code 0-3,8}. */
  private static long countListItems(String list) {
    long count = 0;
    for (String range : list.split(",", -1)) {
      long first = HostFiles.parseLongAt(range, 0);
      count += first < 0 ? 0 : HostFiles.parseLongAt(range, range.indexOf('-') + 1) - first + 1;
    }
    return count;
  }

  /**
   * Reads only a prefix of /proc/cpuinfo: the kernel generates it per core, and queries each core's
   * frequency.
   */
  private String readCpuModel() {
    byte[] prefix = new byte[400];
    try (InputStream in = new FileInputStream(files.root + "/proc/cpuinfo")) {
      String text = new String(prefix, 0, Math.max(0, in.read(prefix)), StandardCharsets.UTF_8);
      return HostFiles.findTextAfter(text, "model name\t:");
    } catch (IOException unreadable) {
      return "";
    }
  }
}
