package io.taskprof.report.analysis.memory;

import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.usage.ContainerUsage;
import io.taskprof.report.analysis.usage.MemoryUsage;
import io.taskprof.report.analysis.usage.ResourceAllocation;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@code OutOfMemoryError} or a memory kill in one container, and the growth before it. */
public final class MemoryFailure {
  /** The longest time between a JVM's last snapshot and its end, with a margin. */
  private static final long UNRECORDED_MILLIS = 3_000;

  /** YARN checks every 3 s, so a container that stays above its limit for longer is not checked. */
  private static final long MAX_MILLIS_ABOVE_LIMIT = 10_000;

  /** A limit also counts kernel memory, or the shell that started the JVM. */
  private static final double LIMIT_FRACTION = 0.97;

  /** A generational collector's old generation is about two thirds of the heap. */
  private static final double MIN_LIVE_FRACTION = 0.5;

  public final MemoryFailureKind kind;

  /** False if the JVM could not record its end, so that the failure is extrapolated. */
  public final boolean isObserved;

  /** The limit that was reached; 0 if it is not known. */
  public final double limitMb;

  public final MemoryGrowth growth;

  /** All parts at the end of {@link #growth}. */
  public final MemoryUsage usage;

  /** The attempts that did not succeed because of this failure. */
  public final List<JobAttempt> attempts;

  private MemoryFailure(
      MemoryFailureKind kind,
      boolean isObserved,
      double limitMb,
      MemoryTimeline timeline,
      MemoryPart part,
      int peakIndex,
      List<JobAttempt> attempts) {
    this.kind = kind;
    this.isObserved = isObserved;
    this.limitMb = limitMb;
    this.attempts = attempts;
    growth = timeline.measureGrowth(part, peakIndex);
    usage = timeline.samples.get(peakIndex);
  }

  /** Returns null if nothing shows that {@code container} ran out of memory. */
  public static @Nullable MemoryFailure detect(ContainerUsage container) {
    JvmProfile jvm = container.jvm;
    MemoryFailureKind kind =
        MemoryFailureKind.fromKey(jvm.getProperty(PropertyKeys.MEMORY_FAILURE));
    List<JobAttempt> failed = new ArrayList<>();
    List<JobAttempt> outOfMemory = new ArrayList<>();
    List<JobAttempt> interrupted = new ArrayList<>();
    for (JobAttempt attempt : jvm.attempts) {
      if (attempt.attempt.outcome == Outcome.FAILED) {
        failed.add(attempt);
      }
      if (attempt.attempt.failure.endsWith("MemoryError")) {
        outOfMemory.add(attempt);
      }
      if (attempt.attempt.outcome != Outcome.SUCCEEDED
          && getEndMillis(attempt) >= jvm.endMillis - UNRECORDED_MILLIS) {
        interrupted.add(attempt);
      }
    }
    if (jvm.snapshots.isEmpty() || jvm.isExternalRecording()) {
      return null;
    } else if (kind == MemoryFailureKind.CONTAINER) {
      return createKill(new MemoryTimeline(container), true, jvm.endMillis, interrupted);
    } else if (kind != null) {
      return createError(container, kind, true, outOfMemory.isEmpty() ? failed : outOfMemory);
    } else if (!outOfMemory.isEmpty()
        && getMaxHeapMb(jvm) > 0
        && container.peak.liveHeapMb >= MIN_LIVE_FRACTION * getMaxHeapMb(jvm)) {
      // The error's kind was not recorded.
      return createError(container, MemoryFailureKind.HEAP, true, outOfMemory);
    } else if (!failed.isEmpty() && container.peak.childrenMb > 0 && hasCgroupKills(jvm)) {
      return createKill(new MemoryTimeline(container), true, getLastEndMillis(failed), failed);
    } else if (interrupted.isEmpty() || jvm.getProperty(PropertyKeys.END).equals("exit")) {
      return null;
    }
    MemoryFailure kill =
        container.allocation.limitMb > 0 ? inferKill(container, interrupted) : null;
    return kill != null ? kill : inferExitOnError(container, interrupted);
  }

  /** Returns null for a {@code kind} that does not depend on the growth of a part. */
  private static @Nullable MemoryFailure createError(
      ContainerUsage container,
      MemoryFailureKind kind,
      boolean isObserved,
      List<JobAttempt> attempts) {
    JvmProfile jvm = container.jvm;
    MemoryPart part;
    double limitMb;
    if (kind == MemoryFailureKind.HEAP) {
      part = MemoryPart.LIVE_HEAP;
      limitMb = Math.max(getMaxHeapMb(jvm), getPropertyMb(jvm, PropertyKeys.XMX_BYTES));
    } else if (kind == MemoryFailureKind.DIRECT) {
      part = MemoryPart.DIRECT;
      double configuredMb = getPropertyMb(jvm, PropertyKeys.MAX_DIRECT_BYTES);
      limitMb = configuredMb > 0 ? configuredMb : getMaxHeapMb(jvm);
    } else if (kind == MemoryFailureKind.METASPACE) {
      part = MemoryPart.METASPACE;
      limitMb = getPropertyMb(jvm, PropertyKeys.MAX_METASPACE_BYTES);
    } else {
      return null;
    }
    MemoryTimeline timeline = new MemoryTimeline(container);
    int peakIndex = timeline.findPeakIndex(part::getMb, 0, timeline.samples.size() - 1);
    return new MemoryFailure(kind, isObserved, limitMb, timeline, part, peakIndex, attempts);
  }

