package io.taskprof.agent.hprof;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The allocation sites of a JVM, in bounded memory. */
final class AllocationSiteTable {
  /** An array of at least this size is counted individually. */
  static final long LARGE_ARRAY_BYTES = 1 << 20;

  private static final int MAX_SITES = 3_000;
  private static final int MAX_RECORDED_SITES = 400;

  /**
   * A class gets an {@code [unsampled]} row if it has at least this many unattributed live bytes.
   */
  private static final long MIN_UNSAMPLED_BYTES = 64 << 10;

  private final Map<CallStack, AllocationSiteStats> sites = new HashMap<>();

  /** The innermost frame of {@code stack} is the allocated class. */
  AllocationSiteStats getOrCreate(CallStack stack) {
    return sites.computeIfAbsent(stack, AllocationSiteStats::new);
  }

  @Nullable AllocationSiteStats find(CallStack stack) {
    return sites.get(stack);
  }

  Iterable<AllocationSiteStats> getSites() {
    return sites.values();
  }

  /**
   * Aggregates the lower-weight half of the sites by class, or into one site if that is not enough.
   */
  void compactIfFull() {
    for (int pass = 0; pass < 2 && sites.size() > MAX_SITES; pass++) {
      List<AllocationSiteStats> ranked = rankSites();
      for (AllocationSiteStats site : ranked.subList(MAX_SITES / 2, ranked.size())) {
        CallStack aggregateStack =
            pass == 0
                ? CallStack.of(CallStack.PRUNED, site.stack.frame)
                : CallStack.of(CallStack.PRUNED);
        if (!site.stack.equals(aggregateStack)) {
          sites.remove(site.stack);
          getOrCreate(aggregateStack).merge(site);
        }
      }
    }
  }

  /** Estimates the sites' live bytes from {@code liveBytes}, the heap used after a GC. */
  List<AllocationSite> estimate(long liveBytes) {
    LiveBytesAttributor.attribute((double) liveBytes, sites.values());
    return appendTopSites(new ArrayList<>());
  }

  /**
   * Estimates the sites' live bytes by class, from the result of {@link ClassHistogram#capture}.
   */
  List<AllocationSite> estimate(Map<String, long[]> classHistogram) {
    Map<String, List<AllocationSiteStats>> byClass = new HashMap<>();
    for (AllocationSiteStats site : sites.values()) {
      site.liveBytes = 0;
      byClass.computeIfAbsent(site.stack.frame, type -> new ArrayList<>()).add(site);
    }
    List<AllocationSite> unsampled = new ArrayList<>();
    for (Map.Entry<String, long[]> entry : classHistogram.entrySet()) {
      String type = FrameNames.normalizeClassName(entry.getKey());
      double bytes = (double) entry.getValue()[0];
      List<AllocationSiteStats> classSites = byClass.getOrDefault(type, Collections.emptyList());
      long unattributedBytes = Math.round(LiveBytesAttributor.attribute(bytes, classSites));
      if (unattributedBytes >= MIN_UNSAMPLED_BYTES) {
        long objects = entry.getValue()[1];
        for (AllocationSiteStats site : classSites) {
          objects -= site.estimateObjectCount(site.liveBytes);
        }
        objects = Math.max(1, objects);
        unsampled.add(
            new AllocationSite(
                CallStack.of(CallStack.UNSAMPLED, type),
                unattributedBytes,
                objects,
                unattributedBytes,
                objects));
      }
    }
    return appendTopSites(unsampled);
  }

  private List<AllocationSite> appendTopSites(List<AllocationSite> out) {
    List<AllocationSiteStats> ranked = rankSites();
    AllocationSiteStats remainder = new AllocationSiteStats(CallStack.of(CallStack.PRUNED));
    for (int i = 0; i < ranked.size(); i++) {
      if (ranked.get(i).allocatedBytes == 0) {
        continue;
      }
      if (i < MAX_RECORDED_SITES && !ranked.get(i).stack.equals(remainder.stack)) {
        out.add(ranked.get(i).toAllocationSite());
      } else {
        remainder.merge(ranked.get(i));
      }
    }
    if (remainder.allocatedBytes > 0) {
      out.add(remainder.toAllocationSite());
    }
    return out;
  }

  private List<AllocationSiteStats> rankSites() {
    List<AllocationSiteStats> ranked = new ArrayList<>(sites.values());
    ranked.sort(Comparator.comparingDouble(AllocationSiteStats::getRankingWeight).reversed());
    return ranked;
  }
}
