package io.taskprof.report.model.fleet;

import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.CpuMemoryUsage;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.analysis.usage.SchedulerLimits;
import io.taskprof.report.analysis.usage.TimeBuckets;
import io.taskprof.report.analysis.usage.WallTimeBreakdown;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.List;

/** What a fleet report retains of one JVM's profile. Strings are interned, because they repeat. */
final class ContainerSummary {
  private static final int MAX_BUCKETS = 12;
  private static final int MIN_BUCKET_SECONDS = 300;

  /** Empty for a JVM without an engine. */
  final String applicationId;

  /** The application name, or the main class of a JVM without an engine. */
  final String name;

  final String user;
  final String queue;
  final String host;
  final long startMillis;
  final long endMillis;

  // The reserved resources; 0 if unknown.
  final double cores;
  final double memoryMb;

  final double peakMb;

  final SchedulerLimits limits;

  // The host's physical resources; 0 if unknown.
  final double hostCores;
  final double hostMemoryMb;

  final boolean isMaster;
  final CpuMemoryUsage usage;
  final WallTimeBreakdown wallTime;
  final List<StageStats> stages = new ArrayList<>(1);

  /** The number of attempts that the engine started in the job; 0 unless this is a master. */
  final long startedAttempts;

  /** {@link #usage} in equal-width buckets over the JVM's lifetime. */
  private final CpuMemoryUsage[] timeline;

  /** The totals of this JVM's attempts in one stage. */
  static final class StageStats {
    final String stage;
    final long attempts;
    final double bytes;
    final double records;
    final double cpuSeconds;
    final double systemSeconds;

    StageStats(String stage, AttemptTotals totals) {
      this.stage = stage.intern();
      attempts = totals.count;
      bytes = (double) WorkUnit.BYTE.getAmount(totals);
      records = (double) WorkUnit.RECORD.getAmount(totals);
      cpuSeconds = totals.counters.getCpuNanos() / 1e9;
      systemSeconds = totals.counters.getSystemNanos() / 1e9;
    }

    double getAmount(WorkUnit unit) {
      return unit == WorkUnit.RECORD ? records : unit == WorkUnit.BYTE ? bytes : (double) attempts;
    }
  }

  ContainerSummary(Profile profile) {
    JvmProfile jvm = Job.of(profile).jvms.get(0);
    ContainerUsage container = new ContainerUsage(jvm);
    applicationId = jvm.getProperty(PropertyKeys.APPLICATION_ID).intern();
    String nameKey =
        applicationId.isEmpty() ? PropertyKeys.MAIN_CLASS : PropertyKeys.APPLICATION_NAME;
    name = jvm.getProperty(nameKey).intern();
    user = jvm.getProperty(PropertyKeys.USER).intern();
    queue = jvm.getProperty(PropertyKeys.QUEUE).intern();
    host = jvm.host.intern();
    startMillis = jvm.startMillis;
    endMillis = jvm.endMillis;
    cores = container.allocation.cores;
    memoryMb = container.allocation.memoryMb;
    peakMb = container.peak.residentMb;
    limits = container.allocation.limits;
    hostCores = getHostSetting(jvm, HostSettingKeys.CORES);
    hostMemoryMb = getHostSetting(jvm, HostSettingKeys.MEMORY_MB);
    isMaster = jvm.isMaster();
    usage = container.usage;
    wallTime =
        jvm.attempts.isEmpty()
            ? WallTimeBreakdown.NONE
            : WallTimeBreakdown.of(container, jvm.attempts);
    container
        .getAttemptsByStage()
        .forEach(
            (stage, attempts) -> stages.add(new StageStats(stage, AttemptTotals.of(attempts))));
    startedAttempts = profile.stages.stream().mapToLong(stage -> stage.attemptCount).sum();
    timeline = computeTimeline(container);
  }

  private static double getHostSetting(JvmProfile jvm, String key) {
    return ResourceAllocation.getPositiveProperty(jvm, PropertyKeys.HOST_PREFIX + key);
  }

  private CpuMemoryUsage[] computeTimeline(ContainerUsage container) {
    int bucketCount = (int) Math.min(MAX_BUCKETS, container.seconds / MIN_BUCKET_SECONDS);
    if (bucketCount < 2) {
      return new CpuMemoryUsage[] {usage};
    }
    TimeBuckets buckets = new TimeBuckets(startMillis, endMillis, bucketCount);
    CpuMemoryUsage[] sums = buckets.createUsageArray();
    container.intervals.forEach(interval ->
        buckets.distribute(interval.startMillis, interval.endMillis, interval.usage, sums));
    return sums;
  }

  /** Adds this JVM's usage to the {@code sums} of the {@code buckets} in which it occurred. */
  void addUsageTo(TimeBuckets buckets, CpuMemoryUsage[] sums) {
    long lifetimeMillis = endMillis - startMillis;
    for (int i = 0; i < timeline.length; i++) {
      long fromMillis = startMillis + lifetimeMillis * i / timeline.length;
      long toMillis = startMillis + lifetimeMillis * (i + 1) / timeline.length;
      buckets.distribute(fromMillis, toMillis, timeline[i], sums);
    }
  }

  /** Of two copies of one JVM, returns the later one; on a tie, the one with more stages. */
  ContainerSummary selectBetterCopy(ContainerSummary other) {
    if (endMillis != other.endMillis) {
      return endMillis > other.endMillis ? this : other;
    }
    return stages.size() >= other.stages.size() ? this : other;
  }

  static CpuMemoryUsage sumUsage(List<ContainerSummary> containers) {
    return containers.stream()
        .map(container -> container.usage)
        .reduce(CpuMemoryUsage.NONE, CpuMemoryUsage::plus);
  }

  static WallTimeBreakdown sumWallTime(List<ContainerSummary> containers) {
    return containers.stream()
        .map(container -> container.wallTime)
        .reduce(WallTimeBreakdown.NONE, WallTimeBreakdown::plus);
  }
}
