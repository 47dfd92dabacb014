package io.taskprof.report.analysis;

import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.report.analysis.metrics.AttemptTimes;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The attempts of one stage on one host: the unit that most rules evaluate. The kernel splits CPU
 * time into user and system time by sampling, which is inaccurate over a short interval, so all
 * short stages of a host share one instance.
 */
public final class HostStageStats {
  public static final long MIN_WALL_NANOS = 1_000_000_000;

  public static final int PAGE_BYTES = 4096;

  /** Pause times have a resolution of 1 ms, so a smaller total cannot apportion GC work. */
  private static final long MIN_PAUSE_NANOS = 20_000_000;

  /** The system fraction of the CPU time of a job without a kernel-related problem. */
  private static final double BASELINE_SYSTEM_FRACTION = 0.08;

  public final String host;
  public final Set<String> stages;
  public final List<JobAttempt> attempts;
  public final AttemptTotals totals;

  /** The counters of the task and helper threads. */
  public final Counters counters;

  public final Set<JvmProfile> jvms;

  /** The part of the counters of the GC threads of {@link #jvms} that is due to these attempts. */
  public final Counters gc;

  /**
   * The counters of the child processes of {@link #jvms}. They are apportioned among a JVM's
   * attempts by wall time.
   */
  public final Counters children;

  /**
   * The page faults that touching the peak resident memory once causes. They are apportioned by
   * page faults or wall time, whichever gives more, because a heap may grow in one short stage.
   */
  public final double firstTouchFaults;

  /** Wall time without the run-queue wait of task and GC threads; at least the CPU time. */
  public final double netWallNanos;

  public final CategoryTimes categoryTimes = new CategoryTimes();
  public final JvmEventTimes jvmEventTimes = new JvmEventTimes();
  public final HostMetrics hostMetrics;

  private HostStageStats(List<JobAttempt> attempts, Map<JvmProfile, AttemptTotals> totalsByJvm) {
    this.attempts = Collections.unmodifiableList(attempts);
    host = attempts.get(0).host;
    totals = AttemptTotals.of(attempts);
    counters = totals.counters;
    Set<String> stageIds = new LinkedHashSet<>();
    Map<JvmProfile, Double> jvmFractions = new LinkedHashMap<>();
    Map<JvmProfile, Double> faultFractions = new HashMap<>();
    Map<JvmProfile, Double> gcFractions = new HashMap<>();
    for (JobAttempt attempt : attempts) {
      stageIds.add(attempt.stage);
      AttemptTotals jvmTotals = totalsByJvm.getOrDefault(attempt.jvm, totals);
      jvmFractions.merge(
          attempt.jvm,
          attempt.attempt.wallNanos / Math.max(1.0, (double) jvmTotals.wallNanos),
          Double::sum);
      gcFractions.merge(attempt.jvm, getGcFraction(attempt, jvmTotals), Double::sum);
      faultFractions.merge(
          attempt.jvm,
          attempt.attempt.counters.get(Counter.MINOR_FAULTS)
              / Math.max(1.0, (double) jvmTotals.counters.get(Counter.MINOR_FAULTS)),
          Double::sum);
    }
    stages = Collections.unmodifiableSet(stageIds);
    jvms = Collections.unmodifiableSet(jvmFractions.keySet());
    Counters gcTotal = Counters.NONE;
    Counters childTotal = Counters.NONE;
    double residentPages = 0;
    for (Map.Entry<JvmProfile, Double> entry : jvmFractions.entrySet()) {
      CounterSnapshot snapshot = entry.getKey().lastSnapshot;
      gcTotal =
          gcTotal.plus(
              getGcCounters(entry.getKey()).times(gcFractions.getOrDefault(entry.getKey(), 0.0)));
      childTotal = childTotal.plus(snapshot.children.times(entry.getValue()));
      double fraction =
          Math.max(entry.getValue(), faultFractions.getOrDefault(entry.getKey(), 0.0));
      residentPages += fraction * snapshot.getGauge(Gauge.PEAK_RESIDENT_BYTES) / PAGE_BYTES;
    }
    gc = gcTotal;
    children = childTotal;
    firstTouchFaults = residentPages;
    double gcRunQueueNanos = (double) gc.get(Counter.RUN_QUEUE_NANOS);
    double gcRunQueueFraction = gcRunQueueNanos / (gcRunQueueNanos + gc.getCpuNanos() + 1);
    double pauseDelayNanos = gcRunQueueFraction * counters.get(Counter.GC_PAUSE_NANOS);
    netWallNanos = AttemptTimes.getNetWallNanos(totals.wallNanos - pauseDelayNanos, counters);
    hostMetrics = HostMetrics.fromInterval(jvms, totals.startMillis, totals.endMillis);
  }

  /** Omits a host's short stages if together they are shorter than {@link #MIN_WALL_NANOS}. */
  static List<HostStageStats> createAll(Job job) {
    Map<JvmProfile, AttemptTotals> totalsByJvm = new HashMap<>();
    for (JvmProfile jvm : job.jvms) {
      totalsByJvm.put(jvm, AttemptTotals.of(jvm.attempts));
    }
    List<HostStageStats> hostStages = new ArrayList<>();
    Map<String, List<JobAttempt>> shortStagesByHost = new TreeMap<>();
    for (JobStage stage : job.stages) {
      for (List<JobAttempt> attempts : stage.groupAttemptsByHost().values()) {
        if (sumWallNanos(attempts) >= MIN_WALL_NANOS) {
          hostStages.add(new HostStageStats(attempts, totalsByJvm));
        } else {
          shortStagesByHost
              .computeIfAbsent(attempts.get(0).host, unused -> new ArrayList<>())
              .addAll(attempts);
        }
      }
    }
    for (List<JobAttempt> attempts : shortStagesByHost.values()) {
      if (sumWallNanos(attempts) >= MIN_WALL_NANOS) {
        hostStages.add(new HostStageStats(attempts, totalsByJvm));
      }
    }
    if (!hostStages.isEmpty() && job.hasSamples()) {
      CategoryTimes.fill(job, hostStages);
      JvmEventTimes.fill(job, hostStages);
    }
    return hostStages;
  }

