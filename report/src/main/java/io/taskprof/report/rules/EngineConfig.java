package io.taskprof.report.rules;

import io.taskprof.profile.ClusterManager;
import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.job.Deployment;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import java.util.Locale;

/** A job's engine version, cluster manager and settings in force. Immutable. */
public final class EngineConfig {
  private static final String SIZE_SUFFIXES = "kmgt";

  private final Job job;
  final Deployment deployment;

  /** See {@link EngineSetting}; 0 if it was not recorded. */
  private final int version;

  public EngineConfig(RuleContext context) {
    job = context.job;
    deployment = Deployment.of(job);
    version = deployment.getVersionCode();
  }

  /** Returns whether this version has {@code setting}. An unknown version counts as the oldest. */
  public boolean hasSetting(EngineSetting setting) {
    return setting.engine == deployment.engine && version >= setting.minVersion;
  }

  public boolean isOnYarn() {
    return deployment.clusterManager == ClusterManager.YARN;
  }

  public boolean isOnKubernetes() {
    return deployment.clusterManager == ClusterManager.KUBERNETES;
  }

  /**
   * Returns the recorded value, or else this version's default. A task JVM's value has precedence,
   * because a Spark session can override the driver's.
   */
  public String getValue(EngineSetting setting) {
    String value = setting.getDefaultValue(version);
    for (JvmProfile jvm : job.jvms) {
      String recorded = jvm.getProperty(PropertyKeys.SETTING_PREFIX + setting.key);
      if (!recorded.isEmpty()) {
        value = recorded;
        if (!jvm.isMaster()) {
          break;
        }
      }
    }
    return value;
  }

  /** Returns {@link #parseNumber} of {@link #getValue}. */
  public double getNumber(EngineSetting setting) {
    return parseNumber(setting, getValue(setting));
  }

  /**
   * Returns a size in bytes, and any other number without its unit; NaN if {@code value} is no
   * number. A value without a unit has the unit of the setting's default.
   */
  static double parseNumber(EngineSetting setting, String value) {
    int unitIndex = findUnitIndex(value);
    String unit = value.substring(unitIndex).toLowerCase(Locale.ROOT);
    if (unit.isEmpty()) {
      String defaultValue = setting.getDefaultValue(0);
      unit = defaultValue.substring(findUnitIndex(defaultValue));
    }
    boolean isSize = unit.length() == 1 || unit.endsWith("b");
    int exponent = isSize ? SIZE_SUFFIXES.indexOf(unit.charAt(0)) + 1 : 0;
    return Math.scalb(Phrases.parseDouble(value.substring(0, unitIndex)), 10 * exponent);
  }

  private static int findUnitIndex(String value) {
    int index = value.length();
    while (index > 0 && Character.isLetter(value.charAt(index - 1))) {
      index--;
    }
    return index;
  }
}
