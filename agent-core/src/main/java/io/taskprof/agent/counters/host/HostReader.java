package io.taskprof.agent.counters.host;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Reads the settings and counters of this host, or of a copy of another host's /proc and /sys. Not
 * thread-safe.
 */
public final class HostReader {
  private final HostFiles files;
  private final CgroupReader cgroup;
  private final HostCounterReader counters;
  private final SyscallLatencyProbe latencyProbe;

  /**
   * @param root the directory of the copy, or empty for this host
   */
  public HostReader(String root) {
    files = new HostFiles(root);
    cgroup = new CgroupReader(files);
    counters = new HostCounterReader(files);
    latencyProbe = new SyscallLatencyProbe(files);
  }

  /** Each key is {@link PropertyKeys#HOST_PREFIX} followed by one of {@link HostSettingKeys}. */
  public Map<String, String> readProperties() {
    Map<String, String> settings = new HostSettingReader(files).readSettings();
    cgroup.readSettings(settings);
    Map<String, String> properties = new LinkedHashMap<>();
    settings.values().removeIf(String::isEmpty);
    settings.forEach((key, value) -> properties.put(PropertyKeys.HOST_PREFIX + key, value));
    return properties;
  }

  /** The keys are those of {@link HostCounterKeys}. */
  public Map<String, Long> readCounters() {
    Map<String, Long> values = new LinkedHashMap<>();
    counters.readCounters(values);
    cgroup.readCounters(values);
    latencyProbe.readCounters(values);
    // The readers put a negative value for a counter that the kernel does not provide.
    values.values().removeIf(value -> value < 0);
    return values;
  }
}
