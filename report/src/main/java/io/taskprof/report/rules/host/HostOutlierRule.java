package io.taskprof.report.rules.host;

import static io.taskprof.report.format.Phrases.formatList;
import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatRatio;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.analysis.compare.CpuComparison;
import io.taskprof.report.analysis.compare.HostComparison;
import io.taskprof.report.analysis.compare.HostDeviation;
import io.taskprof.report.analysis.compare.PeerGroup;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.Severity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reports the outliers of the {@link HostComparison}, with the findings that explain them. */
public final class HostOutlierRule extends Rule {
  /** Below this, the bytes that an attempt read do not show that it had the same input. */
  private static final long MIN_SIGNIFICANT_READ_BYTES = 16 << 20;

  public HostOutlierRule() {
    super("host-outlier", ReportView.HOSTS_DIFF);
  }

  @Override
  protected boolean dependsOn(Rule other) {
    return other instanceof HostStageRule;
  }

  @Override
  protected @Nullable Finding evaluate(RuleContext context) {
    JobAnalysis analysis = context.analysis;
    Set<String> measuredHosts = new HashSet<>();
    for (HostStageStats stats : analysis.hostStages) {
      measuredHosts.add(stats.host);
    }
    if (measuredHosts.size() == 1) {
      context.addNotMeasured(id + ": there is only one host to compare.");
    }
    if (analysis.hosts.size() < 2) {
      return null;
    }
    Set<String> uncomparedHosts = new TreeSet<>(analysis.hosts);
    uncomparedHosts.removeIf(analysis.hostComparison::isCompared);
    if (!uncomparedHosts.isEmpty()) {
      context.addNotMeasured(
          formatText(
              "%s on %s: too few successful attempts are comparable with other hosts'.",
              id, formatList(uncomparedHosts)));
    }
    return analysis.hostComparison.deviations.isEmpty() ? null : createFinding(context);
  }

  private Finding createFinding(RuleContext context) {
    List<HostDeviation> deviations = context.analysis.hostComparison.deviations;
    Set<String> hosts = context.analysis.hostComparison.outlierHosts;
    Map<String, Double> lostNanosByStage = new LinkedHashMap<>();
    for (HostDeviation deviation : deviations) {
      lostNanosByStage.merge(deviation.stage, deviation.getLostNanos(), Double::sum);
    }
    List<String> stages = Statistics.rankKeys(lostNanosByStage, Integer.MAX_VALUE);
    List<HostDeviation> topStage = new ArrayList<>(deviations);
    topStage.removeIf(deviation -> !deviation.stage.equals(stages.get(0)));
    List<Finding> causes = context.getDependencyFindings();
    causes.removeIf(cause -> !isCause(cause, deviations));
    causes.sort(Comparator.comparingLong(cause -> -cause.lostNanos));

    double lostNanos = Statistics.computeSum(deviations, HostDeviation::getLostNanos);
    double totalNanos = Statistics.computeSum(deviations, HostDeviation::getTotalNanos);
    boolean isSystemOutlier = topStage.stream().anyMatch(deviation -> deviation.isSystemOutlier);
    // The other hosts had the same start-up, so a short-lived JVM limits the severity less.
    double nanosPerJvm =
        (isSystemOutlier ? 2 : 1) * totalNanos / HostDeviation.countJvms(deviations);
    Severity severity = context.computeSeverity(lostNanos / totalNanos, lostNanos, nanosPerJvm);
    for (Finding cause : causes) {
      if (hosts.containsAll(cause.hosts)) {
        lostNanos = Math.max(lostNanos, (double) cause.lostNanos);
        severity = Collections.max(Arrays.asList(severity, cause.severity));
      }
    }
    causes.removeIf(cause -> cause.id.equals(UnattributedSystemCpuRule.ID));

    Finding.Builder finding = createBuilder().severity(severity).lostNanos(Math.round(lostNanos));
    String summary = describeCosts(topStage, finding);
    if (!causes.isEmpty()) {
      summary += describeCauses(causes, hosts);
    } else if (!isSystemOutlier && topStage.stream().allMatch(HostOutlierRule::hasUnknownWork)) {
      summary += " There are no input metrics, so a larger input may explain it.";
      finding.informational();
    } else {
      summary += " The cause is unknown.";
    }
    if (getHosts(topStage).size() < hosts.size()) {
      summary += " Over all stages, the outlier hosts are " + formatList(hosts) + ".";
    }
    HostDifferences.addCounters(context, hosts, finding);
    return finding
        .hosts(hosts)
        .stages(stages)
        .baseline("other hosts")
        .differences(HostDifferences.findSettingDifferences(context.job, hosts, causes))
        .stacks(compareStacks(context.job, topStage))
        .summary(summary)
        .explanation(
            "Each host is compared with the others in the same stage, in equally warm JVMs, and"
                + " without skewed attempts. These hosts are at least 4 standard deviations above"
                + " the others' median. A differing setting is marked as a suspect only if a"
                + " related measurement also differs.")
        .remedy(
            causes.isEmpty()
                ? formatText(
                    "Run `taskprof doctor` on %s and on an unaffected host, and ask their administrator"
                        + " to compare `perf top` on both while the job runs.",
                    hosts.iterator().next())
                : causes.get(0).remedy)
        .build();
  }

