package io.taskprof.report.rules.task;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatNanos;

import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.compare.AttemptStats;
import io.taskprof.report.analysis.compare.PeerGroup;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rule for individual attempts that take at least 1 s and 50% longer than their peers' median.
 */
abstract class SlowAttemptRule extends Rule {
  private static final int MAX_LISTED_ATTEMPTS = 5;

  /** An attempt, with the median net wall time of its peers. */
  static final class SlowAttempt {
    final AttemptStats stats;
    final PeerGroup group;
    final double medianNanos;

    /** See {@link AttemptStats#computeInputFraction}. */
    final double peerInputFraction;

    SlowAttempt(AttemptStats stats, PeerGroup group, double medianNanos, double peerInputFraction) {
      this.peerInputFraction = peerInputFraction;
      this.stats = stats;
      this.group = group;
      this.medianNanos = medianNanos;
    }

    double getLostNanos() {
      return stats.netWallNanos - medianNanos;
    }
  }

  SlowAttemptRule(String id, ReportView view) {
    super(id, view);
  }

  abstract boolean isMatch(SlowAttempt slow, RuleContext context);

  /**
   * {@code slowAttempts} are in descending order of lost time. {@code stacks} are the first one's.
   */
  abstract void describeFinding(
      List<SlowAttempt> slowAttempts,
      FindingStacks stacks,
      RuleContext context,
      Finding.Builder finding);

  /** Returns whether a larger input explains most of the delay. */
  static boolean isSkewed(SlowAttempt slow) {
    AttemptStats stats = slow.stats;
    if (stats.hasInputMetrics) {
      return stats.getInputRatio() >= 2
          && stats.netWallNanos < 3 * stats.getInputRatio() * slow.medianNanos;
    }
    // An engine's task that counts no input reads mainly classes.
    if (!slow.group.stage.attempts.get(0).jvm.getProperty(PropertyKeys.ENGINE).isEmpty()) {
      return false;
    }
    // Bytes read indicate more input only if user time grew with them, not just system time.
    double medianSystemNanos =
        AttemptStats.computeMedian(slow.group.stageAttempts, peer -> peer.systemNanos);
    return stats.getInputRatio() >= 1.5
        && stats.getWorkFactor() >= 1.5
        && stats.systemNanos
            <= 2 * stats.getWorkFactor() * medianSystemNanos + 0.15 * stats.getCpuNanos();
  }

  @Override
  protected final @Nullable Finding evaluate(RuleContext context) {
    List<SlowAttempt> slowAttempts = new ArrayList<>();
    for (PeerGroup group : context.analysis.peerGroups) {
      if (AttemptStats.countAttempts(group.stageAttempts) >= PeerGroup.MIN_BASELINE_ATTEMPTS) {
        double medianNanos =
            AttemptStats.computeMedian(group.getBaselineAttempts(), peer -> peer.netWallNanos);
        double inputFraction = AttemptStats.computeInputFraction(group.getBaselineAttempts());
        for (AttemptStats stats : group.attempts) {
          SlowAttempt slow = new SlowAttempt(stats, group, medianNanos, inputFraction);
          if (stats.count == 1
              && slow.getLostNanos() >= Math.max(1e9, medianNanos / 2)
              && isMatch(slow, context)) {
            slowAttempts.add(slow);
          }
        }
      }
    }
    if (slowAttempts.isEmpty()) {
      return null;
    }
    slowAttempts.sort(Comparator.comparingDouble(slow -> -slow.getLostNanos()));
    double lostNanos = Statistics.computeSum(slowAttempts, SlowAttempt::getLostNanos);
    SlowAttempt slowest = slowAttempts.get(0);
    // In a stage with many waves of attempts, one slow attempt hardly delays the end.
    AttemptTotals stage = slowest.group.stage.attemptTotals;
    double stageDelayFraction =
        2 * slowest.getLostNanos() / (1e6 * Math.max(1, stage.endMillis - stage.startMillis));
    double fraction =
        Math.min(slowest.getLostNanos() / slowest.stats.netWallNanos, stageDelayFraction);
    FindingStacks stacks = compareStacks(context.job, slowest);
    Finding.Builder finding =
        createBuilder()
            .severity(context.computeSeverity(fraction, lostNanos, slowest.getLostNanos()))
            .lostNanos(Math.round(lostNanos))
            .hosts(new TreeSet<>(listValues(slowAttempts, slow -> slow.stats.host)))
            .stages(listValues(slowAttempts, slow -> slow.group.stage.id))
            .attempts(
                Aggregations.limit(
                    listValues(slowAttempts, slow -> slow.stats.id), MAX_LISTED_ATTEMPTS))
            .baseline("median attempt")
            .evidence("net wall time", slowest.stats.netWallNanos, Unit.NANOS, slowest.medianNanos)
            .stacks(stacks);
    describeFinding(slowAttempts, stacks, context, finding);
    return finding.build();
  }

  private static List<String> listValues(
      List<SlowAttempt> slowAttempts, Function<SlowAttempt, String> toValue) {
    return slowAttempts.stream().map(toValue).collect(Collectors.toList());
  }

  static String describeAttempt(SlowAttempt slow) {
    return formatText(
        "In stage %s, attempt %s on %s", slow.group.stage.id, slow.stats.id, slow.stats.host);
  }

  /** Returns a phrase that follows "took", and starts with the wall time that the tables show. */
  static String describeDuration(SlowAttempt slow) {
    String wall = formatNanos(slow.stats.wallNanos);
    String netWall = formatNanos(slow.stats.netWallNanos);
    return wall
        + (slow.stats.netWallNanos > 0.98 * slow.stats.wallNanos
            ? ""
            : ", or " + netWall + " without run-queue and shuffle wait,")
        + " against a median of "
        + formatNanos(slow.medianNanos);
  }

  static String describeOthers(List<SlowAttempt> slowAttempts) {
    return slowAttempts.size() == 1
        ? ""
        : " This also applies to " + formatCount(slowAttempts.size() - 1, "more attempt") + ".";
  }

  private static FindingStacks compareStacks(Job job, SlowAttempt slow) {
    StackQuery query =
        StackQuery.of(
                StackMetric.USER,
                StackMetric.SYSTEM,
                StackMetric.IO_WAIT,
                StackMetric.LOCK_WAIT,
                StackMetric.PARK,
                StackMetric.GC_PAUSE,
                StackMetric.UNKNOWN_WAIT)
            .withThreadKinds(ThreadKind.TASK)
            .withStage(slow.group.stage.id);
    return FindingStacks.compare(
        job.queryStacks(query.withAttempt(slow.stats.id)),
        job.queryStacks(query),
        1.0 / (slow.group.stage.attemptTotals.count - 1));
  }
}