  /** Merges the host counters of {@code hostStages}, with the settings of the first. */
  public static HostMetrics mergeHostMetrics(Collection<HostStageStats> hostStages) {
    List<HostMetrics> metrics = new ArrayList<>();
    for (HostStageStats stats : hostStages) {
      metrics.add(stats.hostMetrics);
    }
    return HostMetrics.merge(metrics);
  }

  private static long sumWallNanos(List<JobAttempt> attempts) {
    long wallNanos = 0;
    for (JobAttempt attempt : attempts) {
      wallNanos += attempt.attempt.wallNanos;
    }
    return wallNanos;
  }

  /**
   * Returns the fraction of its JVM's GC work that is due to {@code attempt}: its fraction of the
   * pauses, or else of the JVM's lifetime. Concurrent attempts share that work. Work outside all
   * attempts, such as that caused by a driver's planning, is due to none.
   */
  private static double getGcFraction(JobAttempt attempt, AttemptTotals jvmTotals) {
    JvmProfile jvm = attempt.jvm;
    long pauseNanos =
        Math.max(
            jvm.processCounters.get(Counter.GC_PAUSE_NANOS),
            jvmTotals.counters.get(Counter.GC_PAUSE_NANOS));
    if (jvm.processCounters.get(Counter.GC_PAUSE_NANOS) >= MIN_PAUSE_NANOS
        && attempt.attempt.counters.has(Counter.GC_PAUSE_NANOS)) {
      return (double) attempt.attempt.counters.get(Counter.GC_PAUSE_NANOS) / pauseNanos;
    }
    return (double) attempt.attempt.wallNanos
        / Math.max(
            Math.max(1.0, (double) jvmTotals.wallNanos),
            1e6 * (double) (jvm.endMillis - jvm.startMillis));
  }

  /**
   * Counts the VM thread's CPU time only up to the GC pause time. The rest is spent reaching
   * safepoints: JDK 8 spins for as long as a task thread stays in a counted loop.
   */
  private static Counters getGcCounters(JvmProfile jvm) {
    Counters gc = jvm.lastSnapshot.getGroup(ThreadKind.GC);
    double pauseNanos = (double) jvm.processCounters.get(Counter.GC_PAUSE_NANOS);
    for (ThreadUsage thread : jvm.threads) {
      if (thread.name.equals("VM Thread") && thread.counters.getCpuNanos() > pauseNanos) {
        gc = gc.minus(thread.counters.times(1 - pauseNanos / thread.counters.getCpuNanos()));
      }
    }
    return gc;
  }

  public double getCounter(Counter counter) {
    return (double) counters.get(counter);
  }

  public double getCpuNanos() {
    return (double) counters.getCpuNanos();
  }

  public double getIoBytes() {
    return getCounter(Counter.READ_BYTES) + getCounter(Counter.WRITTEN_BYTES);
  }

  /**
   * Returns the wall time that run-queue wait added. It is less than the counter if several threads
   * of an attempt wait concurrently.
   */
  public double getRunQueueDelayNanos() {
    double runQueueNanos = getCounter(Counter.RUN_QUEUE_NANOS);
    return runQueueNanos * Math.min(1, totals.wallNanos / (runQueueNanos + getCpuNanos() + 1));
  }

  /** Returns the part of the run-queue delay that is proportional to {@code cpuNanos}. */
  public double apportionRunQueueDelay(double cpuNanos) {
    return getRunQueueDelayNanos() * Math.min(1, cpuNanos / (getCpuNanos() + 1));
  }

  /** Returns the wall time in which no task thread, child process or GC pause was active. */
  public double getIdleNanos() {
    return AttemptTimes.getIdleNanos(totals, (double) children.getCpuNanos());
  }

  /** Includes the GC threads, on which a host's memory settings have much of their effect. */
  public double getSystemFraction() {
    return (double) (counters.getSystemNanos() + gc.getSystemNanos())
        / Math.max(1, counters.getCpuNanos() + gc.getCpuNanos());
  }

  /** Returns the system time of task and GC threads above {@link #BASELINE_SYSTEM_FRACTION}. */
  public double getExcessSystemNanos() {
    double userNanos = (double) (counters.getUserNanos() + gc.getUserNanos());
    double baselineNanos = userNanos * BASELINE_SYSTEM_FRACTION / (1 - BASELINE_SYSTEM_FRACTION);
    return Math.max(0, counters.getSystemNanos() + gc.getSystemNanos() - baselineNanos);
  }

  /** Returns a high estimate of the system time for first-touch page faults and for copying I/O. */
  public double estimateUnavoidableSystemNanos() {
    double faults = (double) (counters.get(Counter.MINOR_FAULTS) + gc.get(Counter.MINOR_FAULTS));
    return 4_000 * Math.min(faults, firstTouchFaults)
        + 0.5 * getCounter(Counter.READ_BYTES)
        + 1.5 * getCounter(Counter.WRITTEN_BYTES);
  }
}
