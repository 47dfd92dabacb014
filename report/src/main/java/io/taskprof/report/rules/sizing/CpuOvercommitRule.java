package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatCoreSeconds;
import static io.taskprof.report.format.UnitFormat.formatSignificant;

import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerType;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.Severity;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Detects containers whose mean CPU usage exceeds their reserved cores. */
public final class CpuOvercommitRule extends ContainerGroupRule {
  private static final double MIN_SECONDS = 3;
  private static final double MIN_RATIO = 1.3;

  public CpuOvercommitRule() {
    super("cpu-overcommit");
  }

  @Override
  @Nullable SizingRecommendation recommend(ContainerGroup group, RuleContext context) {
    double reservedCores = group.allocation.cores;
    // Excludes the JIT compiler, which uses an extra core during start-up under any setting.
    double usedCores =
        group.usage.coreSeconds.used / group.seconds
            - getMeanCores(group, ThreadKind.JIT)
            - getMeanCores(group, ThreadKind.PROFILER);
    if (reservedCores == 0
        || group.getMeanSeconds() < MIN_SECONDS
        || usedCores < MIN_RATIO * reservedCores) {
      return null;
    }
    double excessCoreSeconds = (usedCores - reservedCores) * group.seconds;
    long requiredCores =
        (long) Math.max(Math.floor(reservedCores) + 1, Math.ceil(usedCores - 0.25));
    long gcThreads = (long) Math.ceil(reservedCores);
    boolean isCausedByGcThreads =
        getMeanCores(group, ThreadKind.GC) >= (usedCores - reservedCores) / 2
            && ResourceAllocation.getPositiveProperty(
                    group.containers.get(0).jvm, PropertyKeys.GC_THREADS)
                > gcThreads;
    return new SizingRecommendation(
        group,
        excessCoreSeconds >= 60 ? Severity.WARNING : Severity.INFO,
        excessCoreSeconds,
        formatText(
            "%s used a mean of %s cores and reserved %s, an excess of %s.",
            group.getDisplayName(),
            formatSignificant(usedCores),
            formatSignificant(reservedCores),
            formatCoreSeconds(excessCoreSeconds)),
        isCausedByGcThreads
            ? "the GC threads are the cause; add -XX:ParallelGCThreads="
                + gcThreads
                + " -XX:ConcGCThreads=1 to the JVM's options."
            : describeCoresRemedy(group, requiredCores));
  }

  private static String describeCoresRemedy(ContainerGroup group, long requiredCores) {
    List<String> missingFacts = MissingFacts.findForSettings(group);
    if (group.allocation.isOnYarn && group.limits.maximumCores == 0) {
      missingFacts.add(MissingFacts.MAXIMUM_CORES);
    }
    if (!missingFacts.isEmpty()) {
      return MissingFacts.formatRemedy(missingFacts);
    }
    ContainerSettings settings = new ContainerSettings(group);
    long maximumCores = (long) getMaximumCores(group);
    long cores = Math.min(requiredCores, maximumCores);
    StringJoiner options = new StringJoiner(" ");
    long coresPerTask = 0;
    if (group.type == ContainerType.EXECUTOR && !settings.hasPodRequest()) {
      // Raising spark.executor.cores alone would only add task slots.
      long slots = (long) group.containers.get(0).getSlotCount();
      coresPerTask = Math.max(1, Math.min(maximumCores, (requiredCores + slots - 1) / slots));
      cores = coresPerTask * Math.min(slots, maximumCores / coresPerTask);
    }
    if (cores > group.allocation.cores) {
      options.add(settings.formatCores(cores));
    }
    if (coresPerTask > group.containers.get(0).getCoresPerSlot()) {
      options.add("`--conf spark.task.cpus=" + coresPerTask + "`");
    }
    if (options.length() == 0) {
      return "no container can reserve more cores, so use fewer threads in each task.";
    }
    return options
        + (group.schedulesCores()
            ? ""
            : " (the Capacity Scheduler counts cores only with DominantResourceCalculator)");
  }

  /** Outside YARN, a request must fit the host, and a pod's must not exceed its CPU limit. */
  private static double getMaximumCores(ContainerGroup group) {
    if (group.allocation.isOnYarn) {
      return group.limits.maximumCores;
    }
    double hostCores =
        ResourceAllocation.getPositiveProperty(
            group.containers.get(0).jvm, PropertyKeys.HOST_PREFIX + HostSettingKeys.CORES);
    double podLimit =
        ResourceAllocation.parseCpuQuantity(
            group.allocation.getSetting(group.type.overridePrefix + "limit.cores"));
    double maximumCores = hostCores > 0 ? hostCores : Integer.MAX_VALUE;
    return podLimit > 0 ? Math.min(podLimit, maximumCores) : maximumCores;
  }

  private static double getMeanCores(ContainerGroup group, ThreadKind kind) {
    double nanos =
        Statistics.computeSum(
            group.containers,
            container -> (double) container.jvm.lastSnapshot.getGroup(kind).getCpuNanos());
    return nanos / 1e9 / group.seconds;
  }

  @Override
  void describeFinding(ContainerGroup group, Finding.Builder finding) {
    finding.explanation(
        "The scheduler places containers by their reservations. On a full host these"
            + " containers slow the others, and under a CPU quota they are throttled. JIT and"
            + " profiler threads are excluded.");
    addCoreEvidence(group, finding);
    finding.evidence("cores used by GC threads", getMeanCores(group, ThreadKind.GC), Unit.COUNT);
  }
}
