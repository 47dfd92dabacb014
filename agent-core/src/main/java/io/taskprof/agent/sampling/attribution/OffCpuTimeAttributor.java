package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.StackMetric;

/**
 * Distributes a group's blocked time, in which the thread neither ran nor was queued, over wait
 * metrics and stacks.
 *
 * <p>Lock waits and parking are estimated from events, dumps and Java thread states. GC pauses and
 * blocking native calls get the residual, and all parts are scaled to the measured total. JFR's
 * events give the stacks of long waits, and dumps those of all others. Time is {@link
 * StackMetric#IO_WAIT} only where dumps show I/O, and otherwise {@link StackMetric#UNKNOWN_WAIT}.
 */
final class OffCpuTimeAttributor {
  /** The maximum factor by which dump weights are scaled up to the measured time. */
  private static final double MAX_DUMP_SCALE = 3;

  /** With less time in windows, the frequencies of the thread states are not used. */
  private static final long MIN_POLLED_NANOS = 200_000_000;

  private static final long MIN_ATTRIBUTED_NANOS = 100_000;

  private static final CallStack UNSAMPLED = CallStack.of(CallStack.UNSAMPLED);

  private final SampleGroup group;
  private final WeightedStacksAccumulator accumulator;

  OffCpuTimeAttributor(SampleGroup group, WeightedStacksAccumulator accumulator) {
    this.group = group;
    this.accumulator = accumulator;
  }

  void attributeTime() {
    double blockedNanos = (double) group.getBlockedNanos();
    double lockNanos = sumEventNanos(StackMetric.LOCK_WAIT) + sumDumpNanos(StackMetric.LOCK_WAIT);
    double parkNanos = sumEventNanos(StackMetric.PARK) + sumDumpNanos(StackMetric.PARK);
    long polledNanos = 0;
    for (long nanos : group.stateNanos) {
      polledNanos += nanos;
    }
    boolean isPolled = polledNanos >= MIN_POLLED_NANOS;
    if (isPolled && group.dumpsForbidden) {
      double scale = (group.polledNanos - group.gapNanos) / (double) polledNanos;
      lockNanos = Math.max(lockNanos, scale * group.stateNanos[StackMetric.LOCK_WAIT.ordinal()]);
      parkNanos = Math.max(parkNanos, scale * group.stateNanos[StackMetric.PARK.ordinal()]);
    }

    // A pause stops only a thread that would otherwise run.
    double pauseNanos = group.counters.get(Counter.GC_PAUSE_NANOS);
    pauseNanos *=
        Math.min(1, (group.wallNanos - blockedNanos) / Math.max(1, group.wallNanos - pauseNanos));
    double sampledIoNanos = sumDumpNanos(StackMetric.IO_WAIT);
    double sampledNanos = sampledIoNanos + sumDumpNanos(StackMetric.UNKNOWN_WAIT);
    double residualNanos = blockedNanos - lockNanos - parkNanos - pauseNanos;
    double gapNanos = (double) group.gapNanos;
    if (!isPolled
        && group.lastWaitMetric != StackMetric.IO_WAIT
        && residualNanos > MAX_DUMP_SCALE * sampledNanos) {
      double nanos = Math.max(0, residualNanos - sampledNanos - gapNanos);
      lockNanos += group.lastWaitMetric == StackMetric.LOCK_WAIT ? nanos : 0;
      parkNanos += group.lastWaitMetric == StackMetric.PARK ? nanos : 0;
      residualNanos -= nanos;
    }
    double unpolledNanos = gapNanos + (double) Math.max(0, group.wallNanos - group.polledNanos);
    double unobservedNanos = Math.max(0, Math.min(residualNanos - sampledNanos, unpolledNanos));
    blockedNanos -= unobservedNanos;
    residualNanos -= unobservedNanos;
    // Without a dump in a native call, the residual is most likely sampling error of the other
    // parts.
    double otherNanos =
        sampledNanos > 0 || lockNanos + parkNanos < blockedNanos / 2
            ? Math.max(0, residualNanos)
            : 0;
    double scale = blockedNanos / Math.max(1, lockNanos + parkNanos + pauseNanos + otherNanos);
    double ioNanos =
        sampledIoNanos * Math.min(MAX_DUMP_SCALE, otherNanos * scale / Math.max(1, sampledNanos));

    attributeMetric(StackMetric.LOCK_WAIT, lockNanos * scale, UNSAMPLED);
    attributeMetric(StackMetric.PARK, parkNanos * scale, UNSAMPLED);
    attributeMetric(StackMetric.IO_WAIT, ioNanos, UNSAMPLED);
    attributeMetric(StackMetric.GC_PAUSE, pauseNanos * scale, FrameNames.GC_PAUSE_STACK);
    attributeMetric(StackMetric.UNKNOWN_WAIT, otherNanos * scale - ioNanos, UNSAMPLED);
    if (unobservedNanos >= MIN_ATTRIBUTED_NANOS) {
      addWeight(StackMetric.UNKNOWN_WAIT, UNSAMPLED, unobservedNanos, 0);
    }
  }

