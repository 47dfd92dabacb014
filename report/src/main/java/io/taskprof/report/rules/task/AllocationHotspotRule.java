package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatBytes;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.Counter;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Detects a high allocation rate of which one method causes at least half. */
public final class AllocationHotspotRule extends HostStageRule {
  /** Zeroing and initialising memory at 10 GB/s. The GC cost belongs to {@link GcPressureRule}. */
  private static final double NANOS_PER_BYTE = 0.1;

  public AllocationHotspotRule() {
    super("allocation-hotspot", ReportView.ALLOCATION_STACKS, OverheadType.CPU, RuleInput.STACKS);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double costNanos =
        Math.min(stats.getCounter(Counter.ALLOCATED_BYTES) * NANOS_PER_BYTE, stats.getCpuNanos());
    if (!context.job.hasSamples() || costNanos < 0.1 * stats.netWallNanos) {
      return 0;
    }
    Map<String, Double> fractions =
        getFractionsByMethod(context, stats.stages, Collections.singleton(stats.host));
    double maxFraction = fractions.isEmpty() ? 0 : Collections.max(fractions.values());
    return maxFraction < 0.5 ? 0 : maxFraction * costNanos;
  }

  private static Map<String, Double> getFractionsByMethod(
      RuleContext context, Collection<String> stages, Set<String> hosts) {
    StackQueryResult stacks =
        context.job.queryStacks(
            StackQuery.of(StackMetric.ALLOCATED).withStages(stages).withHosts(hosts));
    Map<String, Double> fractions = new LinkedHashMap<>();
    for (StackQueryResult.Row row : stacks.rows) {
      String method = FindingStacks.findMethod(row.stack, StackMetric.ALLOCATED);
      if (!method.isEmpty() && row.getAmount() > 0) {
        fractions.merge(method, (double) row.getAmount() / stacks.getTotal(), Double::sum);
      }
    }
    return fractions;
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    Map<String, Double> fractions =
        getFractionsByMethod(matches.context, matches.stages, matches.hosts);
    String method = Statistics.rankKeys(fractions, 1).get(0);
    double fraction = fractions.getOrDefault(method, 0.0);
    double bytes = matches.getCounter(Counter.ALLOCATED_BYTES);
    finding
        .summary(
            "%s, tasks allocate %s per CPU second, %s of it in %s.",
            matches.describeLocation(),
            formatBytes(matches.toRatePerCpuSecond(bytes)),
            formatRoundedPercent(fraction),
            method)
        .explanation(
            "Each allocation zeroes and writes memory, which evicts data from the CPU caches"
                + " and triggers the next GC sooner. The total is exact; the fractions are"
                + " estimated from samples.")
        .remedy(
            "In " + method + ", create buffers and objects once and reuse them for each record.")
        .evidence("allocated", bytes, Unit.BYTES)
        .evidence("fraction allocated by that method", fraction, Unit.FRACTION)
        .stacks(matches.selectStacks(StackMetric.ALLOCATED, null));
  }
}