  /**
   * Returns whether most hosts of {@code finding} are outliers, and it accounts for at least 30% of
   * their lost time. Run-queue wait cannot cause excess system time.
   */
  private static boolean isCause(Finding finding, List<HostDeviation> deviations) {
    List<HostDeviation> overlapping = new ArrayList<>(deviations);
    overlapping.removeIf(deviation ->
        !finding.hosts.contains(deviation.stats.host) || !finding.stages.contains(deviation.stage));
    return 2 * getHosts(overlapping).size() > finding.hosts.size()
        && finding.lostNanos
            >= 0.3 * Statistics.computeSum(overlapping, HostDeviation::getLostNanos)
        && !(finding.id.equals(CpuStarvationRule.ID)
            && overlapping.stream().anyMatch(deviation -> deviation.isSystemOutlier));
  }

  private static boolean hasUnknownWork(HostDeviation deviation) {
    return deviation.stats.attemptCount < PeerGroup.MIN_BASELINE_ATTEMPTS
        && deviation.stats.attempts.stream()
            .noneMatch(
                attempt -> attempt.hasInputMetrics || attempt.bytes > MIN_SIGNIFICANT_READ_BYTES);
  }

  /** Adds the costs of {@code deviations}, all of one stage, and returns them as sentences. */
  private static String describeCosts(List<HostDeviation> deviations, Finding.Builder finding) {
    WorkUnit unit = HostDeviation.selectCommonUnit(deviations);
    CpuComparison cpu = HostDeviation.sumCpu(deviations, unit);
    double work = Statistics.computeSum(deviations, deviation -> deviation.stats.getWork(unit));
    double attempts = Statistics.computeSum(deviations, deviation -> deviation.stats.attemptCount);
    Set<String> hosts = getHosts(deviations);
    finding
        .evidence(
            "CPU time per " + unit.noun,
            cpu.cpuNanos / work,
            Unit.NANOS,
            cpu.baselineCpuNanos / work)
        .evidence(
            "system fraction of CPU time",
            cpu.getSystemFraction(),
            Unit.FRACTION,
            cpu.getBaselineSystemFraction())
        .evidence("attempts compared per host", Math.rint(attempts / hosts.size()), Unit.COUNT);
    String subject = formatList(hosts) + (hosts.size() == 1 ? " needs" : " need");
    String stage = deviations.get(0).stage;
    if (Statistics.computeSum(deviations, deviation -> deviation.excessNetWallNanos)
        > 2 * Statistics.computeSum(deviations, deviation -> deviation.cpu.getExcessNanos())) {
      double nanos = Statistics.computeSum(deviations, deviation -> deviation.stats.netWallNanos);
      double baselineNanos =
          Statistics.computeSum(deviations, deviation -> deviation.getBaselineNetWallNanos(unit));
      finding.evidence(
          "wall time per " + unit.noun, nanos / work, Unit.NANOS, baselineNanos / work);
      return formatText(
          "%s %s the wall time per %s in stage %s. Most of the excess is off-CPU time.",
          subject, formatRatio(nanos / baselineNanos), unit.noun, stage);
    }
    if (cpu.getCostRatio() < 1.15) {
      return formatText(
          "%s %s %s of the CPU time in stage %s in the kernel, and the other hosts %s.",
          formatList(hosts),
          hosts.size() == 1 ? "spends" : "spend",
          formatRoundedPercent(cpu.getSystemFraction()),
          stage,
          formatRoundedPercent(cpu.getBaselineSystemFraction()));
    }
    double systemFraction =
        Math.max(
            0, Math.min(1, cpu.getExcessSystemNanos() / (cpu.cpuNanos - cpu.baselineCpuNanos)));
    return formatText(
        "%s %s the CPU per %s in stage %s. %s of the excess is %s time.",
        subject,
        formatRatio(cpu.getCostRatio()),
        unit.noun,
        stage,
        formatRoundedPercent(Math.max(systemFraction, 1 - systemFraction)),
        systemFraction >= 0.5 ? "system" : "user");
  }

