package io.taskprof.report.analysis;

import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.compare.HostComparison;
import io.taskprof.report.analysis.compare.PeerGroup;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.Utilisation;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The quantities that rules and reports derive from a {@link Job}. Create one per job. */
public final class JobAnalysis {
  public final Job job;
  public final EngineType engine;

  /** The hosts that ran attempts, by name. The master's host may be absent. */
  public final Set<String> hosts;

  public final List<HostStageStats> hostStages;
  public final List<PeerGroup> peerGroups;
  public final HostComparison hostComparison;

  /** The counters of the hosts that are not outliers in {@link #hostComparison}. */
  public final HostMetrics baselineHostMetrics;

  public final List<ContainerGroup> containerGroups;

  private final List<ContainerUsage> containers;
  private @Nullable Utilisation utilisation;

  public JobAnalysis(Job job) {
    this.job = job;
    engine = EngineType.fromKey(job.getProperty(PropertyKeys.ENGINE));
    Set<String> hostNames = new TreeSet<>();
    for (JobAttempt attempt : job.attempts) {
      hostNames.add(attempt.host);
    }
    hosts = Collections.unmodifiableSet(hostNames);
    hostStages = Collections.unmodifiableList(HostStageStats.createAll(job));
    peerGroups = PeerGroup.createAll(job);
    hostComparison = new HostComparison(peerGroups);
    baselineHostMetrics = getMetricsOfOtherHosts(hostComparison.outlierHosts);
    containers = Collections.unmodifiableList(ContainerUsage.createAll(job));
    containerGroups = Collections.unmodifiableList(ContainerGroup.createAll(job, containers));
  }

  /** Computed on the first call, because the summary that every task JVM writes does not use it. */
  public synchronized Utilisation getUtilisation() {
    if (utilisation == null) {
      utilisation = new Utilisation(job, containers);
    }
    return utilisation;
  }

  /** Merges the counters of the hosts not in {@code excludedHosts}, each in its longest stage. */
  public HostMetrics getMetricsOfOtherHosts(Set<String> excludedHosts) {
    Map<String, HostStageStats> longestByHost = new TreeMap<>();
    for (HostStageStats stats : hostStages) {
      if (!excludedHosts.contains(stats.host)
          && stats.netWallNanos >= longestByHost.getOrDefault(stats.host, stats).netWallNanos) {
        longestByHost.put(stats.host, stats);
      }
    }
    return HostStageStats.mergeHostMetrics(longestByHost.values());
  }
}