  private void attributeMetric(StackMetric metric, double totalNanos, CallStack remainderStack) {
    if (totalNanos < MIN_ATTRIBUTED_NANOS) {
      return;
    }
    double eventNanos = sumEventNanos(metric);
    double eventScale = Math.min(1, totalNanos / Math.max(1, eventNanos));
    for (StackEvent event : group.getEvents(metric)) {
      addWeight(metric, event.stack, event.amount * eventScale, event.count);
    }
    double remainingNanos = totalNanos - eventNanos * eventScale;
    double dumpNanos = sumDumpNanos(metric);
    double dumpScale = Math.min(MAX_DUMP_SCALE, remainingNanos / Math.max(1, dumpNanos));
    for (StackSample dump : group.dumpsOutsideEvents) {
      double nanos = getWaitNanos(dump, metric) * dumpScale;
      if (nanos >= 1000) {
        addWeight(metric, dump.getWaitStack(), nanos, 1 - dump.cpuProbability);
      }
    }
    remainingNanos -= dumpNanos * dumpScale;
    if (remainingNanos >= 1000) {
      addWeight(metric, remainderStack, remainingNanos, 0);
    }
  }

  private void addWeight(StackMetric metric, CallStack stack, double nanos, double count) {
    accumulator.addWeight(group.labels, metric, stack.isEmpty() ? UNSAMPLED : stack, nanos, count);
  }

  private double sumEventNanos(StackMetric metric) {
    double nanos = 0;
    for (StackEvent event : group.getEvents(metric)) {
      nanos += (double) event.amount;
    }
    return nanos;
  }

  private double sumDumpNanos(StackMetric metric) {
    double nanos = 0;
    for (StackSample dump : group.dumpsOutsideEvents) {
      nanos += getWaitNanos(dump, metric);
    }
    return nanos;
  }

  private double getWaitNanos(StackSample dump, StackMetric metric) {
    return dump.cpuProbability < 1
            && dump.weightNanos <= group.minGapNanos
            && getWaitMetric(dump) == metric
        ? dump.weightNanos * (1 - dump.cpuProbability)
        : 0;
  }

  private StackMetric getWaitMetric(StackSample dump) {
    // The kernel's own locks cause uninterruptible sleep too, but no major faults.
    boolean isPagingIn =
        dump.schedulerState == StackSample.SchedulerState.DISK_WAIT
            && group.counters.get(Counter.MAJOR_FAULTS) > 0;
    return dump.waitMetric != StackMetric.IO_WAIT || isPagingIn || CallSites.isIoCall(dump.stack)
        ? dump.waitMetric
        : StackMetric.UNKNOWN_WAIT;
  }
}
