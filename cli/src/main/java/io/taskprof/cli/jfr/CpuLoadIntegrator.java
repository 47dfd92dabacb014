package io.taskprof.cli.jfr;

import java.util.Map;
import java.util.TreeMap;

/** Integrates the {@code jdk.CPULoad} events, which are fractions of all cores, into CPU time. */
final class CpuLoadIntegrator {
  /** The JVM's CPU time in the part of a time range that load events cover. */
  static final class Measurement {
    double coveredNanos;
    double userNanos;
    double systemNanos;

    double getCpuNanos() {
      return userNanos + systemNanos;
    }
  }

  private static final class Interval {
    final long endNanos;
    final double userFraction;
    final double systemFraction;

    Interval(long endNanos, double userFraction, double systemFraction) {
      this.endNanos = endNanos;
      this.userFraction = userFraction;
      this.systemFraction = systemFraction;
    }
  }

  /** They do not overlap. */
  private final TreeMap<Long, Interval> intervalsByStart = new TreeMap<>();

  private long coreCount;

  void setCoreCount(long coreCount) {
    this.coreCount = coreCount;
  }

  /** Ignores an interval that overlaps an earlier one, or whose fractions are outside [0, 1]. */
  void addInterval(long startNanos, long endNanos, double userFraction, double systemFraction) {
    Map.Entry<Long, Interval> previous = intervalsByStart.lowerEntry(endNanos);
    if (startNanos < endNanos
        && (previous == null || previous.getValue().endNanos <= startNanos)
        && Math.min(userFraction, systemFraction) >= 0
        && Math.max(userFraction, systemFraction) <= 1) {
      intervalsByStart.put(startNanos, new Interval(endNanos, userFraction, systemFraction));
    }
  }

  /** Covers nothing if the recording does not state the number of cores. */
  Measurement integrateRange(long startNanos, long endNanos) {
    Measurement sum = new Measurement();
    if (coreCount <= 0) {
      return sum;
    }
    Long firstStart = intervalsByStart.floorKey(startNanos);
    intervalsByStart
        .subMap(firstStart == null ? startNanos : firstStart, endNanos)
        .forEach((start, interval) -> {
          double nanos =
              (double)
                  Math.max(0, Math.min(endNanos, interval.endNanos) - Math.max(startNanos, start));
          sum.coveredNanos += nanos;
          sum.userNanos += nanos * coreCount * interval.userFraction;
          sum.systemNanos += nanos * coreCount * interval.systemFraction;
        });
    return sum;
  }
}
