package io.taskprof.report.analysis.metrics;

import io.taskprof.report.job.Aggregations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Sums, rankings and robust statistics. */
public final class Statistics {
  /** The minimum distance of an outlier from the baseline's median, in standard deviations. */
  public static final double OUTLIER_SIGMAS = 4;

  /** Converts the median absolute deviation of a normal distribution to its standard deviation. */
  private static final double MAD_TO_SIGMA = 1.4826;

  private Statistics() {}

  public static <T> double computeSum(Collection<T> items, ToDoubleFunction<T> toValue) {
    return items.stream().mapToDouble(toValue).sum();
  }

  /** Returns NaN if {@code values} is empty. */
  public static double computeMedian(Collection<Double> values) {
    return computeMedian(values, Double::doubleValue);
  }

  /** Returns NaN if {@code items} is empty. */
  public static <T> double computeMedian(Collection<T> items, ToDoubleFunction<T> toValue) {
    double[] sorted = items.stream().mapToDouble(toValue).sorted().toArray();
    int size = sorted.length;
    return size == 0 ? Double.NaN : (sorted[(size - 1) / 2] + sorted[size / 2]) / 2;
  }

  /** Returns the lower weighted median, or NaN if {@code items} is empty. */
  public static <T> double computeWeightedMedian(
      Collection<T> items, ToDoubleFunction<T> toValue, ToDoubleFunction<T> toWeight) {
    List<T> sorted = new ArrayList<>(items);
    sorted.sort(Comparator.comparingDouble(toValue));
    double remainingWeight = computeSum(items, toWeight) / 2;
    for (T item : sorted) {
      remainingWeight -= toWeight.applyAsDouble(item);
      if (remainingWeight <= 0) {
        return toValue.applyAsDouble(item);
      }
    }
    return Double.NaN;
  }

  /** Estimates the standard deviation from the median absolute deviation. */
  public static double estimateStandardDeviation(Collection<Double> values) {
    double median = computeMedian(values);
    return MAD_TO_SIGMA * computeMedian(values, value -> Math.abs(value - median));
  }

  /**
   * Returns the lowest outlier of {@code items}, or infinity if there is none. The values below it
   * are the baseline.
   *
   * <p>An outlier exceeds the baseline's median by at least {@code minGap} and {@link
   * #OUTLIER_SIGMAS} standard deviations, and the baseline's maximum by half of that. Up to 75% of
   * the values may be outliers; {@code minGap} grows by half if the baseline is the minority or has
   * fewer than 3 values.
   */
  public static <T> double findOutlierThreshold(
      Collection<T> items, ToDoubleFunction<T> toValue, double minGap) {
    List<Double> sorted =
        items.stream().map(toValue::applyAsDouble).sorted().collect(Collectors.toList());
    int size = sorted.size();
    int minBaselineSize = size <= 3 ? 1 : Math.max(2, (size + 3) / 4);
    for (int index = minBaselineSize; index < size; index++) {
      double candidate = sorted.get(index);
      double step = candidate - sorted.get(index - 1);
      double gap = index < 3 || 2 * index < size ? 1.5 * minGap : minGap;
      if (step >= gap / 2) {
        List<Double> baseline = sorted.subList(0, index);
        gap = Math.max(gap, OUTLIER_SIGMAS * estimateStandardDeviation(baseline));
        if (step >= gap / 2 && candidate - computeMedian(baseline) >= gap) {
          return candidate;
        }
      }
    }
    return Double.POSITIVE_INFINITY;
  }

  /** Returns at most {@code limit} keys, in descending order of their values. */
  public static <K> List<K> rankKeys(Map<K, Double> values, int limit) {
    return Aggregations.selectLargest(values.keySet(), key -> values.getOrDefault(key, 0.0), limit);
  }
}
