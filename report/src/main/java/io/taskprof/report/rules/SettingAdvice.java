package io.taskprof.report.rules;

import io.taskprof.profile.EngineSetting;

/** A value that a remedy proposes for a setting. Immutable. */
public final class SettingAdvice {
  final EngineSetting setting;
  private final String value;

  /** 1 or -1 if {@link #value} must be above or below the value in force; 0 if it must differ. */
  private final int direction;

  private SettingAdvice(EngineSetting setting, String value, int direction) {
    this.setting = setting;
    this.value = value;
    this.direction = direction;
  }

  public static SettingAdvice setTo(EngineSetting setting, String value) {
    return new SettingAdvice(setting, value, 0);
  }

  public static SettingAdvice raiseTo(EngineSetting setting, String value) {
    return new SettingAdvice(setting, value, 1);
  }

  public static SettingAdvice lowerTo(EngineSetting setting, String value) {
    return new SettingAdvice(setting, value, -1);
  }

  /** Returns whether the value in force is not yet as proposed. */
  boolean isChange(EngineConfig config) {
    return direction == 0
        ? !value.equalsIgnoreCase(config.getValue(setting))
        : direction * (EngineConfig.parseNumber(setting, value) - config.getNumber(setting)) > 0;
  }

  String formatAssignment() {
    return setting.key + "=" + value;
  }
}
