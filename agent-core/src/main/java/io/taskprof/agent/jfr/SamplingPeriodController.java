package io.taskprof.agent.jfr;

import io.taskprof.agent.sampling.SamplingRate;
import io.taskprof.agent.sampling.attribution.RoundRobinSampleWeigher;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The period of JFR's execution sampler, and its history. Confined to the recorder thread. */
final class SamplingPeriodController {
  private static final int MIN_PERIOD_MILLIS = 4;

  private final int scanNanosPerThread;
  private final TreeMap<Long, Long> periodNanosByStart = new TreeMap<>();
  private int periodMillis;
  private double scanMillis;

  /**
   * @param lacksMembar true on JDK 8 without {@code -XX:+UseMembar}, which changes a page's
   *     protection twice for each thread that it inspects
   */
  SamplingPeriodController(boolean lacksMembar) {
    scanNanosPerThread = lacksMembar ? 15_000 : 100;
  }

  int getMillis() {
    return periodMillis;
  }

  double getScanMillis() {
    return scanMillis;
  }

  /**
   * Ignores changes of at most 15%, so that the period does not oscillate.
   *
   * @param busyCoreCount the process's recent CPU time per unit of wall time
   */
  void update(SamplingRate rate, int threadCount, double busyCoreCount) {
    double roundLength = Math.max(1, busyCoreCount / RoundRobinSampleWeigher.SAMPLES_PER_PERIOD);
    scanMillis = threadCount * (double) scanNanosPerThread / 1e6;
    double millis = Math.max(rate.jfrPeriodMillis / roundLength, scanMillis / rate.maxScanFraction);
    int rounded = Math.max(MIN_PERIOD_MILLIS, (int) Math.round(millis));
    if (Math.abs(rounded - periodMillis) > 0.15 * periodMillis) {
      periodMillis = rounded;
      periodNanosByStart.put(System.nanoTime(), rounded * 1_000_000L);
    }
  }

  /** Returns the periods in effect since the last call, by their start time. */
  NavigableMap<Long, Long> drainHistory() {
    NavigableMap<Long, Long> history = new TreeMap<>(periodNanosByStart);
    periodNanosByStart.headMap(periodNanosByStart.lastKey()).clear();
    return history;
  }
}
