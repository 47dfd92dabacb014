package io.taskprof.agent.sampling.attribution;

import io.taskprof.agent.sampling.attribution.StackSample.SchedulerState;
import io.taskprof.profile.Counter;
import io.taskprof.profile.StackMetric;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates for each sample the probability that it observed CPU time rather than a wait. The
 * scheduler state determines that, except for a queued thread in a call that may block: it was
 * either preempted or has just been woken. For those, the probability is estimated from the
 * frequencies of the scheduler states at the same call site over the JVM's lifetime.
 */
final class DumpClassifier {
  private static final int MAX_SITES = 2_000;

  /** The number of dumps at one call site, by scheduler state. */
  private static final class SiteCounts {
    int runningCount;
    int sleepingCount;
    int queuedCount;

    /** The expected number of queued dumps if all run-queue time followed wake-ups. */
    double maxWokenCount;

    /**
     * Estimates P(preempted, given queued) at this call site.
     *
     * @param queuedPerRunning the ratio of queued to running dumps at all call sites
     */
    double getPreemptedProbability(double queuedPerRunning) {
      // Both estimates are lower bounds, so the larger one is used.
      double notWokenProbability =
          Math.max(
              runningCount / Math.max(1.0, runningCount + sleepingCount),
              1 - maxWokenCount / queuedCount);
      // The kernel preempts some system calls more often than their CPU time explains. So the
      // estimate is capped by the upper bound (two Poisson standard deviations) of runningCount.
      double maxRunningCount = runningCount + 2 * Math.sqrt(runningCount) + 1;
      return Math.min(notWokenProbability, maxRunningCount * queuedPerRunning / queuedCount);
    }

    double getCpuProbability(double queuedPerRunning) {
      double preemptedCount =
          queuedCount == 0 ? 0 : queuedCount * getPreemptedProbability(queuedPerRunning);
      return (runningCount + preemptedCount)
          / Math.max(1, runningCount + queuedCount + sleepingCount);
    }
  }

  private final Map<Long, SiteCounts> countsBySite = new HashMap<>();
  private double totalRunningCount = 1;
  private double totalQueuedCount = 1;

  /** Sets {@link StackSample#cpuProbability}. Call after {@link ThreadTimeline#assignToGroups}. */
  void classifySamples(Collection<ThreadTimeline> timelines) {
    if (countsBySite.size() > MAX_SITES) {
      countsBySite.clear();
    }
    for (ThreadTimeline timeline : timelines) {
      countDumps(timeline);
    }
    for (ThreadTimeline timeline : timelines) {
      for (StackSample dump : timeline.windows.dumps) {
        dump.cpuProbability = getCpuProbability(dump);
      }
      for (SampleGroup group : timeline.groups) {
        classifyNativeSamples(group, group.coveredSamples);
        classifyNativeSamples(group, group.uncoveredSamples);
      }
    }
  }

  /**
   * JFR's native method samples have no scheduler state, so each gets the mean CPU probability of
   * the dumps at its call site.
   */
  private void classifyNativeSamples(SampleGroup group, List<StackSample> samples) {
    double cpuNanos = (double) group.counters.getCpuNanos();
    double runnableNanos = cpuNanos + group.counters.get(Counter.RUN_QUEUE_NANOS);
    for (StackSample sample : samples) {
      if (sample.kind != StackSample.Kind.NATIVE_METHOD) {
        continue;
      }
      sample.runningFraction = cpuNanos / Math.max(1, runnableNanos);
      if (!CallSites.isComputeOnly(sample.stack)) {
        // Only task threads are dumped while they sleep, so other threads' sites lack those counts.
        boolean hasCounts = group.recordsWaits && !CallSites.readsCpuClock(sample.stack);
        SiteCounts counts = hasCounts ? countsBySite.get(CallSites.computeKey(sample.stack)) : null;
        sample.cpuProbability =
            counts == null ? 0 : counts.getCpuProbability(totalQueuedCount / totalRunningCount);
      }
    }
  }

  private void countDumps(ThreadTimeline timeline) {
    double queuedNanos = 0;
    double blockedNanos = 1;
    for (SampleGroup group : timeline.groups) {
      queuedNanos += group.counters.get(Counter.RUN_QUEUE_NANOS);
      blockedNanos += group.getBlockedNanos();
    }
    for (StackSample dump : timeline.windows.dumps) {
      totalRunningCount += dump.schedulerState == SchedulerState.RUNNING ? 1 : 0;
      totalQueuedCount += dump.schedulerState == SchedulerState.QUEUED ? 1 : 0;
      if (!mayBlock(dump)) {
        continue;
      }
      SiteCounts counts = getCounts(dump);
      if (dump.schedulerState == SchedulerState.RUNNING) {
        counts.runningCount++;
      } else if (dump.schedulerState == SchedulerState.QUEUED) {
        counts.queuedCount++;
      } else {
        counts.sleepingCount++;
        counts.maxWokenCount += queuedNanos / blockedNanos;
      }
    }
  }

  private double getCpuProbability(StackSample dump) {
    if (!mayBlock(dump)) {
      return dump.schedulerState == SchedulerState.DISK_WAIT ? 0 : 1;
    } else if (dump.schedulerState != SchedulerState.QUEUED) {
      return dump.schedulerState == SchedulerState.RUNNING ? 1 : 0;
    }
    return dump.waitMetric == StackMetric.IO_WAIT && !CallSites.readsCpuClock(dump.stack)
        ? getCounts(dump).getPreemptedProbability(totalQueuedCount / totalRunningCount)
        : 0;
  }

  private static boolean mayBlock(StackSample dump) {
    return dump.waitMetric != StackMetric.IO_WAIT
        || (dump.isInNativeMethod() && !CallSites.isComputeOnly(dump.stack));
  }

  private SiteCounts getCounts(StackSample dump) {
    long key = CallSites.computeKey(dump.stack);
    return countsBySite.computeIfAbsent(key, unused -> new SiteCounts());
  }
}
