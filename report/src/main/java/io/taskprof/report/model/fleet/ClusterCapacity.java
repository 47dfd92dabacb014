package io.taskprof.report.model.fleet;

import static io.taskprof.report.model.fleet.NodeReport.normalizeHostName;
import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.Aggregations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * The capacity of the entire cluster, including unprofiled containers, from the ResourceManager's
 * node reports. Amounts are summed over the running nodes and averaged over the snapshots.
 */
public final class ClusterCapacity {
  private static final int MAX_CONTAINER_SIZES = 5;
  private static final int MAX_NODE_SIZES = 3;

  /** The container size that is assumed if no worker container was profiled. */
  private static final double DEFAULT_CONTAINER_MB = 1024;

  public final double meanNodeCount;

  /** A node is full if the median container does not fit on it. */
  public final double meanFullNodeCount;

  public final CapacityLevel offered;

  /** The unallocated resources of full nodes. */
  public final CapacityLevel stranded;

  /** Physical, offered, reserved, used and measured, without those that are unknown. */
  public final List<CapacityLevel> levels;

  /** For each combination of the most common container sizes and node sizes. */
  public final List<ContainerPacking> packings;

  final List<String> notes = new ArrayList<>();
  private final List<ClusterNodesSnapshot> snapshots;

  /** The latest report of each node, by {@link NodeReport#normalizeHostName}. */
  private final Map<String, NodeReport> nodesByHost = new HashMap<>();

  ClusterCapacity(List<ClusterNodesSnapshot> snapshots, List<ContainerSummary> allContainers) {
    this.snapshots = snapshots;
    ClusterNodesSnapshot.streamNodes(snapshots)
        .forEach(node -> nodesByHost.put(normalizeHostName(node.host), node));
    List<ContainerSummary> containers =
        allContainers.stream()
            .filter(container ->
                container.memoryMb > 0
                    && nodesByHost.containsKey(normalizeHostName(container.host)))
            .collect(toList());
    meanNodeCount = computeMean(node -> 1);
    offered = createLevel("offered", "offered to YARN", node -> node.cores, node -> node.memoryMb);
    levels = unmodifiableList(createLevels(containers));

    boolean schedulesCores =
        containers.stream().anyMatch(container -> container.limits.countsCores);
    List<ContainerSummary> workers =
        containers.stream().filter(container -> !container.isMaster).collect(toList());
    double medianMb =
        workers.stream()
            .mapToDouble(container -> container.memoryMb)
            .sorted()
            .skip(workers.size() / 2)
            .findFirst()
            .orElse(DEFAULT_CONTAINER_MB);
    Predicate<NodeReport> isFull =
        node ->
            node.memoryMb - node.allocatedMb < medianMb
                || (schedulesCores && node.cores - node.allocatedCores < 1);
    meanFullNodeCount = computeMean(node -> isFull.test(node) ? 1 : 0);
    stranded =
        createLevel(
            "stranded",
            "free on nodes that cannot fit a container of " + UnitFormat.formatMegabytes(medianMb),
            node -> isFull.test(node) ? Math.max(0, node.cores - node.allocatedCores) : 0,
            node -> isFull.test(node) ? Math.max(0, node.memoryMb - node.allocatedMb) : 0);
    packings = unmodifiableList(createPackings(workers, schedulesCores));
    addAssumptions(schedulesCores);
  }

  private List<CapacityLevel> createLevels(List<ContainerSummary> containers) {
    List<CapacityLevel> result = new ArrayList<>();
    Function<NodeReport, Optional<ContainerSummary>> toContainer = matchHardware(containers);
    ToDoubleFunction<NodeReport> toHostCores =
        node -> toContainer.apply(node).map(container -> container.hostCores).orElse(Double.NaN);
    CapacityLevel physical =
        createLevel(
            "physical",
            "physical",
            toHostCores,
            node ->
                toContainer
                    .apply(node)
                    .map(container -> container.hostMemoryMb)
                    .orElse(Double.NaN));
    if (Double.isNaN(physical.cores)) {
      notes.add("The physical capacity is unknown: at least one node size has no profile.");
    } else {
      result.add(physical);
    }
    CapacityLevel reserved =
        createLevel(
            "reserved",
            "reserved by all containers",
            node -> node.allocatedCores,
            node -> node.allocatedMb);
    Collections.addAll(result, offered, reserved);
    CpuMemoryUsage profiled = ContainerSummary.sumUsage(containers);
    if (profiled.mbSeconds.reserved > 0) {
      // Extrapolates by memory, which the ResourceManager counts correctly with any scheduler.
      CpuMemoryUsage used = profiled.times(reserved.memoryMb / profiled.mbSeconds.reserved);
      String label = "used, extrapolated from the profiles";
      result.add(new CapacityLevel("used", label, used.coreSeconds.used, used.mbSeconds.used));
    } else {
      notes.add(
          "No profiled container ran on a listed node. Check that --nodes and the profiles are from the same cluster.");
    }
    CapacityLevel measured =
        createLevel(
            "measured",
            "used, as measured by the NodeManagers",
            node ->
                node.measuredVcores == 0
                    ? 0
                    : node.measuredVcores / node.cores * toHostCores.applyAsDouble(node),
            node -> node.measuredMb);
    if (measured.memoryMb > 0) {
      result.add(measured);
    }
    return result;
  }

