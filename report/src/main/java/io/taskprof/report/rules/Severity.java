package io.taskprof.report.rules;

/** The severity of a finding, in ascending order. */
public enum Severity {
  INFO("info"),
  WARNING("warning"),
  CRITICAL("critical");

  /** The name in reports. */
  public final String key;

  Severity(String key) {
    this.key = key;
  }
}