  private static MemoryFailure createKill(
      MemoryTimeline timeline, boolean isObserved, long millis, List<JobAttempt> attempts) {
    int peakIndex = findResidentPeakIndex(timeline, millis);
    return new MemoryFailure(
        MemoryFailureKind.CONTAINER,
        isObserved,
        timeline.container.allocation.limitMb,
        timeline,
        timeline.findGrowingPart(peakIndex),
        peakIndex,
        attempts);
  }

  /** YARN sends SIGTERM first, which the JVM may record. The cgroup's OOM killer sends SIGKILL. */
  private static @Nullable MemoryFailure inferKill(
      ContainerUsage container, List<JobAttempt> attempts) {
    JvmProfile jvm = container.jvm;
    double limitMb = container.allocation.limitMb;
    if (container.peak.residentMb < limitMb / 2) {
      return null;
    }
    MemoryTimeline timeline = new MemoryTimeline(container);
    int earlierIndex = timeline.findIndex(jvm.endMillis - MAX_MILLIS_ABOVE_LIMIT);
    boolean isSignalled = !jvm.getProperty(PropertyKeys.END).isEmpty();
    if (container.allocation.isOnYarn
        ? timeline.samples.get(earlierIndex).residentMb > limitMb
        : isSignalled) {
      return null;
    }
    MemoryFailure kill = createKill(timeline, isSignalled, jvm.endMillis, attempts);
    double unrecordedMb = isSignalled ? 0 : extrapolateIncreaseMb(timeline, kill.growth.part);
    boolean isAtLimit = kill.usage.residentMb + unrecordedMb >= LIMIT_FRACTION * limitMb;
    // A JVM that is still running may stay just below its limit.
    boolean isGrowing = kill.growth.endMillis >= (jvm.startMillis + jvm.endMillis) / 2;
    return isAtLimit && (isGrowing || kill.usage.residentMb >= limitMb) ? kill : null;
  }

  /** With {@code -XX:+ExitOnOutOfMemoryError}, no code runs after the failed allocation. */
  private static @Nullable MemoryFailure inferExitOnError(
      ContainerUsage container, List<JobAttempt> attempts) {
    JvmProfile jvm = container.jvm;
    if (jvm.getProperty(PropertyKeys.EXITS_ON_OUT_OF_MEMORY).isEmpty()
        || !jvm.getProperty(PropertyKeys.END).isEmpty()) {
      return null;
    }
    MemoryTimeline timeline = new MemoryTimeline(container);
    MemoryUsage last = timeline.samples.get(timeline.samples.size() - 1);
    double maxMetaspaceMb = getPropertyMb(jvm, PropertyKeys.MAX_METASPACE_BYTES);
    if (maxMetaspaceMb > 0
        && last.metaspaceMb + extrapolateIncreaseMb(timeline, MemoryPart.METASPACE)
            >= LIMIT_FRACTION * maxMetaspaceMb) {
      return createError(container, MemoryFailureKind.METASPACE, false, attempts);
    }
    double liveIncreaseMb = extrapolateIncreaseMb(timeline, MemoryPart.LIVE_HEAP);
    // The live heap changes only at a GC, so it lags behind the pages that a leak touches.
    double increaseMb =
        Math.max(liveIncreaseMb, extrapolateIncreaseMb(timeline, MemoryPart.RESIDENT_HEAP));
    double usedMb = jvm.lastSnapshot.getGauge(Gauge.HEAP_USED_BYTES) / MemoryUsage.BYTES_PER_MB;
    // Fragmentation and the collector's reserves make a heap fail before it is full.
    return last.liveHeapMb + liveIncreaseMb >= MIN_LIVE_FRACTION * getMaxHeapMb(jvm)
            && usedMb + increaseMb >= 0.85 * getMaxHeapMb(jvm)
        ? createError(container, MemoryFailureKind.HEAP, false, attempts)
        : null;
  }

  /** Returns by how much {@code part} may have grown after the last snapshot. */
  private static double extrapolateIncreaseMb(MemoryTimeline timeline, MemoryPart part) {
    int lastIndex = timeline.samples.size() - 1;
    int startIndex = timeline.findIndex(timeline.getMillis(lastIndex) - UNRECORDED_MILLIS);
    MemoryGrowth recent = new MemoryGrowth(timeline, part, startIndex, lastIndex);
    return Math.max(0, recent.getMbPerSecond()) * UNRECORDED_MILLIS / 1000;
  }

  /** Child processes may have received the signal, and exited, before the last snapshot. */
  private static int findResidentPeakIndex(MemoryTimeline timeline, long millis) {
    return timeline.findPeakIndex(
        usage -> usage.residentMb,
        timeline.findIndex(millis - UNRECORDED_MILLIS),
        timeline.findIndex(millis));
  }

  private static boolean hasCgroupKills(JvmProfile jvm) {
    List<HostSnapshot> snapshots = jvm.hostSnapshots;
    String key = HostCounterKeys.MEMORY_KILLS;
    return !snapshots.isEmpty()
        && snapshots.get(snapshots.size() - 1).values.getOrDefault(key, 0L)
            > snapshots.get(0).values.getOrDefault(key, 0L);
  }

  private static long getLastEndMillis(List<JobAttempt> attempts) {
    return attempts.stream().mapToLong(MemoryFailure::getEndMillis).max().orElse(0);
  }

  private static long getEndMillis(JobAttempt attempt) {
    return attempt.attempt.startMillis + attempt.attempt.wallNanos / 1_000_000;
  }

  private static double getMaxHeapMb(JvmProfile jvm) {
    return getPropertyMb(jvm, PropertyKeys.MAX_HEAP_BYTES);
  }

  private static double getPropertyMb(JvmProfile jvm, String key) {
    return ResourceAllocation.getPositiveProperty(jvm, key) / MemoryUsage.BYTES_PER_MB;
  }
}
