package io.taskprof.report.job;

import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.HdrHistogram.Histogram;

/**
 * The merged profiles of any number of JVMs. Immutable.
 *
 * <p>If the JVMs belong to several applications, stage and attempt ids have the prefix {@code
 * applicationId/}, which keeps them unique.
 */
public final class Job {
  /** Sorted by start time. */
  public final List<JvmProfile> jvms;

  /** Sorted. A JVM without an engine has no application id. */
  public final List<String> applicationIds;

  /** In the order of {@link #jvms}. Some may be aggregates: see {@link TaskAttempt#count}. */
  public final List<JobAttempt> attempts;

  public final AttemptTotals attemptTotals;

  /** Sorted by start time; stages without a profiled attempt are last. */
  public final List<JobStage> stages;

  /** Sorted by name. */
  public final List<Host> hosts;

  /** The sum over all profiled processes, excluding their child processes. */
  public final Counters processCounters;

  /** The sum over the child processes. */
  public final Counters childCounters;

  public final long startMillis;
  public final long endMillis;

  /** {@code profiles} must be sorted by start time. */
  Job(List<Profile> profiles) {
    Set<String> ids = new TreeSet<>();
    profiles.forEach(profile -> ids.add(profile.getProperty(PropertyKeys.APPLICATION_ID)));
    ids.remove("");
    applicationIds = unmodifiableList(new ArrayList<>(ids));
    jvms =
        unmodifiableList(
            profiles.stream()
                .map(profile ->
                    new JvmProfile(profile, HostNames.resolve(profile, profiles), ids.size() > 1))
                .collect(toList()));
    attempts = JvmProfile.concatAttempts(jvms);
    attemptTotals = AttemptTotals.of(attempts);
    stages = JobStage.groupByStage(jvms);
    hosts = Host.groupByHost(jvms);
    processCounters = JvmProfile.sumCounters(jvms, jvm -> jvm.processCounters);
    childCounters = JvmProfile.sumCounters(jvms, jvm -> jvm.lastSnapshot.children);
    startMillis = jvms.isEmpty() ? 0 : jvms.get(0).startMillis;
    endMillis = jvms.stream().mapToLong(jvm -> jvm.endMillis).reduce(0, Math::max);
  }

  /** Returns the job of one JVM, at full detail. {@link JobBuilder} merges several JVMs. */
  public static Job of(Profile profile) {
    return new Job(Collections.singletonList(profile));
  }

  /** Returns the first non-empty value that a JVM has for {@code key}, or the empty string. */
  public String getProperty(String key) {
    return jvms.stream()
        .map(jvm -> jvm.getProperty(key))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** Maps each distinct diagnostic message to the number of JVMs that recorded it. */
  public Map<String, Integer> countDiagnostics() {
    Map<String, Integer> counts = new LinkedHashMap<>();
    jvms.forEach(jvm -> jvm.diagnostics.forEach(message -> counts.merge(message, 1, Integer::sum)));
    return counts;
  }

  /** Sums the counters of the threads of {@code kind} over all JVMs. */
  public Counters sumThreadCounters(ThreadKind kind) {
    return JvmProfile.sumCounters(jvms, jvm -> jvm.lastSnapshot.getGroup(kind));
  }

  /**
   * Returns {@link #processCounters} minus the counters of all thread kinds. This is the usage of
   * threads that started and exited between two snapshots.
   */
  public Counters computeRemainder() {
    Counters remainder = processCounters;
    for (ThreadKind kind : ThreadKind.values()) {
      remainder = remainder.minus(sumThreadCounters(kind));
    }
    return remainder;
  }

  /** Whether any JVM has stack samples. If not, CPU queries return only labels. */
  public boolean hasSamples() {
    return jvms.stream().anyMatch(JvmProfile::hasSamples);
  }

  /** Sums the stacks that {@code query} selects, ignoring line numbers. */
  public StackQueryResult queryStacks(StackQuery query) {
    StackQueryResult.Accumulator accumulator = new StackQueryResult.Accumulator();
    visitStacks(query, accumulator);
    return accumulator.build();
  }

  /** Passes the stacks that {@code query} selects to {@code visitor}, without summing them. */
  public void visitStacks(StackQuery query, StackVisitor visitor) {
    for (JvmProfile jvm : jvms) {
      if (query.selectsJvm(jvm)) {
        for (StackMetric metric : query.metrics) {
          new StackQueryExecutor(jvm, metric, query, visitor).execute();
        }
      }
    }
  }

  /** Merges the JVMs' histograms by name, such as {@link EncodedHistogram#GC_PAUSE}. Not cached. */
  public Map<String, Histogram> mergeHistograms() {
    Map<String, Histogram> merged = new TreeMap<>();
    for (JvmProfile jvm : jvms) {
      jvm.profile.histograms.forEach((name, encoded) -> {
        Histogram histogram = encoded.toHistogram();
        Histogram existing = merged.putIfAbsent(name, histogram);
        if (existing != null) {
          existing.add(histogram);
        }
      });
    }
    return merged;
  }

  /** Sums the JVMs' timings by method, in descending order of self time. Not cached. */
  public List<MethodTiming> mergeMethodTimings() {
    return Aggregations.mergeMethodTimings(jvms);
  }

  /** Sums the JVMs' sites by stack, by descending live and then allocated bytes. Not cached. */
  public List<AllocationSite> mergeAllocationSites() {
    return Aggregations.mergeAllocationSites(jvms);
  }
}
