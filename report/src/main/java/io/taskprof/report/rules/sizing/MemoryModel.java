package io.taskprof.report.rules.sizing;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerType;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.analysis.usage.SparkMemoryRequest;
import io.taskprof.report.job.JobAttempt;
import org.jspecify.annotations.Nullable;

/** The heap that a group needs, and the container that a given heap needs. */
final class MemoryModel {
  private static final double HEADROOM = 1.25;
  private static final double MARGIN_MB = 64;
  private static final double MIN_HEAP_MB = 256;

  /** The size of the GC's data structures, as a fraction of the heap. */
  private static final double GC_OVERHEAD_FRACTION = 0.08;

  /** {@link Runtime#maxMemory} over {@code -Xmx} under Parallel GC, which has the lowest ratio. */
  private static final double USABLE_HEAP_FRACTION = 8.0 / 9;

  /** Spark reserves this much heap; its unified memory is 0.6 of the rest by default. */
  private static final double SPARK_RESERVED_MB = 300;

  private static final double SPARK_MIN_HEAP_MB = 512;
  private static final double DEFAULT_VIRTUAL_RATIO = 2.1;
  private static final double VIRTUAL_HEADROOM = 1.1;

  private final ContainerGroup group;
  private final @Nullable SparkMemoryRequest sparkRequest;
  private final double extraNonHeapMb;
  private final double virtualRatio;

  /** The process tree's peak virtual size; 0 if YARN does not check it. */
  private final double virtualMb;

  /**
   * @param extraNonHeapMb the non-heap memory that is needed in addition to the measured peak
   */
  MemoryModel(
      ContainerGroup group, @Nullable SparkMemoryRequest sparkRequest, double extraNonHeapMb) {
    this.group = group;
    this.sparkRequest = sparkRequest;
    this.extraNonHeapMb = extraNonHeapMb;
    double configuredRatio = group.allocation.getNumericSetting("yarn.nodemanager.vmem-pmem-ratio");
    virtualRatio = configuredRatio > 0 ? configuredRatio : DEFAULT_VIRTUAL_RATIO;
    virtualMb = getCheckedVirtualMb(group, virtualRatio);
  }

  /**
   * Returns at least twice the live heap, because a generational GC reserves a third for new
   * objects, but no more than the current heap.
   */
  static double getRequiredHeapMb(ContainerGroup group) {
    double sortMb = 0;
    if (group.type == ContainerType.MAP) {
      sortMb = group.allocation.getNumericSetting(EngineSetting.MAPREDUCE_SORT_MB.key);
    } else if (group.type == ContainerType.TEZ || group.type == ContainerType.HIVE) {
      sortMb = group.allocation.getNumericSetting(EngineSetting.TEZ_SORT_MB.key);
    }
    double heapMb = Math.max(MIN_HEAP_MB, 2 * Math.max(group.peak.liveHeapMb, sortMb + MARGIN_MB));
    if (group.deployment.engine == EngineType.SPARK) {
      heapMb =
          Math.max(
              heapMb, Math.max(SPARK_MIN_HEAP_MB, SPARK_RESERVED_MB + group.peak.liveHeapMb / 0.6));
    }
    // By default, the heap's maximum also limits direct buffers. Netty applies that limit to
    // buffers that the JVM does not count, so any native memory but metaspace may be subject to it.
    if (group.getMaxPropertyMb(PropertyKeys.MAX_DIRECT_BYTES) == 0 && group.peak.hasNativeParts()) {
      double directMb = group.peak.directMb + group.peak.otherNativeMb;
      heapMb = Math.max(heapMb, HEADROOM * directMb / USABLE_HEAP_FRACTION);
    }
    return group.xmxMb > 0 ? Math.min(heapMb, group.xmxMb) : heapMb;
  }

  /** Returns the resident size of a full heap of {@code heapMb} and all other memory. */
  double getRequiredResidentMb(double heapMb) {
    MemoryUsage peak = group.peak;
    double nonHeapMb =
        HEADROOM
                * (Math.max(peak.offHeapMb, peak.hasNativeParts() ? peak.directMb : 0)
                    + peak.childrenMb)
            + Math.max(MARGIN_MB, GC_OVERHEAD_FRACTION * heapMb);
    if (sparkRequest != null && sparkRequest.hasOverhead) {
      // Spark may fill these pools, even if this run did not.
      double poolsMb = (double) (sparkRequest.offHeapMb + sparkRequest.pythonMb);
      double overheadMb =
          Math.max(
              SparkMemoryRequest.DEFAULT_MIN_OVERHEAD_MB,
              SparkMemoryRequest.DEFAULT_OVERHEAD_FACTOR * heapMb);
      nonHeapMb = Math.max(nonHeapMb, poolsMb + overheadMb);
    }
    return Math.max(peak.residentMb, heapMb + nonHeapMb + extraNonHeapMb);
  }

  /** Returns the smallest container that passes YARN's virtual memory check with that heap. */
  double getRequiredMbForVirtualSize(double heapMb) {
    return virtualMb == 0
        ? 0
        : VIRTUAL_HEADROOM * (virtualMb - group.xmxMb + heapMb + extraNonHeapMb) / virtualRatio;
  }

  /**
   * By default, YARN kills a container whose virtual size exceeds {@code ratio} times its memory.
   * If a container survived above that limit, the check is off, regardless of the client's
   * configuration.
   */
  private static double getCheckedVirtualMb(ContainerGroup group, double ratio) {
    ResourceAllocation allocation = group.allocation;
    if (!allocation.isOnYarn
        || allocation.getSetting("yarn.nodemanager.vmem-check-enabled").equalsIgnoreCase("false")) {
      return 0;
    }
    double limitMb = ratio * allocation.memoryMb;
    double maxMb = 0;
    for (ContainerUsage container : group.containers) {
      double jvmMb = getGaugeMb(container, Gauge.PEAK_VIRTUAL_BYTES);
      if (jvmMb > limitMb && container.seconds > 10 && haveAllAttemptsSucceeded(container)) {
        return 0;
      }
      double childrenMb = getGaugeMb(container, Gauge.PEAK_CHILD_VIRTUAL_BYTES);
      maxMb = Math.max(maxMb, jvmMb + Math.max(childrenMb, container.peak.childrenMb));
    }
    return maxMb;
  }

  private static boolean haveAllAttemptsSucceeded(ContainerUsage container) {
    for (JobAttempt attempt : container.jvm.attempts) {
      if (attempt.attempt.outcome != Outcome.SUCCEEDED) {
        return false;
      }
    }
    return true;
  }

  private static double getGaugeMb(ContainerUsage container, Gauge gauge) {
    return container.jvm.lastSnapshot.getGauge(gauge) / MemoryUsage.BYTES_PER_MB;
  }
}
