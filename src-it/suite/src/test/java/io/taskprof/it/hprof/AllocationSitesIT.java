package io.taskprof.it.hprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.taskprof.jobs.hprof.AllocationWorkload;
import io.taskprof.profile.AllocationSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationSitesIT {
  static final String HADOOP_DEFAULT = "cpu=samples,heap=sites,force=n,thread=y,verbose=n,file=";

  private static final String WORKLOAD = ProfiledRun.JOB_PACKAGE + "AllocationWorkload";
  private static final long ROUND_COUNT = AllocationWorkload.ROUND_COUNT;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void sitesAreWithinTenPercent(int jdk) throws IOException {
    ProfiledRun run =
        ProfiledRun.execute(jdk, directory, HADOOP_DEFAULT + "profile.out", "-Xmx600m", WORKLOAD);

    assertThat(run.result().stderr()).isEmpty();
    assertSite(run, "allocateSortBuffer", AllocationWorkload.SORT_BUFFER_BYTES, 1, 1);
    assertSite(run, "allocateAndRelease", 30 << 20, 1, 0);
    assertSite(
        run,
        "allocateGarbage",
        ROUND_COUNT * AllocationWorkload.GARBAGE_BYTES,
        ROUND_COUNT * 10,
        0);
    assertSite(run, "allocateBlock", ROUND_COUNT * AllocationWorkload.BLOCK_BYTES, ROUND_COUNT, 1);
    assertSite(
        run,
        "allocateRow",
        ROUND_COUNT * AllocationWorkload.ROW_BYTES,
        ROUND_COUNT,
        1.0 / AllocationWorkload.ROWS_PER_RETAINED_ROW);
    assertSite(
        run, "allocateNodes", ROUND_COUNT * AllocationWorkload.NODE_BYTES, ROUND_COUNT * 32, 1);
    assertThat(ProfiledRun.readTable(run.getProfileOut(), "SITES").get(0))
        .containsSequence("104857616", "1", "104857616", "1")
        .endsWith("byte[]");
  }

  /** On JDK 8, C1-compiled code refills its TLAB without emitting a JFR event. */
  @ParameterizedTest
  @CsvSource({"8, -XX:TieredStopAtLevel=1", "25, -XX:-FlightRecorder"})
  void countsAllocationsWithoutJfrEvents(int jdk, String flag) throws IOException {
    ProfiledRun run = ProfiledRun.execute(jdk, directory, "heap=sites", flag, "-Xmx600m", WORKLOAD);

    assertSum(
        run,
        "allocateGarbage",
        "bytes",
        site -> site.allocatedBytes,
        ROUND_COUNT * AllocationWorkload.GARBAGE_BYTES);
    assertSum(
        run,
        "allocateRow",
        "bytes",
        site -> site.allocatedBytes,
        ROUND_COUNT * AllocationWorkload.ROW_BYTES);
  }

  private static void assertSite(
      ProfiledRun run, String method, long bytes, long objects, double liveFraction) {
    assertSum(run, method, "allocated bytes", site -> site.allocatedBytes, bytes);
    assertSum(run, method, "allocated objects", site -> site.allocatedObjects, objects);
    if (liveFraction > 0) {
      assertSum(
          run, method, "live bytes", site -> site.liveBytes, Math.round(liveFraction * bytes));
      assertSum(
          run,
          method,
          "live objects",
          site -> site.liveObjects,
          Math.round(liveFraction * objects));
    } else {
      assertThat(sumSites(run, method, site -> site.liveBytes)).as(method).isLessThan(bytes / 100);
    }
  }

  private static void assertSum(
      ProfiledRun run,
      String method,
      String metricName,
      ToLongFunction<AllocationSite> metric,
      long expected) {
    assertThat(sumSites(run, method, metric))
        .as("%s of %s", metricName, method)
        .isCloseTo(expected, withinPercentage(10));
  }

  private static long sumSites(
      ProfiledRun run, String method, ToLongFunction<AllocationSite> metric) {
    return run.profile().allocationSites.stream()
        .filter(site -> site.stack.getCaller().frame.equals(WORKLOAD + "." + method))
        .mapToLong(metric)
        .sum();
  }

  @Test
  void reportSumsSitesOverJvms() throws IOException {
    ProfiledRun.execute(directory.resolve("a"), "heap=sites", "-Xmx600m", WORKLOAD);
    ProfiledRun.execute(directory.resolve("b"), "heap=sites", "-Xmx600m", WORKLOAD);

    JsonNode top = ProfiledRun.readReport(directory).get("sites").get(0);
    assertThat(top.get("frames").toString()).contains(WORKLOAD + ".allocateSortBuffer");
    assertThat(top.get("liveBytes").asLong())
        .isEqualTo(2 * (AllocationWorkload.SORT_BUFFER_BYTES + 16L));
  }
}
