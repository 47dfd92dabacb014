package io.taskprof.report.rules.task;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.report.analysis.compare.AttemptStats;
import io.taskprof.report.analysis.compare.PeerGroup;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.SettingAdvice;
import java.util.List;

/** Detects slow attempts that neither their input nor their host explains. */
public final class StragglerRule extends SlowAttemptRule {
  /** The allowance for warm-up, if the baseline attempts may be warmer than the slow one. */
  private static final double WARM_UP_NANOS = 5e9;

  /** The allowance for a cold attempt if no other attempt shows the cost of warm-up. */
  private static final double UNKNOWN_WARM_UP_NANOS = 30e9;

  private static final String CPU_REMEDY =
      "Search this attempt's input for records that are expensive in the stacks shown,"
          + " such as a very large value, a join key with many matches, or text on which a"
          + " regex backtracks.";

  public StragglerRule() {
    super("straggler", ReportView.ATTEMPTS_DIFF);
  }

  @Override
  boolean isMatch(SlowAttempt slow, RuleContext context) {
    AttemptStats attempt = slow.stats;
    double inputScale = Math.max(1, attempt.getInputRatio() / slow.peerInputFraction);
    double baselineNanos = Math.max(slow.medianNanos, getColdPeerNanos(slow));
    double expectedNanos = baselineNanos * (attempt.hasInputMetrics ? inputScale : 1);
    boolean isOnOutlierHost =
        context.analysis.hostComparison.getDeviations(attempt.host).stream()
            .anyMatch(deviation ->
                deviation.stage.equals(slow.group.stage.id)
                    && (deviation.isSystemOutlier
                        || deviation.stats.attemptCount > 1
                        || attempt.hasInputMetrics));
    return attempt.netWallNanos
            >= Math.max(2 * expectedNanos, expectedNanos + getToleranceNanos(slow.group))
        && !isSkewed(slow)
        && !isOnOutlierHost;
  }

  /** Returns the time of the other attempt in a cold group of two, and otherwise 0. */
  private static double getColdPeerNanos(SlowAttempt slow) {
    List<AttemptStats> peers = slow.group.attempts;
    return slow.group.isCold && peers.size() == 2
        ? peers.get(1 - peers.indexOf(slow.stats)).netWallNanos
        : 0;
  }

  /** Even cold attempts differ in the classes that their JVMs' earlier stages have loaded. */
  private static double getToleranceNanos(PeerGroup group) {
    if (group.isCold) {
      return group.attempts.size() == 1 ? UNKNOWN_WARM_UP_NANOS : WARM_UP_NANOS;
    }
    return group.getBaselineAttempts().size() > group.attempts.size() ? WARM_UP_NANOS : 2e9;
  }

  @Override
  void describeFinding(
      List<SlowAttempt> slowAttempts,
      FindingStacks stacks,
      RuleContext context,
      Finding.Builder finding) {
    SlowAttempt slowest = slowAttempts.get(0);
    AttemptStats attempt = slowest.stats;
    List<AttemptStats> peers = slowest.group.getBaselineAttempts();
    double medianUserNanos = AttemptStats.computeMedian(peers, peer -> peer.userNanos);
    double medianSystemNanos = AttemptStats.computeMedian(peers, peer -> peer.systemNanos);
    double excessCpuNanos = attempt.getCpuNanos() - medianUserNanos - medianSystemNanos;
    boolean isCpuBound = excessCpuNanos >= slowest.getLostNanos() / 2;
    finding
        .summary(
            "%s took %s. Most of the difference is %s time.%s",
            describeAttempt(slowest),
            describeDuration(slowest),
            isCpuBound ? "CPU" : "off-CPU",
            describeOthers(slowAttempts))
        .explanation(
            "A stage ends when its last attempt ends. "
                + (attempt.hasInputMetrics
                    ? "The input size does not explain the delay."
                    : "There are no input metrics, so a larger input may explain the delay.")
                + " These times exclude run-queue wait and shuffle wait.")
        .remedy(isCpuBound ? CPU_REMEDY : selectWaitRemedy(attempt, stacks, context))
        .evidence("user time", attempt.userNanos, Unit.NANOS, medianUserNanos)
        .evidence("system time", attempt.systemNanos, Unit.NANOS, medianSystemNanos);
  }

  private static String selectWaitRemedy(
      AttemptStats attempt, FindingStacks stacks, RuleContext context) {
    String method = stacks.findTopMethod();
    if (FrameOrigin.of(method) == FrameOrigin.JOB) {
      return "Add a timeout and a retry to the call in " + method + " that was blocked.";
    }
    String speculate = "If the tasks have no side effects, set %s.";
    EngineSetting mapReduceSetting =
        attempt.readsShuffle
            ? EngineSetting.MAPREDUCE_REDUCE_SPECULATION
            : EngineSetting.MAPREDUCE_MAP_SPECULATION;
    return EngineText.withDefault(
            "Check the disks of " + attempt.host + " and the services that this attempt used.")
        .withSettings(speculate, SettingAdvice.setTo(mapReduceSetting, "true"))
        .withSettings(speculate, SettingAdvice.setTo(EngineSetting.SPARK_SPECULATION, "true"))
        .withSettings(speculate, SettingAdvice.setTo(EngineSetting.TEZ_SPECULATION, "true"))
        .select(context);
  }
}
