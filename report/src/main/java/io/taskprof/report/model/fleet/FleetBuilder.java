package io.taskprof.report.model.fleet;

import io.taskprof.profile.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Collects profiles into a {@link FleetReport}. Thread-safe. Copies of one JVM count once. */
public final class FleetBuilder {
  private final Map<String, ContainerSummary> containersByJvmId = new ConcurrentHashMap<>();

  public void add(Profile profile) {
    containersByJvmId.merge(
        profile.jvmId, new ContainerSummary(profile), ContainerSummary::selectBetterCopy);
  }

  /** If {@code snapshots} is empty, the report has no {@link FleetReport#capacity}. */
  public FleetReport build(List<ClusterNodesSnapshot> snapshots) {
    // The stable sort leaves containers with equal start times in the order of their JVM ids.
    List<ContainerSummary> containers = new ArrayList<>(new TreeMap<>(containersByJvmId).values());
    containers.sort(Comparator.comparingLong(container -> container.startMillis));
    return new FleetReport(containers, snapshots);
  }
}
