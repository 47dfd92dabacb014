package io.taskprof.report.rules.task;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The CPU time that JVMs spend for each attempt besides running it. A JVM that runs several
 * attempts starts and compiles once however many they are, so that time is omitted from all values.
 */
final class JvmOverhead {
  /** The duration of an attempt after the remedy. */
  private static final double MERGED_ATTEMPT_NANOS = 60e9;

  /** The CPU time of application threads outside attempts. */
  final double outsideNanos;

  final double jitNanos;

  /** The CPU time of the processes, without the profiler's. */
  final double processNanos;

  /** The part of the overhead that remains after merging the attempts. */
  private final double remainingFraction;

  /** Apportions each JVM's CPU time to {@code attempts} by their wall time. */
  JvmOverhead(List<JobAttempt> attempts) {
    Map<JvmProfile, Double> wallNanosByJvm = new LinkedHashMap<>();
    for (JobAttempt attempt : attempts) {
      wallNanosByJvm.merge(attempt.jvm, (double) attempt.attempt.wallNanos, Double::sum);
    }
    double outsideSum = 0;
    double jitSum = 0;
    double processSum = 0;
    for (Map.Entry<JvmProfile, Double> entry : wallNanosByJvm.entrySet()) {
      JvmProfile jvm = entry.getKey();
      AttemptTotals totals = AttemptTotals.of(jvm.attempts);
      double fraction = entry.getValue() / Math.max(1, totals.wallNanos);
      long jvmJitNanos = jvm.lastSnapshot.getGroup(ThreadKind.JIT).getCpuNanos();
      long omittedJitNanos = totals.count > 1 ? jvmJitNanos : 0;
      long omittedStartUpNanos = totals.count > 1 ? getStartUpNanos(jvm, totals.startMillis) : 0;
      long jvmOutsideNanos = getApplicationNanos(jvm.lastSnapshot) - totals.counters.getCpuNanos();
      outsideSum += fraction * Math.max(0, jvmOutsideNanos - omittedStartUpNanos);
      jitSum += fraction * (jvmJitNanos - omittedJitNanos);
      processSum +=
          fraction
              * (jvm.processCounters.getCpuNanos()
                  - jvm.lastSnapshot.getGroup(ThreadKind.PROFILER).getCpuNanos()
                  - omittedJitNanos
                  - omittedStartUpNanos);
    }
    outsideNanos = outsideSum;
    jitNanos = jitSum;
    processNanos = processSum;
    AttemptTotals totals = AttemptTotals.of(attempts);
    remainingFraction = Math.ceil(totals.wallNanos / MERGED_ATTEMPT_NANOS) / totals.count;
  }

  /** Returns the application threads' CPU time at the last snapshot before the first attempt. */
  private static long getStartUpNanos(JvmProfile jvm, long firstAttemptMillis) {
    long nanos = 0;
    for (CounterSnapshot snapshot : jvm.snapshots) {
      nanos = snapshot.timeMillis <= firstAttemptMillis ? getApplicationNanos(snapshot) : nanos;
    }
    return nanos;
  }

  private static long getApplicationNanos(CounterSnapshot snapshot) {
    return snapshot.getGroup(ThreadKind.TASK).getCpuNanos()
        + snapshot.getGroup(ThreadKind.HELPER).getCpuNanos()
        + snapshot.getGroup(ThreadKind.OTHER).getCpuNanos();
  }

  double getFraction() {
    return Math.min(1, (outsideNanos + jitNanos) / processNanos);
  }

  boolean isExcessive() {
    return processNanos > 0 && getFraction() >= 0.4;
  }

  /** Returns the CPU time that merging the attempts into ones of 1 min would save. */
  double getSavingNanos() {
    return (outsideNanos + jitNanos) * Math.max(0, 1 - remainingFraction);
  }
}
