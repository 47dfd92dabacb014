package io.taskprof.report.rules.host;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;

/** The mean CPU usage of a job's JVMs on one host, during the attempts of a stage. Immutable. */
final class JobCpuUsage {
  final double intervalNanos;

  /** The cores that the JVMs and their child processes used. */
  final double cores;

  /** The part of {@link #cores} that ran neither attempts nor GC, such as JIT compilation. */
  final double overheadCores;

  JobCpuUsage(Job job, HostStageStats stats) {
    long startMillis = stats.totals.startMillis;
    long endMillis = stats.totals.endMillis;
    double totalNanos = 0;
    double overheadNanos = 0;
    for (Host host : job.hosts) {
      if (host.name.equals(stats.host)) {
        for (JvmProfile jvm : host.jvms) {
          totalNanos +=
              interpolateNanos(jvm, endMillis, false) - interpolateNanos(jvm, startMillis, false);
          overheadNanos +=
              interpolateNanos(jvm, endMillis, true) - interpolateNanos(jvm, startMillis, true);
        }
      }
    }
    intervalNanos = 1e6 * Math.max(1, endMillis - startMillis);
    cores = totalNanos / intervalNanos;
    overheadCores = Math.max(0, overheadNanos) / intervalNanos;
  }

  /** Returns the CPU time that {@code jvm} had used at {@code timeMillis}. */
  private static double interpolateNanos(JvmProfile jvm, long timeMillis, boolean overheadOnly) {
    if (timeMillis <= jvm.startMillis) {
      return 0;
    }
    CounterSnapshot previous = null;
    for (CounterSnapshot snapshot : jvm.snapshots) {
      if (snapshot.timeMillis >= timeMillis) {
        long previousMillis = previous == null ? jvm.startMillis : previous.timeMillis;
        double previousNanos = previous == null ? 0 : getCpuNanos(previous, overheadOnly);
        double fraction =
            (double) (timeMillis - previousMillis) / (snapshot.timeMillis - previousMillis);
        return previousNanos + fraction * (getCpuNanos(snapshot, overheadOnly) - previousNanos);
      }
      previous = snapshot;
    }
    return getCpuNanos(jvm.lastSnapshot, overheadOnly);
  }

  private static double getCpuNanos(CounterSnapshot snapshot, boolean overheadOnly) {
    return overheadOnly
        ? snapshot.getGroup(ThreadKind.JIT).getCpuNanos()
            + snapshot.getGroup(ThreadKind.OTHER).getCpuNanos()
            + snapshot.getGroup(ThreadKind.PROFILER).getCpuNanos()
        : snapshot.process.getCpuNanos() + snapshot.children.getCpuNanos();
  }
}
