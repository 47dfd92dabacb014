package io.taskprof.report.job;

import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.Counters;
import io.taskprof.profile.PropertyKeys;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The JVMs of a job that ran on one host. */
public final class Host {
  public final String name;
  public final List<JvmProfile> jvms;
  public final List<JobAttempt> attempts;
  public final AttemptTotals attemptTotals;

  /** The sum of {@link JvmProfile#processCounters} over {@link #jvms}. */
  public final Counters processCounters;

  private Host(List<JvmProfile> jvms) {
    this.jvms = unmodifiableList(jvms);
    name = jvms.get(0).host;
    attempts = JvmProfile.concatAttempts(jvms);
    attemptTotals = AttemptTotals.of(attempts);
    processCounters = JvmProfile.sumCounters(jvms, jvm -> jvm.processCounters);
  }

  /** Returns the hosts of {@code jvms}, sorted by name. */
  static List<Host> groupByHost(List<JvmProfile> jvms) {
    Map<String, List<JvmProfile>> byName =
        jvms.stream().collect(groupingBy(jvm -> jvm.host, TreeMap::new, toList()));
    return unmodifiableList(byName.values().stream().map(Host::new).collect(toList()));
  }

  /**
   * Returns the host's settings, keyed without {@link PropertyKeys#HOST_PREFIX}. If JVMs recorded
   * different values, the JVM that started last takes precedence.
   */
  public Map<String, String> getSettings() {
    Map<String, String> settings = new TreeMap<>();
    for (JvmProfile jvm : jvms) {
      jvm.properties.forEach((key, value) -> {
        if (key.startsWith(PropertyKeys.HOST_PREFIX)) {
          settings.put(key.substring(PropertyKeys.HOST_PREFIX.length()), value);
        }
      });
    }
    return settings;
  }
}
