package io.taskprof.profile;

import java.util.List;
import java.util.Map;

/** Receives the records of one JVM, in order. */
public interface ProfileSink {
  /** Replaces the properties with the same keys. See {@link PropertyKeys}. */
  void putProperties(Map<String, String> properties);

  /**
   * Adds a sentence that tells users which data is missing or imprecise, and why. Duplicates are
   * ignored.
   */
  void addDiagnostic(String message);

  void addSnapshot(CounterSnapshot snapshot);

  void addHostSnapshot(HostSnapshot snapshot);

  /** Replaces the attempt with the same id. */
  void putAttempt(TaskAttempt attempt);

  /** Replaces the stage with the same id. */
  void putStage(StageInfo stage);

  void setThreads(List<ThreadUsage> threads);

  void addWeightedStacks(WeightedStacks stacks);

  /** Adds {@code histogram} to the histogram called {@code name}. */
  void addHistogram(String name, EncodedHistogram histogram);

  void setMethodTimings(List<MethodTiming> timings);

  void setAllocationSites(List<AllocationSite> sites);
}
