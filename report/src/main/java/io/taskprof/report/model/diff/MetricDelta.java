package io.taskprof.report.model.diff;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.report.format.UnitFormat;

/** The value of one metric in both runs. A value that was not measured is NaN. */
public final class MetricDelta {
  /** The unit of {@link #before} and {@link #after}. */
  public enum Unit {
    NANOS,
    BYTES,
    COUNT
  }

  /** The member name in JSON, without the unit suffix. */
  public final String key;

  public final String label;
  public final Unit unit;
  public final double before;
  public final double after;

  MetricDelta(String key, String label, Unit unit, double before, double after) {
    this.key = key;
    this.label = label;
    this.unit = unit;
    this.before = before;
    this.after = after;
  }

  static double getOrNaN(Counters counters, Counter counter) {
    return counters.has(counter) ? (double) counters.get(counter) : Double.NaN;
  }

  static double getCpuOrNaN(Counters counters) {
    return getOrNaN(counters, Counter.USER_NANOS) + counters.getSystemNanos();
  }

  MetricDelta multiply(double factor) {
    return new MetricDelta(key, label, unit, before * factor, after * factor);
  }

  public double getDifference() {
    return after - before;
  }

  /** Returns {@code (after - before) / before}, which is not finite if {@code before} is 0. */
  public double getRelativeChange() {
    return getDifference() / before;
  }

  /** Returns the sort key of the difference: its magnitude rounded down, or 0 for NaN. */
  double getMagnitude() {
    return (double) (long) Math.abs(getDifference());
  }

  /** Returns, for example, {@code -25.0%}; or an empty string if the change is not finite. */
  public String formatRelativeChange() {
    double change = getRelativeChange();
    return Double.isFinite(change) ? getSign() + UnitFormat.formatPercent(Math.abs(change), 1) : "";
  }

  public String formatDifference() {
    return getSign() + formatValue(Math.abs(getDifference()));
  }

  public String formatBefore() {
    return formatValue(before);
  }

  public String formatAfter() {
    return formatValue(after);
  }

  private String formatValue(double value) {
    if (Double.isNaN(value)) {
      return "";
    } else if (unit == Unit.NANOS) {
      // The cost per byte of input can be a fraction of a nanosecond.
      return value > 0 && value < 100
          ? UnitFormat.formatSignificant(value) + " ns"
          : UnitFormat.formatNanos(value);
    }
    return unit == Unit.BYTES ? UnitFormat.formatBytes(value) : UnitFormat.formatCount(value);
  }

  private String getSign() {
    return getDifference() > 0 ? "+" : getDifference() < 0 ? "-" : "";
  }
}
