package io.taskprof.agent.sampling.attribution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates the rate at which each call site contributes to a count that is only observed as a
 * total per window, such as system time.
 *
 * <p>The model is an additive Poisson regression: a window's expected count is the sum over call
 * sites of rate × exposure, where exposure is the time at the site. It is fitted by
 * expectation-maximisation. The E step distributes each window's count in proportion to rate ×
 * exposure, and the M step sets each rate to count / exposure. Each rate has a gamma prior, and the
 * totals of one batch are the prior of the next.
 */
final class CallSiteRateEstimator {
  private static final int ITERATION_COUNT = 40;
  private static final int MAX_SITES = 5_000;

  /** The weight of a prior rate, as an equivalent exposure. */
  private static final double PRIOR_EXPOSURE_NANOS = 2e6;

  /**
   * One call site's rate, and its sufficient statistics for the earlier batches and the current
   * one.
   */
  static final class Rate {
    /** The estimated count per nanosecond of exposure. */
    double value;

    private double count;
    private double exposureNanos = PRIOR_EXPOSURE_NANOS;
    private double batchCount;
    private double batchExposureNanos;

    private Rate(double priorRate) {
      value = priorRate;
      count = priorRate * PRIOR_EXPOSURE_NANOS;
    }
  }

  private final Map<Long, Rate> ratesBySite = new HashMap<>();

  // The exposures of the batch, in the order of their windows.
  private final List<Rate> exposedRates = new ArrayList<>();
  private double[] exposureNanos = new double[256];

  // Window i has the count observedCounts[i], and the exposures [offsets[i], offsets[i + 1]).
  private double[] observedCounts = new double[64];
  private int[] offsets = new int[65];
  private int windowCount;

  Rate getRate(long siteKey, double priorRate) {
    return ratesBySite.computeIfAbsent(siteKey, unused -> new Rate(priorRate));
  }

  /** Adds {@code nanos} at the call site of {@code rate} to the current window. */
  void addExposure(Rate rate, double nanos) {
    if (exposedRates.size() == exposureNanos.length) {
      exposureNanos = Arrays.copyOf(exposureNanos, 2 * exposureNanos.length);
    }
    exposureNanos[exposedRates.size()] = nanos;
    exposedRates.add(rate);
    rate.batchExposureNanos += nanos;
  }

  void endWindow(double count) {
    if (count <= 0) {
      // There is no count to distribute, and batchExposureNanos already has the exposures.
      exposedRates.subList(offsets[windowCount], exposedRates.size()).clear();
      return;
    }
    if (windowCount == observedCounts.length) {
      observedCounts = Arrays.copyOf(observedCounts, 2 * windowCount);
      offsets = Arrays.copyOf(offsets, 2 * windowCount + 1);
    }
    observedCounts[windowCount++] = count;
    offsets[windowCount] = exposedRates.size();
  }

  /**
   * Updates the rates from the windows since the last call. Invalidates each returned {@link Rate}.
   */
  void fitRates() {
    Rate[] rates = exposedRates.toArray(new Rate[0]);
    List<Rate> batchRates = new ArrayList<>(ratesBySite.values());
    batchRates.removeIf(rate -> rate.batchExposureNanos <= 0);
    for (int remaining = windowCount == 0 ? 1 : ITERATION_COUNT; remaining > 0; remaining--) {
      for (int i = 0; i < windowCount; i++) {
        distributeCount(rates, offsets[i], offsets[i + 1], observedCounts[i]);
      }
      for (Rate rate : batchRates) {
        rate.value =
            (rate.count + rate.batchCount) / (rate.exposureNanos + rate.batchExposureNanos);
        if (remaining == 1) {
          rate.count += rate.batchCount;
          rate.exposureNanos += rate.batchExposureNanos;
          rate.batchExposureNanos = 0;
        }
        rate.batchCount = 0;
      }
    }
    exposedRates.clear();
    windowCount = 0;
    if (ratesBySite.size() > MAX_SITES) {
      ratesBySite.clear();
    }
  }

  /** The E step for one window, whose exposures are {@code [startIndex, endIndex)}. */
  private void distributeCount(Rate[] rates, int startIndex, int endIndex, double count) {
    double expectedCount = 0;
    for (int i = startIndex; i < endIndex; i++) {
      expectedCount += rates[i].value * exposureNanos[i];
    }
    for (int i = startIndex; i < endIndex && expectedCount > 0; i++) {
      rates[i].batchCount += count * rates[i].value * exposureNanos[i] / expectedCount;
    }
  }
}
