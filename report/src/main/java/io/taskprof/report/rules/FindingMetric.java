package io.taskprof.report.rules;

import static io.taskprof.report.format.UnitFormat.formatBytes;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatNumber;
import static io.taskprof.report.format.UnitFormat.formatPercent;
import static io.taskprof.report.format.UnitFormat.formatRate;
import static io.taskprof.report.format.UnitFormat.formatRatio;

/** A measured value that supports a finding, with an optional baseline. */
public final class FindingMetric {
  /** The unit of a value. */
  public enum Unit {
    COUNT("count"),
    PER_SECOND("perSecond"),
    NANOS("nanos"),
    BYTES("bytes"),
    /** In [0, 1]. */
    FRACTION("share"),
    /** A multiple of a reference value. */
    RATIO("ratio");

    /** The name in JSON. */
    public final String key;

    Unit(String key) {
      this.key = key;
    }
  }

  /** Such as "system fraction of CPU time". */
  public final String label;

  public final double value;
  public final Unit unit;

  /** The same metric for {@link Finding#baseline}; NaN if there is none. */
  public final double baseline;

  public FindingMetric(String label, double value, Unit unit, double baseline) {
    this.label = label;
    this.value = value;
    this.unit = unit;
    this.baseline = baseline;
  }

  public boolean hasBaseline() {
    return !Double.isNaN(baseline);
  }

  /** Returns the value with its unit, such as {@code 33.0%}. */
  public String formatValue() {
    return format(value);
  }

  /** Returns an empty string if there is no baseline. */
  public String formatBaseline() {
    return hasBaseline() ? format(baseline) : "";
  }

  private String format(double amount) {
    switch (unit) {
      case PER_SECOND:
        return formatRate(amount);
      case NANOS:
        return formatNanos(amount);
      case BYTES:
        return formatBytes(amount);
      case FRACTION:
        return formatPercent(amount, 1);
      case RATIO:
        return formatRatio(amount);
      default:
        return formatNumber(amount);
    }
  }
}
