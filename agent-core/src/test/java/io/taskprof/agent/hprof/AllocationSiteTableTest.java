package io.taskprof.agent.hprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.CallStack;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AllocationSiteTableTest {
  private static final int MB = 1 << 20;

  private final AllocationSiteTable table = new AllocationSiteTable();

  @Test
  void distributesLiveBytesOfClassBySurvivorCount() {
    addSite("garbage", 900, 0);
    addSite("small", 10, 50);
    addSite("big", 30, 50);
    addSite("buffer", 100, 1).survivingArrayBytes = 100 * MB;

    List<AllocationSite> sites =
        table.estimate(
            ClassHistogram.parse(
                """
                 num     #instances         #bytes  class name (module)
                -------------------------------------------------------
                   1:         40961      146800640  [B (java.base@17)
                   2:        131072        3145728  a.Early
                Total        172033      149946368
                """));

    assertThat(sites)
        .map(site -> site.stack + " " + site.liveBytes / MB + " of " + site.allocatedBytes / MB)
        .containsExactlyInAnyOrder(
            "garbage;byte[] 0 of 900",
            "small;byte[] 10 of 10",
            "big;byte[] 30 of 30",
            "buffer;byte[] 100 of 100",
            "[unsampled];a.Early 3 of 3");
  }

  @Test
  void countsOverrideSamplesUnlessJitEliminatedAllocations() {
    addSite("oversampled", 900, 0);
    addSite("removed", 1, 0);
    AllocationCalibrator.calibrate(
        table,
        Map.of(
            CallStack.of("oversampled", "byte[]"), new long[] {600, 600L * MB},
            CallStack.of("missed", "byte[]"), new long[] {300, 300L * MB},
            CallStack.of("removed", "byte[]"), new long[] {1 << 30, 50_000L * MB}),
        new HashMap<>(),
        0);

    assertThat(table.estimate(0))
        .map(site -> site.stack.getCaller() + " " + site.allocatedBytes / MB)
        .containsExactly("oversampled 600", "missed 300", "removed 1");
  }

  @Test
  void countsOverrideSamplesWhenTotalAllocationConfirmsThem() {
    addSite("churn", 20, 0);
    addSite("removed", 1, 0);
    AllocationCalibrator.calibrate(
        table,
        Map.of(
            CallStack.of("churn", "byte[]"), new long[] {600, 600L * MB},
            CallStack.of("removed", "byte[]"), new long[] {1 << 30, 50_000L * MB}),
        new HashMap<>(),
        610L * MB);

    assertThat(table.estimate(0))
        .map(site -> site.stack.getCaller() + " " + site.allocatedBytes / MB)
        .containsExactly("churn 600", "removed 1");
  }

  @Test
  void compactionBoundsSiteCountAndKeepsTotal() {
    for (int i = 0; i < 50_000; i++) {
      table.getOrCreate(CallStack.of("a.Generated" + i + ".run", "a.Row" + i)).addSample(16, 1_000);
      table.compactIfFull();
    }
    assertThat(table.getSites()).hasSizeLessThanOrEqualTo(3_000);
    assertThat(table.estimate(0).stream().mapToLong(site -> site.allocatedBytes).sum())
        .isEqualTo(50_000_000);
  }

  /** HotSpot allocates outside the TLAB if more than 1/64 of it is free. */
  @Test
  void weightsAllocationsOutsideTlabWithoutBias() {
    long tlabBytes = 512 << 10;
    int[] sizes = {32, 32 << 10};
    long[] expected = new long[2];
    long[] estimate = new long[2];
    TlabSampleWeigher tlab = new TlabSampleWeigher();
    Random random = new Random(1);
    long free = 0;
    for (int i = 0; i < 30_000_000; i++) {
      int kind = random.nextInt(1_000) == 0 ? 1 : 0;
      int size = sizes[kind];
      expected[kind] += size;
      if (size <= free) {
        free -= size;
      } else if (free > tlabBytes / 64) {
        estimate[kind] += tlab.weighOutsideTlab(size);
      } else {
        estimate[kind] += tlab.weighInNewTlab(size, tlabBytes);
        free = tlabBytes - size;
      }
    }
    assertThat(estimate[0]).isCloseTo(expected[0], withinPercentage(5));
    assertThat(estimate[1]).isCloseTo(expected[1], withinPercentage(5));
  }

  private AllocationSiteStats addSite(String method, int megabytes, int survivors) {
    AllocationSiteStats site = table.getOrCreate(CallStack.of(method, "byte[]"));
    site.addSample(1_024, (double) megabytes * MB);
    site.survivorCount = survivors;
    return site;
  }
}