  /**
   * Assumes that a node without a profile has the hardware of a profiled node that offers the same
   * resources. Maps a node to a container that ran on such hardware, if there is one.
   */
  private Function<NodeReport, Optional<ContainerSummary>> matchHardware(
      List<ContainerSummary> containers) {
    Map<String, ContainerSummary> latestByHost = new TreeMap<>();
    containers.stream()
        .filter(container -> container.hostCores > 0 && container.hostMemoryMb > 0)
        .forEach(container -> latestByHost.put(container.host, container));
    Map<String, ContainerSummary> byNode = new HashMap<>();
    Map<List<Double>, ContainerSummary> byNodeSize = new HashMap<>();
    latestByHost.forEach((host, container) -> {
      byNode.put(normalizeHostName(host), container);
      byNodeSize.put(
          Objects.requireNonNull(nodesByHost.get(normalizeHostName(host))).getSize(), container);
    });
    return node ->
        Optional.ofNullable(
            byNode.getOrDefault(normalizeHostName(node.host), byNodeSize.get(node.getSize())));
  }

  private List<ContainerPacking> createPackings(
      List<ContainerSummary> workers, boolean schedulesCores) {
    List<List<ContainerSummary>> containerGroups =
        selectLargestGroups(
            workers.stream()
                .collect(groupingBy(worker -> Arrays.asList(worker.cores, worker.memoryMb))),
            worker -> worker.usage.mbSeconds.reserved,
            MAX_CONTAINER_SIZES);
    List<List<NodeReport>> nodeGroups =
        selectLargestGroups(
            nodesByHost.values().stream()
                .filter(node -> node.cores >= 1)
                .collect(groupingBy(NodeReport::getSize)),
            node -> node.memoryMb,
            MAX_NODE_SIZES);
    List<ContainerPacking> result = new ArrayList<>();
    for (List<ContainerSummary> containers : containerGroups) {
      nodeGroups.forEach(
          nodes -> result.add(new ContainerPacking(containers, nodes, schedulesCores)));
    }
    return result;
  }

  private static <T> List<List<T>> selectLargestGroups(
      Map<?, List<T>> groups, ToDoubleFunction<T> toWeight, int maxCount) {
    return Aggregations.selectLargest(
        groups.values(), group -> group.stream().mapToDouble(toWeight).sum(), maxCount);
  }

  private void addAssumptions(boolean schedulesCores) {
    if (!schedulesCores) {
      notes.add(
          "No profile shows the Fair Scheduler or DominantResourceCalculator, so YARN is assumed to schedule by memory only. It may then count one core per container, regardless of the request.");
    }
    int inactiveNodeCount = snapshots.get(snapshots.size() - 1).inactiveNodeCount;
    if (inactiveNodeCount > 0) {
      notes.add(
          "Excluded because their state is not RUNNING: "
              + UnitFormat.formatCount(inactiveNodeCount, "node")
              + ".");
    }
    if (snapshots.size() == 1) {
      notes.add(
          "Cluster capacity and stranded capacity are from a single snapshot of the nodes. Pass several snapshots to get their mean.");
    }
  }

  private CapacityLevel createLevel(
      String key,
      String label,
      ToDoubleFunction<NodeReport> toCores,
      ToDoubleFunction<NodeReport> toMb) {
    return new CapacityLevel(key, label, computeMean(toCores), computeMean(toMb));
  }

  private double computeMean(ToDoubleFunction<NodeReport> toAmount) {
    return ClusterNodesSnapshot.computeMean(snapshots, toAmount);
  }
}
