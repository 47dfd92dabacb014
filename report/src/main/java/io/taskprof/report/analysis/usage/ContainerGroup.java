package io.taskprof.report.analysis.usage;

import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.format.Phrases;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Deployment;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** An application's containers of one type and size, which one setting resizes together. */
public final class ContainerGroup {
  private static final long MIN_PROFILED_ATTEMPTS = 30;

  /** Exceeds the three attempts per stage that MapReduce profiles by default. */
  private static final long MIN_ATTEMPTS_IF_TOTAL_UNKNOWN = 4;

  public final ContainerType type;
  public final ResourceAllocation allocation;
  public final List<ContainerUsage> containers;
  public final List<JobAttempt> attempts;
  public final Set<String> hosts;
  public final Set<String> stages;
  public final CpuMemoryUsage usage;

  /** The maximum of each component over {@link #containers}. */
  public final MemoryUsage peak;

  /** The sum of the containers' lifetimes. */
  public final double seconds;

  /** The largest {@link Runtime#maxMemory}. */
  public final double maxHeapMb;

  /** The largest {@code -Xmx}, or {@link #maxHeapMb} if that was not recorded. */
  public final double xmxMb;

  public final Deployment deployment;

  /** The values of the application's master, which asked the scheduler, have precedence. */
  public final SchedulerLimits limits;

  public final long outOfMemoryCount;
  private final Job job;

  private ContainerGroup(Job job, List<ContainerUsage> containers) {
    this.job = job;
    this.containers = Collections.unmodifiableList(containers);
    type = ContainerType.of(containers.get(0));
    allocation = containers.get(0).allocation;
    List<JobAttempt> attemptList = new ArrayList<>();
    Set<String> hostNames = new TreeSet<>();
    CpuMemoryUsage totalUsage = CpuMemoryUsage.NONE;
    MemoryUsage maxMemory = MemoryUsage.NONE;
    for (ContainerUsage container : containers) {
      attemptList.addAll(container.jvm.attempts);
      hostNames.add(container.jvm.host);
      totalUsage = totalUsage.plus(container.usage);
      maxMemory = maxMemory.max(container.peak);
    }
    Set<String> stageIds = new LinkedHashSet<>();
    long errorCount = 0;
    for (JobAttempt attempt : attemptList) {
      stageIds.add(attempt.stage);
      errorCount +=
          attempt.attempt.failure.endsWith("OutOfMemoryError") ? attempt.attempt.count : 0;
    }
    attempts = Collections.unmodifiableList(attemptList);
    hosts = Collections.unmodifiableSet(hostNames);
    stages = Collections.unmodifiableSet(stageIds);
    usage = totalUsage;
    peak = maxMemory;
    seconds = Statistics.computeSum(containers, container -> container.seconds);
    maxHeapMb = getMaxPropertyMb(PropertyKeys.MAX_HEAP_BYTES);
    xmxMb = Math.max(maxHeapMb, getMaxPropertyMb(PropertyKeys.XMX_BYTES));
    deployment = Deployment.of(containers.get(0).jvm);
    limits = readLimits(job, containers.get(0).jvm);
    outOfMemoryCount = errorCount;
  }

  private static SchedulerLimits readLimits(Job job, JvmProfile member) {
    String application = member.getProperty(PropertyKeys.APPLICATION_ID);
    Map<String, String> properties = new HashMap<>(member.properties);
    for (JvmProfile jvm : job.jvms) {
      if (jvm.isMaster() && jvm.getProperty(PropertyKeys.APPLICATION_ID).equals(application)) {
        properties.putAll(jvm.properties);
      }
    }
    return new SchedulerLimits(properties);
  }

  /** Returns the largest value of the property {@code bytesKey} in MB; 0 if no JVM has it. */
  public double getMaxPropertyMb(String bytesKey) {
    double bytes = 0;
    for (ContainerUsage container : containers) {
      bytes = Math.max(bytes, ResourceAllocation.getPositiveProperty(container.jvm, bytesKey));
    }
    return bytes / MemoryUsage.BYTES_PER_MB;
  }

  public boolean hasPropertyInEveryJvm(String key) {
    for (ContainerUsage container : containers) {
      if (container.jvm.getProperty(key).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether fewer reserved cores leave more for other containers. */
  public boolean schedulesCores() {
    return !allocation.isOnYarn || limits.countsCores;
  }

  public static List<ContainerGroup> createAll(Job job, List<ContainerUsage> containers) {
    Map<List<Object>, List<ContainerUsage>> byKey = new LinkedHashMap<>();
    for (ContainerUsage container : containers) {
      ContainerType type = ContainerType.of(container);
      String application =
          container.jvm.getProperty(
              type == ContainerType.ENGINELESS
                  ? PropertyKeys.MAIN_CLASS
                  : PropertyKeys.APPLICATION_ID);
      List<Object> key =
          Arrays.asList(
              application, type, container.allocation.cores, container.allocation.memoryMb);
      byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(container);
    }
    List<ContainerGroup> groups = new ArrayList<>();
    for (List<ContainerUsage> members : byKey.values()) {
      groups.add(new ContainerGroup(job, members));
    }
    return groups;
  }

  /** Returns for example {@code the map containers}. */
  public String getDisplayName() {
    String application = containers.get(0).jvm.getProperty(PropertyKeys.APPLICATION_ID);
    return "the "
        + (type == ContainerType.ENGINELESS && containers.size() == 1 ? "JVM" : type.label)
        + (job.applicationIds.size() > 1 && !application.isEmpty() ? " of " + application : "");
  }

  public double getMeanSeconds() {
    return seconds / containers.size();
  }

  /**
   * Returns an empty string if enough attempts were profiled to recommend a smaller size: at least
   * 80%, or at least 20% and {@link #MIN_PROFILED_ATTEMPTS}. Otherwise returns the reason.
   */
  public String getCoverageWarning() {
    if (type.isMaster() || type == ContainerType.ENGINELESS) {
      return "";
    }
    String stageIdPrefix = containers.get(0).jvm.qualifyId("?").replace("?", "");
    long profiled = 0;
    long started = 0;
    for (JobStage stage : job.stages) {
      if (type == ContainerType.EXECUTOR
          ? stage.id.startsWith(stageIdPrefix)
          : stages.contains(stage.id)) {
        profiled += stage.attemptTotals.count;
        started += stage.startedAttempts;
      }
    }
    if (started == 0) {
      long attemptCount = AttemptTotals.of(attempts).count;
      return attemptCount >= MIN_ATTEMPTS_IF_TOTAL_UNKNOWN
          ? ""
          : "only "
              + UnitFormat.formatCount(attemptCount, "attempt")
              + " of an unknown number had a profile";
    }
    return profiled >= 0.8 * started
            || (profiled >= MIN_PROFILED_ATTEMPTS && profiled >= 0.2 * started)
        ? ""
        : Phrases.formatText(
            "only %s of %s had a profile",
            UnitFormat.formatCount(profiled), UnitFormat.formatCount(started, "attempt"));
  }
}
