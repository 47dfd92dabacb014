package io.taskprof.report.model.fleet;

import io.taskprof.report.analysis.usage.SchedulerLimits;
import io.taskprof.report.format.UnitFormat;
import java.util.List;

/** The result of filling a node of one size with containers of one size. */
public final class ContainerPacking {
  /** A smaller container is recommended only if it holds this multiple of {@link #peakMb}. */
  private static final double HEADROOM_FACTOR = 1.25;

  /** Stranded memory below this fraction of the node's memory needs no recommendation. */
  private static final double MIN_STRANDED_FRACTION = 0.1;

  private static final double DEFAULT_INCREMENT_MB = 1024;

  final double cores;
  final double memoryMb;
  final long containerCount;

  /** The maximum resident memory over the containers. */
  final double peakMb;

  final double nodeCores;
  final double nodeMemoryMb;
  final long nodeCount;
  public final long containersPerNode;

  // What remains unallocated on a full node.
  public final double strandedCores;
  public final double strandedMb;

  /** The node's memory per {@link #cores}, rounded down to the scheduler's increment. */
  final double proportionalMb;

  /** The container size that would strand less, or the reason why there is none. */
  public final String recommendation;

  /** All {@code containers} must have the same size, and so must all {@code nodes}. */
  ContainerPacking(
      List<ContainerSummary> containers, List<NodeReport> nodes, boolean schedulesCores) {
    ContainerSummary first = containers.get(0);
    cores = first.cores > 0 ? first.cores : 1;
    memoryMb = first.memoryMb;
    containerCount = containers.size();
    peakMb = containers.stream().mapToDouble(container -> container.peakMb).max().orElse(0);
    nodeCores = nodes.get(0).cores;
    nodeMemoryMb = nodes.get(0).memoryMb;
    nodeCount = nodes.size();
    double maxByCores = Math.floor(nodeCores / cores);
    double maxByMemory = Math.floor(nodeMemoryMb / memoryMb);
    containersPerNode = (long) (schedulesCores ? Math.min(maxByMemory, maxByCores) : maxByMemory);
    strandedCores = Math.max(0, nodeCores - containersPerNode * cores);
    strandedMb = nodeMemoryMb - containersPerNode * memoryMb;
    SchedulerLimits limits = first.limits;
    double incrementMb = limits.isRoundingKnown() ? limits.incrementMb : DEFAULT_INCREMENT_MB;
    double incrementCount = Math.floor(nodeMemoryMb / Math.max(1, maxByCores) / incrementMb);
    proportionalMb = limits.computeGrantMb(incrementMb * Math.max(1, incrementCount));
    recommendation = createRecommendation(incrementMb, limits);
  }

  public String formatContainerSize() {
    return formatSize(cores, memoryMb);
  }

  public String formatNodeSize() {
    return formatSize(nodeCores, nodeMemoryMb);
  }

  private String createRecommendation(double incrementMb, SchedulerLimits limits) {
    double minStrandedMb = Math.max(incrementMb, MIN_STRANDED_FRACTION * nodeMemoryMb);
    if ((strandedCores < cores && strandedMb < minStrandedMb) || proportionalMb == memoryMb) {
      return "fits";
    } else if (proportionalMb > memoryMb) {
      double allowedMb = Math.min(proportionalMb, limits.maximumMb);
      return allowedMb > memoryMb
          ? formatSize(cores, allowedMb) + " at no cost"
          : limits.maximumMb > 0 ? "none (at the maximum)" : "none (the maximum is unknown)";
    } else if (HEADROOM_FACTOR * peakMb <= proportionalMb) {
      return formatSize(cores, proportionalMb);
    }
    double proportionalCores =
        Math.min(limits.maximumCores, Math.floor(nodeCores / Math.max(1, containersPerNode)));
    return proportionalCores > cores
        ? formatSize(proportionalCores, memoryMb) + " (memory is required)"
        : "none (memory is required)";
  }

  private static String formatSize(double cores, double memoryMb) {
    return UnitFormat.formatNumber(cores)
        + (cores == 1 ? " core, " : " cores, ")
        + Math.round(memoryMb)
        + " MB";
  }
}
