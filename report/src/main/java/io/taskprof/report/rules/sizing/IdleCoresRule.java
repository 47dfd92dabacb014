package io.taskprof.report.rules.sizing;

import static io.taskprof.profile.EngineSetting.SPARK_DYNAMIC_ALLOCATION;
import static io.taskprof.profile.EngineSetting.SPARK_EXECUTOR_IDLE_TIMEOUT;
import static io.taskprof.profile.EngineSetting.SPARK_SHUFFLE_TRACKING;
import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatCoreSeconds;
import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;
import static io.taskprof.report.format.UnitFormat.formatSignificant;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerType;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.SettingAdvice;
import io.taskprof.report.rules.Severity;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Detects containers that leave at least half of their reserved cores idle. */
public final class IdleCoresRule extends ContainerGroupRule {
  private static final double MIN_SECONDS = 5;
  private static final double HEADROOM = 1.25;

  public IdleCoresRule() {
    super("idle-cores");
  }

  @Override
  @Nullable SizingRecommendation recommend(ContainerGroup group, RuleContext context) {
    double cores = group.allocation.cores;
    double demandedCores = 0;
    for (ContainerUsage container : group.containers) {
      demandedCores =
          Math.max(
              demandedCores, container.seconds >= MIN_SECONDS ? getDemandedCores(container) : 0);
    }
    if (cores < 2
        || group.getMeanSeconds() < MIN_SECONDS
        || demandedCores > cores / 2
        || !checkCoverage(group, context)
        || !checkFacts(group, MissingFacts.findForSettings(group), context)) {
      return null;
    }
    ContainerSettings settings = new ContainerSettings(group);
    // An executor's cores are its task slots, so only slots that never ran a task can be removed.
    long requiredCores = (long) Math.max(1, Math.ceil(HEADROOM * demandedCores));
    requiredCores =
        group.type == ContainerType.EXECUTOR && !settings.hasPodRequest()
            ? Math.max(requiredCores, getPeakSlotCores(group))
            : requiredCores;
    boolean canShrink = requiredCores < cores;
    if (!canShrink && group.type != ContainerType.EXECUTOR) {
      return null;
    }
    double idleCoreSeconds = group.usage.coreSeconds.getIdle();
    String saving =
        group.schedulesCores()
            ? "which saves " + formatCoreSeconds((cores - requiredCores) * group.seconds)
            : "but that frees nothing if YARN schedules by memory alone";
    boolean isSevere =
        group.schedulesCores() && !group.allocation.isCgroupOnly && idleCoreSeconds >= 600;
    return new SizingRecommendation(
        group,
        isSevere ? Severity.WARNING : Severity.INFO,
        idleCoreSeconds,
        formatText(
            "%s used a mean of %s of %s%s.",
            group.getDisplayName(),
            formatSignificant(group.usage.coreSeconds.used / group.seconds),
            formatCount(Math.round(cores), "core"),
            canShrink ? "; " + requiredCores + " would suffice, " + saving : ""),
        canShrink ? settings.formatCores(requiredCores) : describeSlotRemedy(group, context));
  }

  /** Returns the mean number of cores in use, plus the task threads in the run queue. */
  private static double getDemandedCores(ContainerUsage container) {
    Counters taskCounters = container.jvm.lastSnapshot.getGroup(ThreadKind.TASK);
    return (container.usage.coreSeconds.used + taskCounters.get(Counter.RUN_QUEUE_NANOS) / 1e9)
        / container.seconds;
  }

  private static long getPeakSlotCores(ContainerGroup group) {
    double cores = 0;
    for (ContainerUsage container : group.containers) {
      cores =
          Math.max(cores, Math.max(1, getMaxConcurrency(container)) * container.getCoresPerSlot());
    }
    return (long) Math.ceil(cores - 1e-9);
  }

  /** Returns the slot count if attempts are aggregated, because their start times are lost. */
  private static double getMaxConcurrency(ContainerUsage container) {
    TreeMap<Long, Integer> changes = new TreeMap<>();
    for (JobAttempt attempt : container.jvm.attempts) {
      if (attempt.isAggregate()) {
        return container.getSlotCount();
      }
      changes.merge(attempt.attempt.startMillis, 1, Integer::sum);
      changes.merge(attempt.attempt.endMillis, -1, Integer::sum);
    }
    int running = 0;
    int maxRunning = 0;
    for (int change : changes.values()) {
      running += change;
      maxRunning = Math.max(maxRunning, running);
    }
    return maxRunning;
  }

  private static String describeSlotRemedy(ContainerGroup group, RuleContext context) {
    double attemptSeconds =
        group.containers.stream().mapToDouble(ContainerUsage::getAttemptSeconds).sum();
    ContainerUsage first = group.containers.get(0);
    double occupancy = attemptSeconds / (group.seconds * first.getSlotCount());
    if (occupancy >= 0.5) {
      return "their tasks are mostly off-CPU, and fewer cores would only reduce concurrency."
          + " Shorten the waits"
          + (first.getCoresPerSlot() > 1 ? ", or set --conf spark.task.cpus=1" : ".");
    }
    String template = "Use more partitions, or release idle executors with %s.";
    EngineText text = EngineText.withDefault("Use more partitions, or fewer executors.");
    // Without shuffle tracking, which Spark 2.4 lacks, executors need an external shuffle service.
    text =
        Boolean.parseBoolean(group.allocation.getSetting(SPARK_DYNAMIC_ALLOCATION.key))
            ? text.withSettings(template, SettingAdvice.lowerTo(SPARK_EXECUTOR_IDLE_TIMEOUT, "30s"))
            : text.withSettings(
                template,
                SettingAdvice.setTo(SPARK_DYNAMIC_ALLOCATION, "true"),
                SettingAdvice.setTo(SPARK_SHUFFLE_TRACKING, "true"));
    return "task slots were empty "
        + formatRoundedPercent(1 - occupancy)
        + " of the time. "
        + text.select(context);
  }

  @Override
  void describeFinding(ContainerGroup group, Finding.Builder finding) {
    finding.explanation(
        "The recommendation is the CPU time plus run-queue wait of the busiest container,"
            + " with 25% headroom. On YARN, a saving is stated only if the scheduler is known to"
            + " count cores, as the Fair Scheduler and DominantResourceCalculator do.");
    addCoreEvidence(group, finding);
  }
}
