package io.taskprof.agent.hprof;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;

/** The mutable allocation statistics of one class at one call site. */
final class AllocationSiteStats {
  /** The innermost frame is the class. */
  final CallStack stack;

  double sampledBytes;
  private double sampledObjects;
  int sampleCount;
  long maxObjectBytes;

  /** From instrumentation if available, otherwise from samples. */
  double allocatedBytes;

  private double allocatedObjects;
  private boolean exact;

  /** The number of this site's objects that JFR tracks and that have survived a GC. */
  int survivorCount;

  /** The total size of the large arrays among the survivors, which are known to be live. */
  long survivingArrayBytes;

  /** The size of the largest array of at least 1 MB that no GC has freed yet. */
  long uncollectedArrayBytes;

  /** The size of a large array that is reported as live, although it may be unreachable. */
  long assumedLiveBytes;

  double liveBytes;

  AllocationSiteStats(CallStack stack) {
    this.stack = stack;
  }

  /** Adds a sample of one object of {@code objectBytes}, with a weight of {@code bytes}. */
  void addSample(long objectBytes, double bytes) {
    sampledBytes += bytes;
    sampledObjects += bytes / objectBytes;
    maxObjectBytes = Math.max(maxObjectBytes, objectBytes);
    sampleCount++;
    useSampledTotals();
  }

  void useSampledTotals() {
    setAllocated(sampledBytes, sampledObjects, false);
  }

  void setAllocated(double bytes, double objects, boolean isExact) {
    allocatedBytes = bytes;
    allocatedObjects = objects;
    exact = isExact;
  }

  /** Returns the standard error of {@link #allocatedBytes}. Large arrays are recorded exactly. */
  double getStandardErrorBytes() {
    double sampled = Math.max(0, allocatedBytes - (double) survivingArrayBytes);
    return exact ? 0 : sampled / Math.sqrt(Math.max(1, sampleCount));
  }

  AllocationSite toAllocationSite() {
    double live = Math.max(liveBytes, (double) assumedLiveBytes);
    double allocated = Math.max(allocatedBytes, live);
    return new AllocationSite(
        stack,
        Math.round(allocated),
        estimateObjectCount(allocated),
        Math.round(live),
        estimateObjectCount(live));
  }

  /** Returns the number of this site's objects that occupy {@code bytes}. */
  long estimateObjectCount(double bytes) {
    double objectsPerByte = allocatedBytes > 0 ? allocatedObjects / allocatedBytes : 0;
    return bytes < 1 ? 0 : Math.max(1, Math.round(bytes * objectsPerByte));
  }

  void merge(AllocationSiteStats other) {
    sampledBytes += other.sampledBytes;
    sampledObjects += other.sampledObjects;
    allocatedBytes += other.allocatedBytes;
    allocatedObjects += other.allocatedObjects;
    sampleCount += other.sampleCount;
    liveBytes += other.liveBytes;
  }

  /** Weights live bytes higher, because they are fewer and indicate leaks. */
  double getRankingWeight() {
    return allocatedBytes + 100 * Math.max(liveBytes, (double) assumedLiveBytes);
  }
}
