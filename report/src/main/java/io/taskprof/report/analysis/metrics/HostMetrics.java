package io.taskprof.report.analysis.metrics;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A host's settings, and the changes of its counters over a time interval. */
public final class HostMetrics {
  private final Map<String, String> properties;

  /** For each JVM, the shortest range of snapshots that covers the interval. */
  private final List<List<HostSnapshot>> snapshotRanges;

  public HostMetrics(Map<String, String> properties, List<List<HostSnapshot>> snapshotRanges) {
    this.properties = properties;
    this.snapshotRanges = snapshotRanges;
  }

  public static HostMetrics fromInterval(
      Collection<JvmProfile> jvms, long startMillis, long endMillis) {
    Map<String, String> properties = Collections.emptyMap();
    List<List<HostSnapshot>> snapshotRanges = new ArrayList<>();
    for (JvmProfile jvm : jvms) {
      List<HostSnapshot> snapshots = jvm.hostSnapshots;
      if (snapshots.isEmpty()) {
        continue;
      }
      int first = 0;
      int last = snapshots.size() - 1;
      while (first + 1 < last && snapshots.get(first + 1).timeMillis <= startMillis) {
        first++;
      }
      while (last - 1 > first && snapshots.get(last - 1).timeMillis >= endMillis) {
        last--;
      }
      snapshotRanges.add(snapshots.subList(first, last + 1));
      properties = jvm.properties;
    }
    return new HostMetrics(properties, snapshotRanges);
  }

  /** Combines the counters of {@code sources}, with the settings of the first. */
  public static HostMetrics merge(List<HostMetrics> sources) {
    List<List<HostSnapshot>> snapshotRanges = new ArrayList<>();
    for (HostMetrics source : sources) {
      snapshotRanges.addAll(source.snapshotRanges);
    }
    return new HostMetrics(
        sources.isEmpty() ? Collections.emptyMap() : sources.get(0).properties, snapshotRanges);
  }

  /** Returns the setting {@code name} of {@link HostSettingKeys}, or an empty string. */
  public String getSetting(String name) {
    return properties.getOrDefault(PropertyKeys.HOST_PREFIX + name, "");
  }

  /** Returns NaN if the setting is unknown. */
  public double getNumericSetting(String name) {
    return Phrases.parseDouble(getSetting(name));
  }

  /** Returns the mean increase per second of a counter, or NaN without two snapshots of it. */
  public double getRate(String key) {
    double delta = 0;
    double seconds = 0;
    for (List<HostSnapshot> range : snapshotRanges) {
      HostSnapshot first = range.get(0);
      HostSnapshot last = range.get(range.size() - 1);
      Long before = first.values.get(key);
      Long after = last.values.get(key);
      if (before != null && after != null) {
        delta += (double) Math.max(0, after - before);
        seconds += (last.timeMillis - first.timeMillis) / 1e3;
      }
    }
    return seconds > 0 ? delta / seconds : Double.NaN;
  }

  /** Returns the median of a gauge, or NaN if no snapshot has it. */
  public double getGauge(String key) {
    List<Double> values = new ArrayList<>();
    for (List<HostSnapshot> range : snapshotRanges) {
      for (HostSnapshot snapshot : range) {
        Long value = snapshot.values.get(key);
        if (value != null) {
          values.add((double) value);
        }
      }
    }
    return Statistics.computeMedian(values);
  }

  /** Returns the mean number of busy cores. */
  public double getBusyCores() {
    return (getRate(HostCounterKeys.USER_MILLIS)
            + getRate(HostCounterKeys.SYSTEM_MILLIS)
            + getRate(HostCounterKeys.INTERRUPT_MILLIS))
        / 1e3;
  }

  /** Returns how often the state of a task thread was sampled from /proc. */
  public long getThreadSampleCount() {
    long sampleCount = 0;
    for (List<HostSnapshot> range : snapshotRanges) {
      sampleCount +=
          range.get(range.size() - 1).values.getOrDefault(HostCounterKeys.THREAD_SAMPLES, 0L);
      sampleCount -= range.get(0).values.getOrDefault(HostCounterKeys.THREAD_SAMPLES, 0L);
    }
    return sampleCount;
  }

  /** Returns the fraction of task thread samples blocked in each system call and wait channel. */
  public Map<String, Double> getBlockedFractions() {
    Map<String, Double> fractions = new TreeMap<>();
    long sampleCount = Math.max(1, getThreadSampleCount());
    for (List<HostSnapshot> range : snapshotRanges) {
      Map<String, Long> before = range.get(0).values;
      for (Map.Entry<String, Long> after : range.get(range.size() - 1).values.entrySet()) {
        double delta = (double) (after.getValue() - before.getOrDefault(after.getKey(), 0L));
        if (delta > 0 && after.getKey().startsWith(HostCounterKeys.BLOCKED_PREFIX)) {
          String waitChannel = after.getKey().substring(HostCounterKeys.BLOCKED_PREFIX.length());
          fractions.merge(waitChannel, delta / sampleCount, Double::sum);
        }
      }
    }
    return fractions;
  }
}
