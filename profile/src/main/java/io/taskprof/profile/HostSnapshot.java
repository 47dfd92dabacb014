package io.taskprof.profile;

import java.util.Map;

/** The counters and gauges of the host and the container's cgroup at one instant, by name. */
public final class HostSnapshot {
  public final long timeMillis;
  public final Map<String, Long> values;

  public HostSnapshot(long timeMillis, Map<String, Long> values) {
    this.timeMillis = timeMillis;
    this.values = ImmutableCopies.copyMap(values);
  }
}
