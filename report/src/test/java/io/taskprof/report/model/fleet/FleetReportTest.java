package io.taskprof.report.model.fleet;

import static io.taskprof.report.analysis.usage.UsageProfileBuilder.createList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.usage.UsageProfileBuilder;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.render.csv.FleetCsvRenderer;
import io.taskprof.report.render.text.FleetTextRenderer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetReportTest {
  private static final String NODES =
      """
      {"nodes":{"node":[
        {"id":"node1.example.com:1","nodeHostName":"node1.example.com","state":"RUNNING","usedMemoryMB":65536,"availMemoryMB":0,
         "usedVirtualCores":8,"availableVirtualCores":24,"totalResource":{"memory":65536,"vCores":32},
         "resourceUtilization":{"aggregatedContainersPhysicalMemoryMB":9000,"containersCPUUsage":3.5}},
        {"id":"node2.example.com:1","nodeHostName":"node2.example.com","state":"RUNNING","usedMemoryMB":16384,"availMemoryMB":49152,
         "usedVirtualCores":2,"availableVirtualCores":30},
        {"id":"node3.example.com:1","nodeHostName":"node3.example.com","state":"LOST"}]}}
      """;

  @Test
  void ranksByIdleMemoryAndCountsCopiesOfJvmOnce() throws IOException {
    UsageProfileBuilder large =
        createContainer(1, "etl 2024-05-01", 0)
            .property(PropertyKeys.USER, "etl")
            .property(PropertyKeys.RESERVED_MEMORY_MB, 16_384);
    FleetReport fleet =
        buildFleet(
            "",
            List.of(
                createContainer(2, "small", 0),
                large,
                large,
                createContainer(3, "etl 2024-05-02", 100).property(PropertyKeys.USER, "etl")));

    assertThat(fleet.containerCount).isEqualTo(3);
    assertThat(fleet.applications)
        .extracting(group -> group.name)
        .containsExactly("etl #", "small");
    assertThat(fleet.users.get(0).jobCount).isEqualTo(2);
    assertThat(fleet.users.get(0).usage.mbSeconds.getIdle()).isEqualTo((16_384 + 8192 - 600) * 100);
    assertThat(fleet.timeline.stream().mapToDouble(bucket -> bucket.usage.coreSeconds.used).sum())
        .isCloseTo(150, within(1e-6));
  }

  @Test
  void timelinePreservesUsageOverTimeOfLongRunningJvm() throws IOException {
    FleetReport fleet =
        buildFleet(
            "",
            List.of(new UsageProfileBuilder(0, 36_000).cpu(second -> Math.min(second, 18_000))));

    assertThat(fleet.timeline.get(10).usage.coreSeconds.used)
        .isCloseTo(fleet.bucketMillis / 1e3, within(1e-6));
    assertThat(fleet.timeline.get(80).usage.coreSeconds.used).isZero();
  }

  @Test
  void omitsCapacityWithoutNodeSnapshots() throws IOException {
    FleetReport fleet = buildFleet("", List.of(createContainer(1, "a", 0)));

    assertThat(fleet.capacity).isNull();
    assertThat(FleetTextRenderer.render(fleet))
        .contains("omitted", "--nodes")
        .doesNotContain("offered");
  }

  @Test
  void capacityIncludesUnprofiledContainers() throws IOException {
    ClusterCapacity capacity =
        computeCapacity(
            createContainer(1, "a", 0)
                .property("host.cores", 40)
                .property("host.memoryMb", 80_000));

    assertThat(capacity.levels)
        .extracting(level -> level.key + " " + level.cores + " " + Math.round(level.memoryMb))
        .containsExactly(
            "physical 80.0 160000",
            "offered 64.0 131072",
            "reserved 10.0 81920",
            "used 5.0 3000",
            // 3.5 of 32 vcores, on a host of 40 cores.
            "measured 4.375 9000");
    assertThat(capacity.stranded.cores).isEqualTo(24);
    assertThat(capacity.packings.get(0).strandedCores).isEqualTo(24);
    assertThat(capacity.packings.get(0).recommendation).isEqualTo("1 core, 2048 MB");
  }

  @Test
  void recommendedSizeCoversPeakMemory() throws IOException {
    assertThat(
            computeCapacity(createContainer(1, "a", 0).memory(7000, 3000, 6000, 7000))
                .packings
                .get(0)
                .recommendation)
        .startsWith("4 cores, 8192 MB");
  }

  @Test
  void recommendedSizeStaysWithinSchedulerMaximum() throws IOException {
    UsageProfileBuilder small =
        createContainer(1, "a", 0)
            .property(PropertyKeys.RESERVED_MEMORY_MB, 1024)
            .dominantResourceCalculator();

    assertThat(
            Stream.of("32768", "1536", "1024", "")
                .map(mb -> small.property(PropertyKeys.SCHEDULER_MAXIMUM_MB, mb))
                .map(container -> assertDoesNotThrow(() -> computeCapacity(container)))
                .map(capacity -> capacity.packings.get(0).recommendation))
        .containsExactly(
            "1 core, 2048 MB at no cost",
            "1 core, 1536 MB at no cost",
            "none (at the maximum)",
            "none (the maximum is unknown)");
  }

  @Test
  void omitsEstimatesForNodesOfAnotherCluster() throws IOException {
    ClusterCapacity capacity = computeCapacity(createContainer(1, "a", 0).host("elsewhere"));

    assertThat(capacity.levels).extracting(level -> level.key).doesNotContain("used", "physical");
    assertThat(capacity.notes).anyMatch(note -> note.contains("same cluster"));
  }

  @Test
  void parsesLayoutsAndEncodingsOfNodesFile() throws IOException {
    String nodeArray = NODES.substring(NODES.indexOf('['), NODES.lastIndexOf(']') + 1);
    String jsonLines = nodeArray.substring(1, nodeArray.length() - 1).replace("},\n  {", "}\n{");
    for (String text :
        List.of(
            "\uFEFF" + NODES,
            nodeArray,
            jsonLines,
            NODES.replace("49152", "\"49152\""),
            NODES + NODES)) {
      assertThat(ClusterNodesSnapshot.computeMean(parseNodes(text), node -> node.memoryMb))
          .as(text)
          .isEqualTo(131_072);
    }
    assertThat(parseNodes(NODES.replace("nodeHostName", "other")).get(0).nodes).hasSize(2);
    assertThat(
            ClusterNodesSnapshot.readAll(
                new ByteArrayInputStream(NODES.getBytes(StandardCharsets.UTF_16))))
        .hasSize(1);
  }

  @Test
  void rejectsInvalidNodesFileWithReason() {
    assertThatThrownBy(() -> parseNodes("<?xml version=\"1.0\"?><nodes/>"))
        .hasMessageContainingAll("not JSON", "Accept: application/json");
    assertThatThrownBy(() -> parseNodes(NODES.substring(0, 200))).hasMessageContaining("truncated");
    assertThatThrownBy(() -> parseNodes("{\"nodes\":null}"))
        .hasMessageContaining("no running node");
    assertThatThrownBy(() -> parseNodes(NODES.replace("49152", "\"48 GB\"")))
        .hasMessageContaining("'48 GB' as availMemoryMB of node node2");
  }

  @Test
  void reportsRecurringOutlierButNotOccasionalOutlierOrLargerInput() throws IOException {
    List<UsageProfileBuilder> profiles = new ArrayList<>();
    for (int job = 0; job < 8; job++) {
      for (int host = 0; host < 8; host++) {
        double cpu = host == 1 || host == 2 || (host == 3 && job < 2) ? 80 : 40;
        profiles.add(
            createIdleContainer(job, "a", 100 * job)
                .host("node" + host)
                .task("map", cpu, host == 2 ? 2000 : 1000));
      }
    }

    List<RecurringHostOutlier> outliers = buildFleet("", profiles).outliers;

    assertThat(outliers).extracting(outlier -> outlier.host).containsExactly("node1");
    assertThat(outliers.get(0).costRatio).isEqualTo(2);
    assertThat(outliers.get(0).excessCoreSeconds).isEqualTo(320);
  }

  @Test
  void distinguishesTrendFromNoiseAndUnitCostFromInputSize() throws IOException {
    List<UsageProfileBuilder> profiles =
        createRuns(0, "regressed", run -> run < 6 ? 0.3 : 0.45, run -> 1000);
    profiles.addAll(
        createRuns(100, "growing", run -> run < 6 ? 0.6 : 0.9, run -> run < 6 ? 1000 : 1500));
    profiles.addAll(
        createRuns(
            200, "erratic", run -> new double[] {0.1, 0.4, 0.15, 0.45, 0.3}[run % 5], run -> 1000));
    profiles.addAll(createRuns(300, "stalled", run -> run < 6 ? 0.6 : 0.2, run -> 1000));

    assertThat(buildFleet("", profiles).trends)
        .extracting(trend ->
            String.join(
                " ",
                trend.name,
                UnitFormat.formatRatio(trend.cpuRatio),
                UnitFormat.formatRatio(trend.cpuPerWorkRatio),
                trend.describeBottleneck()))
        .containsExactly(
            "stalled # 0.3× 0.3× compute bound -> mostly waiting",
            "growing # 1.5× 1.0× compute bound",
            "regressed # 1.5× 1.5× mostly waiting");
  }

  @Test
  void measuresInputInRecordsRatherThanBytes() throws IOException {
    Map<String, Long> input = Map.of(TaskMetricKeys.RECORDS_IN, 7L, TaskMetricKeys.BYTES_IN, 900L);
    FleetReport fleet =
        buildFleet(
            "",
            List.of(
                createIdleContainer(1, "both", 0)
                    .task("map", 0, 100, attempt -> attempt.taskMetrics(input)),
                createContainer(2, "bytes", 1),
                createIdleContainer(3, "neither", 2).task("map", 50, 0)));

    assertThat(fleet.jobs).extracting(job -> job.work).containsExactly(7.0, 1000.0, 0.0);
  }

  @Test
  void csvEscapesNamesThatSpreadsheetsWouldParse() throws IOException {
    List<String> names = List.of("=1+1", " @SUM(A1)", "-2", "007", "1E5", "a,\"b\"\nc", "3 steps");
    StringWriter csv = new StringWriter();

    FleetCsvRenderer.write(
        buildFleet("", createList(names.size(), i -> createContainer(i, names.get(i), i))),
        FleetCsvRenderer.Grouping.JOB,
        csv);

    assertThat(csv.toString().lines()).hasSize(names.size() + 1);
    assertThat(csv.toString())
        .contains(
            "\"'=1+1\"",
            "\"' @SUM(A1)\"",
            "\"'-2\"",
            "\"'007\"",
            "\"'1E5\"",
            "\"a,\"\"b\"\" c\"",
            "\"3 steps\"")
        .endsWith(",100,50,50,0.5,819200,30000,789200,0.037\r\n");
  }

  private static List<UsageProfileBuilder> createRuns(
      int firstId, String name, IntToDoubleFunction cores, IntToDoubleFunction bytes) {
    return createList(
        12,
        run ->
            createIdleContainer(firstId + run, name + " 2024-05-" + (10 + run), 1000 * run)
                .cores(cores.applyAsDouble(run))
                .task("map", 100 * cores.applyAsDouble(run), (long) bytes.applyAsDouble(run)));
  }

  private static UsageProfileBuilder createContainer(int job, String name, double fromSecond) {
    return createIdleContainer(job, name, fromSecond).task("map", 50, 1000);
  }

  private static UsageProfileBuilder createIdleContainer(int job, String name, double fromSecond) {
    return new UsageProfileBuilder(fromSecond, 100)
        .yarn("mapreduce", 1, 8192, 6000)
        .property(PropertyKeys.APPLICATION_ID, "application_1_" + job)
        .property(PropertyKeys.APPLICATION_NAME, name);
  }

  private static ClusterCapacity computeCapacity(UsageProfileBuilder profile) throws IOException {
    return Objects.requireNonNull(buildFleet(NODES, List.of(profile)).capacity);
  }

  private static FleetReport buildFleet(String nodes, List<UsageProfileBuilder> profiles)
      throws IOException {
    FleetBuilder fleet = new FleetBuilder();
    profiles.forEach(profile -> fleet.add(profile.build()));
    return fleet.build(nodes.isEmpty() ? List.of() : parseNodes(nodes));
  }

  private static List<ClusterNodesSnapshot> parseNodes(String json) throws IOException {
    return ClusterNodesSnapshot.readAll(
        new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)));
  }
}
