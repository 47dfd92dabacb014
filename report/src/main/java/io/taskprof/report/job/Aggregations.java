package io.taskprof.report.job;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Phase;
import io.taskprof.profile.ThreadNames;
import io.taskprof.profile.ThreadUsage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** Merges and rankings that several parts of a report use. */
public final class Aggregations {

  private Aggregations() {}

  /**
   * Sums the threads of {@code jvms} by kind and name, in descending order of CPU time. Names that
   * differ only in serial numbers merge, with {@code #} for each number.
   */
  public static List<ThreadUsage> mergeThreads(Collection<JvmProfile> jvms) {

    Map<String, ThreadUsage> merged = new LinkedHashMap<>();
    for (JvmProfile jvm : jvms) {
      for (ThreadUsage thread : jvm.threads) {
        String name = ThreadNames.restoreJvmThreadName(thread.name);
        String pattern = ThreadNames.replaceSerialNumbers(name);
        merged.merge(
            thread.kind.key + " " + pattern,
            new ThreadUsage(name, thread.kind, thread.count, thread.counters),
            (a, b) ->
                new ThreadUsage(
                    a.name.equals(name) ? name : pattern,
                    a.kind,
                    a.count + b.count,
                    a.counters.plus(b.counters)));
      }
    }
    return selectLargest(merged.values(), thread -> thread.counters.getCpuNanos(), merged.size());
  }

  /** Sums the phases of {@code attempts} by name, in order of first occurrence. */
  public static Collection<Phase> mergePhases(Collection<JobAttempt> attempts) {
    Map<String, Phase> merged = new LinkedHashMap<>();
    for (JobAttempt jobAttempt : attempts) {
      jobAttempt.attempt.phases.forEach(phase -> merged.merge(phase.name, phase, Phase::plus));
    }
    return merged.values();
  }

  /** Implements {@link Job#mergeMethodTimings}. */
  static List<MethodTiming> mergeMethodTimings(List<JvmProfile> jvms) {
    return jvms.stream()
        .flatMap(jvm -> jvm.profile.methodTimings.stream())
        .collect(groupingBy(timing -> timing.method, TreeMap::new, toList()))
        .values()
        .stream()
        .map(timings -> timings.size() == 1 ? timings.get(0) : sumTimings(timings))
        .sorted(Comparator.comparingLong(timing -> -timing.selfNanos))
        .collect(toList());
  }

  private static MethodTiming sumTimings(List<MethodTiming> timings) {
    Histogram durations = EncodedHistogram.newHistogram();
    timings.forEach(timing -> durations.add(timing.durations.toHistogram()));
    return new MethodTiming(
        timings.get(0).method,
        timings.stream().mapToLong(timing -> timing.calls).sum(),
        timings.stream().mapToLong(timing -> timing.selfNanos).sum(),
        timings.stream().mapToLong(timing -> timing.totalNanos).sum(),
        EncodedHistogram.of(durations));
  }

  /** Implements {@link Job#mergeAllocationSites}. */
  static List<AllocationSite> mergeAllocationSites(List<JvmProfile> jvms) {
    Map<CallStack, AllocationSite> byStack = new LinkedHashMap<>();
    for (JvmProfile jvm : jvms) {
      for (AllocationSite site : jvm.profile.allocationSites) {
        byStack.merge(site.stack, site, Aggregations::sumSites);
      }
    }
    List<AllocationSite> merged = new ArrayList<>(byStack.values());
    merged.sort(
        Comparator.<AllocationSite>comparingLong(site -> -site.liveBytes)
            .thenComparingLong(site -> -site.allocatedBytes));
    return merged;
  }

  private static AllocationSite sumSites(AllocationSite a, AllocationSite b) {
    return new AllocationSite(
        a.stack,
        a.allocatedBytes + b.allocatedBytes,
        a.allocatedObjects + b.allocatedObjects,
        a.liveBytes + b.liveBytes,
        a.liveObjects + b.liveObjects);
  }

  /**
   * Returns the attempts' wall times under the key {@code attempt}, followed by {@link
   * Job#mergeHistograms}. Omits empty histograms.
   */
  public static Map<String, Histogram> collectHistograms(Job job) {
    Map<String, Histogram> histograms = new LinkedHashMap<>();
    histograms.put("attempt", job.attemptTotals.createWallTimeHistogram());
    histograms.putAll(job.mergeHistograms());
    histograms.values().removeIf(histogram -> histogram.getTotalCount() == 0);
    return histograms;
  }

  /** Returns the midpoint of the percentile's bucket, as its upper bound would bias every value. */
  public static long getPercentile(Histogram histogram, double percent) {
    return histogram.medianEquivalentValue(histogram.getValueAtPercentile(percent));
  }

  /**
   * Returns a new list of at most {@code maxCount} items in descending order of {@code toSize}.
   * Items of equal size keep their order, and NaN sorts last.
   */
  public static <T> List<T> selectLargest(
      Collection<T> items, ToDoubleFunction<T> toSize, int maxCount) {
    return items.stream()
        .sorted(Comparator.comparingDouble(item -> -toSize.applyAsDouble(item)))
        .limit(maxCount)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Returns a view of the first {@code maxCount} items, or of all if there are fewer. */
  public static <T> List<T> limit(List<T> items, int maxCount) {
    return items.subList(0, Math.min(maxCount, items.size()));
  }
}
