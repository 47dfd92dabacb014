package io.taskprof.report.rules.host;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatRatio;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import io.taskprof.report.analysis.compare.HostWorkload;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.SettingAdvice;
import io.taskprof.report.rules.Severity;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Detects a host that received much more of a stage's work per core than the median host. A host
 * that is slower for the same work is a {@code host-outlier}, and one very large attempt is {@code
 * data-skew}. A fast or large host that runs more attempts in the same time is not reported.
 */
public final class HostImbalanceRule extends Rule {
  private static final double MIN_RATIO = 1.75;
  private static final double MIN_EXCESS_NANOS = 2e9;

  public HostImbalanceRule() {
    super("host-imbalance", ReportView.HOSTS);
  }

  @Override
  protected @Nullable Finding evaluate(RuleContext context) {
    Finding largest = null;
    for (JobStage stage : context.job.stages) {
      if (context.analysis.hosts.size() > 1
          && stage.getMissingAttempts() <= 0.1 * stage.startedAttempts
          && !stage.id.endsWith(StageInfo.OTHER_STAGES)) {
        Finding finding = evaluateStage(stage, context);
        if (finding != null && (largest == null || finding.lostNanos > largest.lostNanos)) {
          largest = finding;
        }
      }
    }
    return largest;
  }

  private @Nullable Finding evaluateStage(JobStage stage, RuleContext context) {
    WorkUnit unit = WorkUnit.of(stage.attemptTotals);
    List<HostWorkload> others = HostWorkload.groupByHost(stage.attempts, unit);
    if (others.size() < 2) {
      return null;
    }
    others.sort(Comparator.comparingDouble(host -> host.work / getCores(host)));
    HostWorkload top = others.remove(others.size() - 1);
    double expectedWork =
        getCores(top) * Statistics.computeMedian(others, host -> host.work / getCores(host));
    double expectedNanos =
        getCores(top)
            * Statistics.computeMedian(others, host -> host.totals.wallNanos / getCores(host));
    double attemptWork = Statistics.computeMedian(others, host -> host.work / host.totals.count);
    double maxAttemptWork = getMaxAttemptWork(top, unit);
    double workWithoutSkew = top.work - Math.max(0, maxAttemptWork - attemptWork);
    // Under random scheduling, a host's attempt count varies by about its square root.
    double minExcessWork =
        attemptWork > 0
            ? attemptWork * (1 + 2 * Math.sqrt(expectedWork / attemptWork))
            : 2 * maxAttemptWork;
    if (workWithoutSkew < Math.max(MIN_RATIO * expectedWork, expectedWork + minExcessWork)
        || top.totals.wallNanos
            < Math.max(MIN_RATIO * expectedNanos, expectedNanos + MIN_EXCESS_NANOS)) {
      return null;
    }
    double workRatio = top.work / expectedWork;
    double costRatio =
        top.getNetWallNanosPerUnit()
            / HostWorkload.computeBaseline(others, HostWorkload::getNetWallNanosPerUnit);
    long othersEndMillis = others.stream().mapToLong(host -> host.totals.endMillis).max().orElse(0);
    long savedMillis =
        Math.max(0, top.totals.endMillis - othersEndMillis) * others.size() / (others.size() + 1);
    long stageMillis = stage.attemptTotals.endMillis - stage.attemptTotals.startMillis;
    String summary =
        formatText("In stage %s, %s ", stage.id, top.host) + describeWork(workRatio, costRatio);
    if (savedMillis >= 1000) {
      summary +=
          " An even distribution would end the stage about "
              + formatNanos(1e6 * savedMillis)
              + " sooner.";
    }
    return createBuilder()
        .severity(
            savedMillis >= Math.max(30_000, 0.15 * stageMillis) ? Severity.WARNING : Severity.INFO)
        .lostNanos(savedMillis * 1_000_000)
        .hosts(Collections.singleton(top.host))
        .stages(Collections.singleton(stage.id))
        .summary(summary)
        .explanation(
            "Schedulers prefer the hosts that store the input, and those that request work"
                + " first. Work is compared per core, and a single skewed attempt does not count.")
        .remedy(
            EngineText.withDefault("Distribute the work evenly among the hosts.")
                .withSettings(
                    "Set %s.", SettingAdvice.lowerTo(EngineSetting.SPARK_LOCALITY_WAIT, "0s"))
                .withSettings(
                    "Set %s.",
                    SettingAdvice.setTo(EngineSetting.TEZ_NON_LOCAL_FALLBACK, "true"),
                    SettingAdvice.lowerTo(EngineSetting.TEZ_LOCALITY_DELAY, "0"))
                .with(EngineType.MAPREDUCE, "Distribute the input's blocks with `hdfs balancer`.")
                .select(context))
        .baseline("other hosts")
        .evidence(
            "attempts",
            (double) top.totals.count,
            Unit.COUNT,
            Statistics.computeMedian(others, host -> (double) host.totals.count))
        .evidence("work", workRatio, Unit.RATIO, 1)
        .evidence("total wall time", (double) top.totals.wallNanos, Unit.NANOS, expectedNanos)
        .evidence("wall time per unit of work", costRatio, Unit.RATIO, 1)
        .build();
  }

  private static String describeWork(double workRatio, double costRatio) {
    if (Double.isInfinite(workRatio)) {
      return "received input, and the median of the other hosts received none.";
    }
    return formatText(
        "received %s the work of the median host, and took %s its wall time per unit of"
            + " work. %s",
        formatRatio(workRatio),
        formatRatio(costRatio),
        costRatio < 1.3 ? "The host itself is not slower." : "The host is also slower.");
  }

  private static double getMaxAttemptWork(HostWorkload host, WorkUnit unit) {
    return host.attempts.stream()
        .map(attempt -> attempt.attempt)
        .mapToDouble(
            attempt -> (double) unit.getAmount(attempt.taskMetrics, attempt.count) / attempt.count)
        .max()
        .orElse(0);
  }

  private static double getCores(HostWorkload host) {
    String key = PropertyKeys.HOST_PREFIX + HostSettingKeys.CORES;
    return Math.max(1, ResourceAllocation.getPositiveProperty(host.attempts.get(0).jvm, key));
  }
}
