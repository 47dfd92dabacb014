package io.taskprof.agent.hprof;

import io.taskprof.profile.CallStack;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Scales the sampled sites to the instrumented allocation counts of the application's source lines.
 * The samples then determine only the callers of a line and the size of an instance.
 */
final class AllocationCalibrator {
  /** The total allocation is known only up to the last snapshot and each thread's last TLAB. */
  private static final double TOLERANCE = 1.1;

  private static final long UNOBSERVED_BYTES = 32 << 20;

  /** The allocations of one class at one source line. */
  private static final class AllocationLine {
    final List<AllocationSiteStats> sites = new ArrayList<>();
    double sampledBytes;
    double objects;
    double bytes;
  }

  private AllocationCalibrator() {}

  /**
   * @param counts the object count, and for arrays the byte count, by line and class
   * @param instanceBytes the instance size by class; this method adds the sizes that the samples
   *     show
   * @param minAllocatedBytes a lower bound of the total allocation, independent of the samples
   */
  static void calibrate(
      AllocationSiteTable table,
      Map<CallStack, long[]> counts,
      Map<String, Long> instanceBytes,
      long minAllocatedBytes) {
    Map<CallStack, AllocationLine> lines = new HashMap<>();
    for (CallStack lineStack : counts.keySet()) {
      lines.put(lineStack, new AllocationLine());
    }
    double sampledBytes = 0;
    for (AllocationSiteStats site : table.getSites()) {
      site.useSampledTotals();
      sampledBytes += site.sampledBytes;
      AllocationLine line = lines.get(site.stack.truncateToInnermost(2));
      if (site.sampleCount > 0) {
        instanceBytes.put(site.stack.frame, site.maxObjectBytes);
        if (line != null) {
          line.sites.add(site);
          line.sampledBytes += site.sampledBytes;
        }
      }
    }
    double countedBytes = 0;
    for (Map.Entry<CallStack, AllocationLine> entry : lines.entrySet()) {
      long[] count = counts.getOrDefault(entry.getKey(), new long[2]);
      AllocationLine line = entry.getValue();
      line.objects = (double) count[0];
      line.bytes =
          count[1] > 0
              ? (double) count[1]
              : line.objects * instanceBytes.getOrDefault(entry.getKey().frame, 0L);
      countedBytes += line.bytes;
      if (line.sites.isEmpty() && line.bytes > 0) {
        line.sites.add(table.getOrCreate(entry.getKey()));
      }
    }
    List<AllocationLine> ranked = new ArrayList<>(lines.values());
    // The lines whose count exceeds their samples the most come first.
    ranked.sort(Comparator.comparingDouble(line -> line.sampledBytes - line.bytes));
    for (AllocationLine line : ranked) {
      if (countedBytes
          > TOLERANCE * Math.max(sampledBytes, (double) minAllocatedBytes) + UNOBSERVED_BYTES) {
        // The counts exceed the total allocation, so the JIT has eliminated these allocations.
        countedBytes -= line.bytes - line.sampledBytes;
        continue;
      }
      for (AllocationSiteStats site : line.sites) {
        double fraction = line.sampledBytes > 0 ? site.sampledBytes / line.sampledBytes : 1;
        site.setAllocated(fraction * line.bytes, fraction * line.objects, line.sites.size() == 1);
      }
    }
  }
}
