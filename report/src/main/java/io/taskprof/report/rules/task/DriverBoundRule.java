package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatNanos;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Detects a Spark driver that computes while no task runs. The time lost is elapsed time. */
public final class DriverBoundRule extends Rule {
  /** Any application's first queries are planned by code that is not compiled yet. */
  private static final double PLANNING_WARM_UP_NANOS = 2e9;

  private static final double MIN_LOST_NANOS = 3e9;
  private static final double MIN_LOST_FRACTION = 0.2;

  public DriverBoundRule() {
    super("driver-bound", ReportView.CPU_STACKS);
  }

  @Override
  protected @Nullable Finding evaluate(RuleContext context) {
    Job job = context.job;
    if (context.analysis.engine != EngineType.SPARK || job.applicationIds.size() > 1) {
      return null;
    }
    for (JvmProfile jvm : job.jvms) {
      if (jvm.isMaster()) {
        return hasAllStages(job) ? evaluateDriver(jvm, context) : null;
      }
    }
    return null;
  }

  /** Without an attempt of each stage that ran, the executors may only seem idle. */
  private static boolean hasAllStages(Job job) {
    long missingCount = 0;
    for (JobStage stage : job.stages) {
      missingCount += stage.attempts.isEmpty() ? stage.startedAttempts : 0;
    }
    return !job.attempts.isEmpty() && missingCount <= 0.05 * job.attemptTotals.count;
  }

  private @Nullable Finding evaluateDriver(JvmProfile driver, RuleContext context) {
    double wallNanos = 1e6 * (driver.endMillis - driver.startMillis);
    double idleNanos = computeIdleNanos(context.job, driver.startMillis, driver.endMillis);
    double minLostNanos = Math.max(MIN_LOST_NANOS, MIN_LOST_FRACTION * wallNanos);
    if (idleNanos < minLostNanos) {
      return null;
    }
    Map<DriverActivity, Double> nanosByActivity = sumActivities(driver, context.job);
    nanosByActivity.computeIfPresent(
        DriverActivity.PLANNING, (unused, nanos) -> nanos - PLANNING_WARM_UP_NANOS);
    if (nanosByActivity.isEmpty()) {
      return null;
    }
    DriverActivity activity = Statistics.rankKeys(nanosByActivity, 1).get(0);
    double cpuNanos = nanosByActivity.getOrDefault(activity, 0.0);
    double lostNanos = Math.min(idleNanos, cpuNanos * getElapsedPerCpuTime(driver));
    if (cpuNanos < MIN_LOST_NANOS || lostNanos < minLostNanos) {
      return null;
    }
    FindingStacks stacks = selectStacks(driver, activity, context.job);
    String callSite =
        DriverActivity.describeCallSite(
            stacks
                .filter(stack -> !DriverActivity.describeCallSite(stack).isEmpty())
                .selectLargestGroup(DriverActivity::describeCallSite)
                .getTopStack());
    return createBuilder()
        .severity(context.computeSeverity(lostNanos / wallNanos, lostNanos, wallNanos))
        .lostNanos(Math.round(lostNanos))
        .hosts(Collections.singleton(driver.host))
        .summary(
            "No task runs for %s of the application's %s, mainly because the driver %s.%s",
            formatRoundedPercent(idleNanos / wallNanos),
            formatNanos(wallNanos),
            activity.description,
            callSite.isEmpty() ? "" : " The top call is " + callSite + ".")
        .explanation(
            "The executors stay reserved while the driver works, so more of them would not help."
                + " The time lost is the driver's CPU time and run-queue wait in that work, without start-up.")
        .remedy(selectRemedy(activity, callSite))
        .evidence("time without a running task", idleNanos, Unit.NANOS)
        .stacks(stacks)
        .build();
  }

  /** Returns (CPU time + run-queue wait) / CPU time of the driver's busiest application thread. */
  private static double getElapsedPerCpuTime(JvmProfile driver) {
    Counters busiest = Counters.NONE;
    for (ThreadUsage thread : driver.threads) {
      if (thread.kind == ThreadKind.OTHER
          && thread.counters.getCpuNanos() > busiest.getCpuNanos()) {
        busiest = thread.counters;
      }
    }
    return 1 + (double) busiest.get(Counter.RUN_QUEUE_NANOS) / Math.max(1, busiest.getCpuNanos());
  }

  /** Returns the part of an interval in which no stage ran. Stages are sorted by start time. */
  private static double computeIdleNanos(Job job, long startMillis, long endMillis) {
    long idleMillis = 0;
    long idleSinceMillis = startMillis;
    for (JobStage stage : job.stages) {
      if (stage.attempts.isEmpty() || stage.attemptTotals.startMillis >= endMillis) {
        break;
      }
      idleMillis += Math.max(0, stage.attemptTotals.startMillis - idleSinceMillis);
      idleSinceMillis = Math.max(idleSinceMillis, stage.attemptTotals.endMillis);
    }
    return 1e6 * (idleMillis + Math.max(0, endMillis - idleSinceMillis));
  }

  /**
   * Returns the CPU time of each activity that has a remedy. Each table of stacks counts at most as
   * much as the idle time in its interval, which omits work that overlaps with tasks.
   */
  private static Map<DriverActivity, Double> sumActivities(JvmProfile driver, Job job) {
    Map<DriverActivity, Double> nanosByActivity = new EnumMap<>(DriverActivity.class);
    Map<CallStack, DriverActivity> activityCache = new HashMap<>();
    for (WeightedStacks table : driver.profile.weightedStacks) {
      if (table.labels.kind != ThreadKind.OTHER
          || (table.metric != StackMetric.USER && table.metric != StackMetric.SYSTEM)) {
        continue;
      }
      double idleNanos = computeIdleNanos(job, table.startMillis, table.endMillis);
      double nanosPerAmount = Math.min(1e3, idleNanos / Math.max(1, table.getTotal()));
      for (int row = 0; row < table.size(); row++) {
        DriverActivity activity =
            activityCache.computeIfAbsent(table.getStack(row), DriverActivity::classify);
        if (!activity.description.isEmpty()) {
          nanosByActivity.merge(activity, nanosPerAmount * table.getAmount(row), Double::sum);
        }
      }
    }
    return nanosByActivity;
  }

  private static FindingStacks selectStacks(JvmProfile driver, DriverActivity activity, Job job) {
    StackQuery query =
        StackQuery.of(StackMetric.USER)
            .withThreadKinds(ThreadKind.OTHER)
            .withHosts(Collections.singleton(driver.host));
    return FindingStacks.select(job.queryStacks(query), StackMetric.USER, null)
        .filter(stack -> DriverActivity.classify(stack) == activity);
  }

  private static String selectRemedy(DriverActivity activity, String callSite) {
    switch (activity) {
      case PLANNING:
        return callSite.startsWith("Dataset.withColumn")
            ? "Build all columns in one select(), because each withColumn() analyses the whole plan again."
            : "Plan less: replace a loop of similar queries with one query, and end a plan that"
                + " grows in a loop with checkpoint().";
      case LISTING:
        return "List fewer files: read only the partition directories that the job needs, and"
            + " reuse the DataFrame.";
      case COLLECTING:
        return "Aggregate or write the rows on the executors instead of collecting them.";
      default:
        return "Move this work into a transformation, so that the executors share it.";
    }
  }
}
