package io.taskprof.report.rules.task;

import static io.taskprof.report.format.Phrases.formatStages;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.report.analysis.metrics.AttemptTimes;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.SettingAdvice;
import io.taskprof.report.rules.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Detects attempts so short that their {@link JvmOverhead} is at least 40% of the CPU time. */
public final class ShortTasksRule extends Rule {
  /** The limits of the mean duration for attempts in dedicated JVMs and in shared JVMs. */
  private static final double MAX_DEDICATED_ATTEMPT_NANOS = 10e9;

  private static final double MAX_SHARED_ATTEMPT_NANOS = 0.05e9;

  /** With fewer attempts, merging them would save only seconds. */
  private static final int WARNING_JVM_COUNT = 20;

  private static final int WARNING_ATTEMPT_COUNT = 2_000;

  public ShortTasksRule() {
    super("tiny-tasks", ReportView.ATTEMPTS);
  }

  @Override
  protected boolean dependsOn(Rule other) {
    return other instanceof SmallFilesRule;
  }

  @Override
  protected @Nullable Finding evaluate(RuleContext context) {
    Map<String, Double> lostByStage = new LinkedHashMap<>();
    List<JobAttempt> shortAttempts = new ArrayList<>();
    boolean isAboveWarningCount = false;
    for (JobStage stage : context.job.stages) {
      AttemptTotals totals = stage.attemptTotals;
      boolean hasDedicatedJvms =
          stage.attempts.stream()
              .allMatch(attempt -> attempt.jvm.attempts.size() == 1 && !attempt.isAggregate());
      double minCount = hasDedicatedJvms ? 4 : WARNING_ATTEMPT_COUNT / 10.0;
      double meanNanos =
          AttemptTimes.getNetWallNanos((double) totals.wallNanos, totals.counters) / totals.count;
      if (totals.count < minCount
          || meanNanos
              > (hasDedicatedJvms ? MAX_DEDICATED_ATTEMPT_NANOS : MAX_SHARED_ATTEMPT_NANOS)) {
        continue;
      }
      JvmOverhead overhead = new JvmOverhead(stage.attempts);
      if (overhead.isExcessive() && !hasSmallFiles(stage, context)) {
        lostByStage.put(stage.id, overhead.getSavingNanos());
        shortAttempts.addAll(stage.attempts);
        isAboveWarningCount |=
            Math.max(totals.count, stage.startedAttempts)
                >= (hasDedicatedJvms ? WARNING_JVM_COUNT : WARNING_ATTEMPT_COUNT);
      }
    }
    if (shortAttempts.isEmpty()) {
      return null;
    }
    AttemptTotals totals = AttemptTotals.of(shortAttempts);
    List<String> stages = Statistics.rankKeys(lostByStage, Integer.MAX_VALUE);
    double meanNanos = (double) totals.wallNanos / totals.count;
    JvmOverhead overhead = new JvmOverhead(shortAttempts);
    double lostNanos = overhead.getSavingNanos();
    return createBuilder()
        .severity(isAboveWarningCount && lostNanos >= 20e9 ? Severity.WARNING : Severity.INFO)
        .lostNanos(Math.round(lostNanos))
        .hosts(
            shortAttempts.stream()
                .map(attempt -> attempt.host)
                .sorted()
                .collect(Collectors.toList()))
        .stages(stages)
        .summary(
            "In %s, %s ran for a mean of %s, and their JVMs spent %s of their CPU time on" + " %s.",
            formatStages(stages),
            formatCount(totals.count, "attempt"),
            formatNanos(meanNanos),
            formatRoundedPercent(overhead.getFraction()),
            overhead.jitNanos > 0
                ? "start-up, engine overhead and JIT compilation"
                : "engine overhead")
        .explanation(
            "Each JVM loads and compiles the same classes, and the engine schedules, sends and"
                + " reports each task. Fewer, longer tasks incur this overhead less often.")
        .remedy(selectRemedy(totals, context))
        .evidence("mean wall time per attempt", meanNanos, Unit.NANOS)
        .evidence("CPU time outside attempts", overhead.outsideNanos, Unit.NANOS)
        .evidence("CPU time of JIT threads", overhead.jitNanos, Unit.NANOS)
        .build();
  }

  private static boolean hasSmallFiles(JobStage stage, RuleContext context) {
    for (Finding smallFiles : context.getDependencyFindings()) {
      if (smallFiles.stages.contains(stage.id)) {
        return true;
      }
    }
    return false;
  }

  private static String selectRemedy(AttemptTotals totals, RuleContext context) {
    boolean readsShuffle = totals.getTaskMetric(TaskMetricKeys.SHUFFLE_BYTES_IN) > 0;
    return EngineText.withDefault("Give each JVM more input.")
        .with(
            EngineType.MAPREDUCE,
            readsShuffle
                ? "Lower mapreduce.job.reduces until each task runs for at least 1 min."
                : "Give each map at least 1 min of input: raise"
                    + " mapreduce.input.fileinputformat.split.minsize, or read small files with"
                    + " CombineTextInputFormat.")
        .with(
            EngineType.SPARK,
            readsShuffle
                ? "Use fewer partitions: lower spark.sql.shuffle.partitions, or an RDD's numPartitions."
                : "Use fewer partitions: call coalesce() on the input.")
        .withSettings("Set %s.", SettingAdvice.setTo(EngineSetting.TEZ_CONTAINER_REUSE, "true"))
        .with(EngineType.TEZ, "Raise tez.grouping.min-size.")
        .select(context);
  }
}
