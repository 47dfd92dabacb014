package io.taskprof.agent.sampling;

import io.taskprof.agent.sampling.attribution.SampleYield;

/**
 * The division of the profiler's CPU budget between JFR's samples and thread dumps. A JFR sample
 * has no safepoint bias and costs half as much as a dump, so dumps get more only as JFR's yield
 * falls. JFR compensates for the dumps that the safepoint budget forbids.
 */
public final class SamplingRate {
  /** For the start of sampling, so that short tasks get enough samples. */
  public static final SamplingRate INITIAL = new SamplingRate(10, 0.03, 12, 0.02, false);

  /** The value of {@link #maxScanFraction} while there are enough dumps. */
  private static final double LOW_SCAN_FRACTION = 0.002;

  private static final int MIN_POLL_MILLIS = 28;
  private static final SamplingRate MOSTLY_DUMPS =
      new SamplingRate(150, LOW_SCAN_FRACTION, MIN_POLL_MILLIS, 0.007, false);

  private static final double TARGET_SAMPLES_PER_CPU_SECOND = 32;
  private static final int MIN_JFR_PERIOD_MILLIS = 20;
  private static final int MAX_JFR_PERIOD_MILLIS = 40;

  public final int jfrPeriodMillis;

  /**
   * In each period JFR inspects every thread, while it holds a lock that safepoints and new threads
   * need. That may take this fraction of the time.
   */
  public final double maxScanFraction;

  /** Whether JFR samples native methods too, which are otherwise left to dumps. */
  public final boolean samplesNativeMethods;

  final int minPollMillis;

  /** As a fraction of one core. */
  final double maxPollCpuFraction;

  private SamplingRate(
      int jfrPeriodMillis,
      double maxScanFraction,
      int minPollMillis,
      double maxPollCpuFraction,
      boolean samplesNativeMethods) {
    this.jfrPeriodMillis = jfrPeriodMillis;
    this.maxScanFraction = maxScanFraction;
    this.minPollMillis = minPollMillis;
    this.maxPollCpuFraction = maxPollCpuFraction;
    this.samplesNativeMethods = samplesNativeMethods;
  }

  SamplingRate withNativeMethodSamples() {
    return new SamplingRate(
        jfrPeriodMillis, maxScanFraction, minPollMillis, maxPollCpuFraction, true);
  }

  /**
   * The rate for the rest of the JVM's life.
   *
   * @param recent the yield of the last batch
   * @param scanMillis the time that JFR takes to inspect all threads once
   */
  public static SamplingRate ofSteadyState(SampleYield recent, double scanMillis) {
    double scanBudgetFraction =
        Math.min(1, MAX_JFR_PERIOD_MILLIS * LOW_SCAN_FRACTION / Math.max(1e-6, scanMillis));
    double jfrYield = Math.min(1, recent.jfrSamplesPerPeriod) * scanBudgetFraction;
    boolean hasEnoughDumps = recent.dumpsPerCpuSecond >= TARGET_SAMPLES_PER_CPU_SECOND / 3;
    if (recent.jfrSamplesPerPeriod < 0.1 || (jfrYield < 0.3 && hasEnoughDumps)) {
      return MOSTLY_DUMPS;
    }
    double missingRate = Math.max(1, TARGET_SAMPLES_PER_CPU_SECOND - recent.dumpsPerCpuSecond);
    int periodMillis = (int) (1000 * recent.jfrSamplesPerPeriod / missingRate);
    return new SamplingRate(
        Math.max(MIN_JFR_PERIOD_MILLIS, Math.min(MAX_JFR_PERIOD_MILLIS, periodMillis)),
        0.01,
        MIN_POLL_MILLIS,
        0.006 - 0.0035 * jfrYield,
        false);
  }

  public boolean isInitial() {
    return minPollMillis < MIN_POLL_MILLIS;
  }
}
