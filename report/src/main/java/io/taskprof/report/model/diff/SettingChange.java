package io.taskprof.report.model.diff;

import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.TerminalText;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A JVM, engine or host setting that both runs recorded, with different values. */
public final class SettingChange {
  private static final int MAX_VALUES = 4;

  /** The prefixes of the property keys that are settings. */
  private static final String[] KEY_PREFIXES = {
    PropertyKeys.SETTING_PREFIX,
    PropertyKeys.HOST_PREFIX,
    PropertyKeys.RESERVED_CORES,
    PropertyKeys.RESERVED_MEMORY_MB,
    PropertyKeys.JAVA_VERSION,
    PropertyKeys.MAX_HEAP_BYTES,
    PropertyKeys.JVM_CORES,
    PropertyKeys.COLLECTORS,
    PropertyKeys.SAMPLER
  };

  /** The property key. */
  public final String name;

  // The distinct values among each run's JVMs, formatted as a list. Masters are excluded.
  public final String before;
  public final String after;

  private SettingChange(String name, Set<String> before, Set<String> after) {
    this.name = name;
    this.before = TerminalText.formatList(before, MAX_VALUES);
    this.after = TerminalText.formatList(after, MAX_VALUES);
  }

  static List<SettingChange> findChanges(Job before, Job after) {
    Map<String, Set<String>> settingsAfter = collectSettings(after);
    List<SettingChange> changes = new ArrayList<>();
    collectSettings(before)
        .forEach((name, valuesBefore) -> {
          Set<String> valuesAfter = settingsAfter.getOrDefault(name, valuesBefore);
          if (!valuesAfter.equals(valuesBefore)) {
            changes.add(new SettingChange(name, valuesBefore, valuesAfter));
          }
        });
    return changes;
  }

  private static Map<String, Set<String>> collectSettings(Job job) {
    Map<String, Set<String>> valuesByKey = new TreeMap<>();
    for (JvmProfile jvm : job.jvms) {
      jvm.properties.forEach((key, value) -> {
        if (!jvm.isMaster() && Stream.of(KEY_PREFIXES).anyMatch(key::startsWith)) {
          valuesByKey.computeIfAbsent(key, unused -> new TreeSet<>()).add(value);
        }
      });
    }
    return valuesByKey;
  }
}
