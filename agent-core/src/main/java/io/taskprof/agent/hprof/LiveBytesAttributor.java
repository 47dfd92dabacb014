package io.taskprof.agent.hprof;

import java.util.Collection;

/**
 * Distributes measured live bytes over the sites that may have allocated them. JFR tracks only 256
 * objects, which shows which sites have survivors, but not how many bytes survive.
 */
final class LiveBytesAttributor {
  /** Exceeds the size of the JVM's and the profiler's objects of any one class. */
  private static final long MIN_UNSAMPLED_LINE_BYTES = 8 << 20;

  private LiveBytesAttributor() {}

  /** Sets each site's {@code liveBytes}, and returns the bytes that could not be attributed. */
  static double attribute(double liveBytes, Collection<AllocationSiteStats> sites) {
    double remainingBytes = liveBytes;
    for (AllocationSiteStats site : sites) {
      site.liveBytes = (double) site.survivingArrayBytes;
      remainingBytes -= site.liveBytes;
    }
    // A site's live bytes are at most its allocated bytes, which have a sampling error.
    remainingBytes = distributeLiveBytes(distributeLiveBytes(remainingBytes, sites, 0), sites, 2);
    // An instrumented line that was not sampled cannot have tracked survivors.
    for (AllocationSiteStats site : sites) {
      if (site.sampledBytes < site.allocatedBytes / 10
          && site.survivorCount == 0
          && site.allocatedBytes >= MIN_UNSAMPLED_LINE_BYTES
          && remainingBytes >= site.allocatedBytes / 2) {
        site.liveBytes = Math.min(remainingBytes, site.allocatedBytes);
        remainingBytes -= site.liveBytes;
      }
    }
    return remainingBytes;
  }

  /**
   * Distributes {@code bytes} over {@code sites} by survivor count. A site is capped at its
   * allocated bytes plus {@code standardErrors} standard errors. Returns the bytes not distributed.
   */
  private static double distributeLiveBytes(
      double bytes, Collection<AllocationSiteStats> sites, int standardErrors) {
    double remainingBytes = bytes;
    while (remainingBytes >= 1) {
      long survivorCount = 0;
      for (AllocationSiteStats site : sites) {
        survivorCount += getCapacityBytes(site, standardErrors) >= 1 ? site.survivorCount : 0;
      }
      if (survivorCount == 0) {
        break;
      }
      double bytesPerSurvivor = remainingBytes / (double) survivorCount;
      for (AllocationSiteStats site : sites) {
        double capacityBytes = getCapacityBytes(site, standardErrors);
        double assignedBytes =
            capacityBytes >= 1 ? Math.min(capacityBytes, bytesPerSurvivor * site.survivorCount) : 0;
        site.liveBytes += assignedBytes;
        remainingBytes -= assignedBytes;
      }
    }
    return Math.max(0, remainingBytes);
  }

  private static double getCapacityBytes(AllocationSiteStats site, int standardErrors) {
    return site.allocatedBytes + standardErrors * site.getStandardErrorBytes() - site.liveBytes;
  }
}
