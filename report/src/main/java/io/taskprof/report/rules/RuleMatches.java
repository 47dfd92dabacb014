package io.taskprof.report.rules;

import static io.taskprof.report.format.Phrases.formatList;
import static io.taskprof.report.format.Phrases.formatStages;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.rules.FindingMetric.Unit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The {@link HostStageStats} that a {@link HostStageRule} matched, and their totals. Immutable. */
public final class RuleMatches {
  private static final int MAX_WAIT_CHANNELS = 3;

  public final RuleContext context;
  public final List<HostStageStats> hostStages;
  public final Set<String> hosts;

  /** Stage ids in descending order of lost time. */
  public final List<String> stages;

  public final Counters counters;
  public final HostMetrics hostMetrics;
  public final double lostNanos;
  public final double wallNanos;

  /** The run-queue delay incurred to run {@link #lostNanos}; 0 unless that is CPU time. */
  public final double runQueueNanos;

  RuleMatches(RuleContext context, boolean isCpuTime) {
    this.context = context;
    Map<HostStageStats, Double> lost = context.lostNanosByHostStage;
    hostStages = Collections.unmodifiableList(new ArrayList<>(lost.keySet()));
    Set<String> hostNames = new TreeSet<>();
    Map<String, Double> lostNanosByStage = new LinkedHashMap<>();
    lost.forEach((stats, nanos) -> {
      hostNames.add(stats.host);
      for (String stage : stats.stages) {
        lostNanosByStage.merge(stage, nanos / stats.stages.size(), Double::sum);
      }
    });
    hosts = Collections.unmodifiableSet(hostNames);
    stages = Collections.unmodifiableList(Statistics.rankKeys(lostNanosByStage, Integer.MAX_VALUE));
    counters =
        hostStages.stream().map(stats -> stats.counters).reduce(Counters.NONE, Counters::plus);
    hostMetrics = HostStageStats.mergeHostMetrics(hostStages);
    lostNanos = Statistics.computeSum(lost.values(), Double::doubleValue);
    wallNanos = computeSum(stats -> (double) stats.totals.wallNanos);
    runQueueNanos =
        isCpuTime
            ? computeSum(stats -> stats.apportionRunQueueDelay(lost.getOrDefault(stats, 0.0)))
            : 0;
  }

  public double computeSum(ToDoubleFunction<HostStageStats> toValue) {
    return Statistics.computeSum(hostStages, toValue);
  }

  long countJvms() {
    return hostStages.stream().flatMap(stats -> stats.jvms.stream()).distinct().count();
  }

  /** Returns whether some host that ran attempts is not in {@link #hosts}. */
  public boolean hasOtherHosts() {
    return hosts.size() < context.analysis.hosts.size();
  }

  /** Returns for example {@code In stage 4 on node-3}; omits the hosts if all of them matched. */
  public String describeLocation() {
    return "In " + formatStages(stages) + (hasOtherHosts() ? " on " + formatList(hosts) : "");
  }

  /** Returns NaN if {@code counter} was not recorded. */
  public double getCounter(Counter counter) {
    return counters.has(counter) ? counters.get(counter) : Double.NaN;
  }

  public double getCpuNanos() {
    return (double) counters.getCpuNanos();
  }

  public double getSystemFraction() {
    return counters.getSystemNanos() / getCpuNanos();
  }

  /** See {@link HostStageStats#getSystemFraction}. */
  public double getSystemFractionWithGc() {
    Counters total = hostStages.stream().map(stats -> stats.gc).reduce(counters, Counters::plus);
    return (double) total.getSystemNanos() / total.getCpuNanos();
  }

  public double toRatePerCpuSecond(double count) {
    return 1e9 * count / getCpuNanos();
  }

  public double getTaskMetric(String key) {
    return computeSum(stats -> (double) stats.totals.getTaskMetric(key));
  }

  /** Selects the stacks of these matches; only those of {@code category} if it is not null. */
  public FindingStacks selectStacks(StackMetric metric, @Nullable StackCategory category) {
    StackQuery query = StackQuery.of(metric).withStages(stages).withHosts(hosts);
    return FindingStacks.select(
        context.job.queryStacks(metric.isWait() ? query.withThreadKinds(ThreadKind.TASK) : query),
        metric,
        category);
  }

  /** Selects the user and system stacks of {@code category}. */
  public FindingStacks selectCpuStacks(StackCategory category) {
    return selectStacks(StackMetric.USER, category)
        .concat(selectStacks(StackMetric.SYSTEM, category));
  }

  /** Adds the system calls and wait channels in which task threads were most often blocked. */
  public void addWaitChannels(Finding.Builder finding) {
    Map<String, Double> fractions = hostMetrics.getBlockedFractions();
    for (String channel : Statistics.rankKeys(fractions, MAX_WAIT_CHANNELS)) {
      finding.evidence(
          "task thread samples blocked in " + channel,
          fractions.getOrDefault(channel, 0.0),
          Unit.FRACTION);
    }
  }
}
