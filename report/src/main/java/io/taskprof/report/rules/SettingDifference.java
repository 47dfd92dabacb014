package io.taskprof.report.rules;

/**
 * A host setting that has one value on all of a finding's hosts, and another on most other hosts.
 */
public final class SettingDifference {
  /** Such as {@code clocksource}. */
  public final String setting;

  public final String value;

  /** The other hosts' values, separated by commas. */
  public final String baseline;

  /** Whether a finding on the same hosts relates this setting to a measured effect. */
  public final boolean isSuspect;

  public SettingDifference(String setting, String value, String baseline, boolean isSuspect) {
    this.setting = setting;
    this.value = value;
    this.baseline = baseline;
    this.isSuspect = isSuspect;
  }
}