  private static String describeCauses(List<Finding> causes, Set<String> hosts) {
    Finding first = causes.get(0);
    List<String> otherIds =
        causes.stream().skip(1).map(cause -> cause.id).collect(Collectors.toList());
    return " "
        + (hosts.equals(new HashSet<>(first.hosts)) ? first.causeSummary : first.summary)
        + (otherIds.isEmpty() ? "" : " See also " + formatList(otherIds) + ".");
  }

  /** Compares the stacks of {@code deviations} with those of the other hosts that have samples. */
  private static FindingStacks compareStacks(Job job, List<HostDeviation> deviations) {
    String stage = deviations.get(0).stage;
    Set<String> hosts = getHosts(deviations);
    Set<String> sampledHosts = new HashSet<>();
    job.jvms.stream().filter(JvmProfile::hasSamples).forEach(jvm -> sampledHosts.add(jvm.host));
    StackQuery query =
        StackQuery.of(
                StackMetric.USER,
                StackMetric.SYSTEM,
                StackMetric.IO_WAIT,
                StackMetric.LOCK_WAIT,
                StackMetric.UNKNOWN_WAIT)
            .withThreadKinds(ThreadKind.TASK, ThreadKind.HELPER)
            .withStage(stage);
    StackQueryResult outlierStacks = job.queryStacks(query.withHosts(hosts));
    StackQueryResult allStacks = job.queryStacks(query.withHosts(sampledHosts));
    double outlierMicros = getCpuMicros(outlierStacks);
    double otherMicros = getCpuMicros(allStacks) - outlierMicros;
    if (otherMicros <= 0) {
      StackQuery systemQuery = StackQuery.of(StackMetric.SYSTEM).withStage(stage).withHosts(hosts);
      return FindingStacks.select(job.queryStacks(systemQuery), StackMetric.SYSTEM, null);
    }
    double costRatio = HostDeviation.sumCpu(deviations, WorkUnit.ATTEMPT).getCostRatio();
    return FindingStacks.compare(outlierStacks, allStacks, outlierMicros / costRatio / otherMicros);
  }

  private static double getCpuMicros(StackQueryResult stacks) {
    return (double) (stacks.getTotal(StackMetric.USER) + stacks.getTotal(StackMetric.SYSTEM));
  }

  private static Set<String> getHosts(List<HostDeviation> deviations) {
    return deviations.stream()
        .map(deviation -> deviation.stats.host)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
