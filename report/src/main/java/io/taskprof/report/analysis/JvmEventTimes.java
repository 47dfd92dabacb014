package io.taskprof.report.analysis;

import io.taskprof.profile.Counter;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.StackQuery;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * The time that a {@link HostStageStats} spent on explicit GC, interpretation and deoptimization.
 */
public final class JvmEventTimes {
  /** The maximum ratio of a JVM's pauses to those that JFR observed, for extrapolation. */
  private static final double MAX_PAUSE_SCALE = 4;

  /** Keeps rare deoptimizations from explaining a method that is interpreted for another reason. */
  private static final double MAX_TRAP_SCALE = 4;

  public final Map<String, Double> interpretedNanosByMethod = new HashMap<>();
  public final Map<String, Double> deoptimizationNanosByMethod = new HashMap<>();
  private double explicitGcNanos;

  /** Adds the samples of {@code job} to the instances of {@code hostStages}, in one pass. */
  static void fill(Job job, List<HostStageStats> hostStages) {
    Map<List<String>, JvmEventTimes> byHostAndStage = new HashMap<>();
    for (HostStageStats stats : hostStages) {
      for (String stage : stats.stages) {
        byHostAndStage.put(Arrays.asList(stats.host, stage), stats.jvmEventTimes);
      }
    }
    Map<JvmProfile, Double> pauseScales = new HashMap<>();
    job.visitStacks(
        StackQuery.of(StackMetric.EXPLICIT_GC, StackMetric.INTERPRETED, StackMetric.DEOPTIMIZATION)
            .inAttempts(),
        (jvm, labels, metric, stack, micros, sampleCount) -> {
          JvmEventTimes overhead =
              byHostAndStage.get(Arrays.asList(jvm.host, jvm.qualifyId(labels.stage)));
          if (overhead == null) {
            return;
          }
          if (metric == StackMetric.EXPLICIT_GC) {
            overhead.explicitGcNanos +=
                1e3 * micros * pauseScales.computeIfAbsent(jvm, JvmEventTimes::getPauseScale);
          } else {
            Map<String, Double> nanosByMethod =
                metric == StackMetric.INTERPRETED
                    ? overhead.interpretedNanosByMethod
                    : overhead.deoptimizationNanosByMethod;
            nanosByMethod.put(
                stack.frame, 1e3 * micros + nanosByMethod.getOrDefault(stack.frame, 0.0));
          }
        });
  }

  /** Returns the pause time that {@code System.gc} caused, summed over the attempts. */
  public double getExplicitGcNanos() {
    return explicitGcNanos;
  }

  public double getInterpretedNanos() {
    double sum = 0;
    for (double nanos : interpretedNanosByMethod.values()) {
      sum += nanos;
    }
    return sum;
  }

  /**
   * Returns the time that deoptimizations cost {@code method}. After each, the interpreter runs the
   * rest of the method, which takes longer than estimated if that rest is long.
   */
  public double getDeoptimizationNanos(String method) {
    double trapNanos = deoptimizationNanosByMethod.getOrDefault(method, 0.0);
    double interpretedNanos = interpretedNanosByMethod.getOrDefault(method, 0.0);
    return Math.max(trapNanos, Math.min(interpretedNanos, MAX_TRAP_SCALE * trapNanos));
  }

  /** JFR misses the collections before it has started, and those of discarded dumps. */
  private static double getPauseScale(JvmProfile jvm) {
    EncodedHistogram encoded = jvm.profile.histograms.get(EncodedHistogram.GC_PAUSE);
    if (encoded == null) {
      return 1;
    }
    Histogram pauseMicros = encoded.toHistogram();
    double observedNanos = Math.max(1, 1e3 * pauseMicros.getMean() * pauseMicros.getTotalCount());
    return Math.max(
        1,
        Math.min(MAX_PAUSE_SCALE, jvm.processCounters.get(Counter.GC_PAUSE_NANOS) / observedNanos));
  }
}
