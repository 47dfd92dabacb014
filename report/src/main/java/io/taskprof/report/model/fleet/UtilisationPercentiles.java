package io.taskprof.report.model.fleet;

import static java.util.stream.Collectors.toList;

import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** The distribution of a utilisation fraction over hosts, nodes or time buckets. */
public final class UtilisationPercentiles {
  /** The member name in JSON. */
  public final String key;

  public final String label;
  private final Histogram perMille = new Histogram(4);

  private <T> UtilisationPercentiles(
      String key, String label, List<T> items, ToDoubleFunction<T> toFraction) {
    this.key = key;
    this.label = label;
    items.stream()
        .mapToDouble(toFraction)
        .filter(Double::isFinite)
        .forEach(fraction ->
            perMille.recordValue(Math.round(1000 * Math.max(0, Math.min(fraction, 1e6)))));
  }

  /** Returns the distributions that have at least one value. */
  static List<UtilisationPercentiles> computeAll(
      List<UsageGroup> hostGroups,
      List<CpuMemoryUsage> timeline,
      List<ClusterNodesSnapshot> snapshots) {
    List<CpuMemoryUsage> hosts = hostGroups.stream().map(host -> host.usage).collect(toList());
    ToDoubleFunction<CpuMemoryUsage> cores = usage -> usage.coreSeconds.getUsedFraction();
    ToDoubleFunction<CpuMemoryUsage> memory = usage -> usage.mbSeconds.getUsedFraction();
    List<NodeReport> nodes = ClusterNodesSnapshot.streamNodes(snapshots).collect(toList());
    return Stream.of(
            new UtilisationPercentiles(
                "coresByHost", "cores used of reserved, by host", hosts, cores),
            new UtilisationPercentiles(
                "memoryByHost", "memory used of reserved, by host", hosts, memory),
            new UtilisationPercentiles(
                "coresOverTime", "cores used of reserved, over time", timeline, cores),
            new UtilisationPercentiles(
                "memoryOverTime", "memory used of reserved, over time", timeline, memory),
            new UtilisationPercentiles(
                "coresAllocatedByNode",
                "cores allocated of offered, by node",
                nodes,
                node -> node.allocatedCores / node.cores),
            new UtilisationPercentiles(
                "memoryAllocatedByNode",
                "memory allocated of offered, by node",
                nodes,
                node -> node.allocatedMb / node.memoryMb))
        .filter(percentiles -> percentiles.perMille.getTotalCount() > 0)
        .collect(toList());
  }

  /** Returns the fraction at {@code percentile}, which is in [0, 100]. */
  public double getPercentile(int percentile) {
    return perMille.getValueAtPercentile(percentile) / 1000.0;
  }
}
