package io.taskprof.report.job;

import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Selects the stacks to sum. Immutable: each {@code with} method returns a modified copy.
 *
 * <p>User, system and run-queue time sum to the measured counters of the selection. Measured time
 * without samples gets a synthetic stack (see {@link StackQueryResult}), and samples that exceed a
 * counter are scaled down to it. Without a filter, CPU time sums to {@link Job#processCounters}. A
 * filter by stage, attempt or phase selects only task and helper threads, because GC and JIT
 * threads serve the entire JVM.
 */
public final class StackQuery {
  public final Set<StackMetric> metrics;

  String phase = "";
  Set<ThreadKind> threadKinds = EnumSet.allOf(ThreadKind.class);
  private boolean attemptsOnly;

  // For these filters, null selects everything and the empty set selects nothing.
  private @Nullable Set<String> stages;
  private @Nullable Set<String> attempts;
  private @Nullable Set<String> hosts;

  private StackQuery(Set<StackMetric> metrics) {
    this.metrics = metrics;
  }

  public static StackQuery of(StackMetric first, StackMetric... others) {
    return new StackQuery(Collections.unmodifiableSet(EnumSet.of(first, others)));
  }

  /** Selects user and system time. */
  public static StackQuery cpu() {
    return of(StackMetric.USER, StackMetric.SYSTEM);
  }

  /** Selects the off-CPU time of task threads in attempts. Other threads are idle by design. */
  public static StackQuery offCpu() {
    return of(
            StackMetric.RUN_QUEUE,
            StackMetric.IO_WAIT,
            StackMetric.LOCK_WAIT,
            StackMetric.PARK,
            StackMetric.GC_PAUSE,
            StackMetric.UNKNOWN_WAIT)
        .withThreadKinds(ThreadKind.TASK)
        .inAttempts();
  }

  /** Excludes what ran outside attempts, as any filter by stage, attempt or phase does. */
  public StackQuery inAttempts() {
    StackQuery query = copy();
    query.attemptsOnly = true;
    return query;
  }

  public StackQuery withStage(String id) {
    return withStages(Collections.singleton(id));
  }

  /** Filters by {@link JobStage#id}. An unqualified id selects that stage in every application. */
  public StackQuery withStages(Collection<String> ids) {
    StackQuery query = inAttempts();
    query.stages = new HashSet<>(ids);
    return query;
  }

  /** Intersects {@code names} with any previous host filter. */
  public StackQuery withHosts(Collection<String> names) {
    StackQuery query = copy();
    query.hosts = new HashSet<>(names);
    if (hosts != null) {
      query.hosts.retainAll(hosts);
    }
    return query;
  }

  public StackQuery withAttempt(String id) {
    return withAttempts(Collections.singleton(id));
  }

  /**
   * Filters by {@link JobAttempt#id}. All time of an attempt whose stacks were merged into those of
   * its stage is {@link StackQueryResult#UNSAMPLED}.
   */
  public StackQuery withAttempts(Collection<String> ids) {
    StackQuery query = inAttempts();
    query.attempts = new HashSet<>(ids);
    return query;
  }

  /** Filters by phase, unless {@code name} is empty. */
  public StackQuery withPhase(String name) {
    StackQuery query = copy();
    query.phase = name;
    return query;
  }

  /** Filters by thread kind. An attempt's unsampled time counts as {@link ThreadKind#TASK}. */
  public StackQuery withThreadKinds(ThreadKind first, ThreadKind... others) {
    StackQuery query = copy();
    query.threadKinds = EnumSet.of(first, others);
    return query;
  }

  boolean selectsJvm(JvmProfile jvm) {
    return hosts == null || hosts.contains(jvm.host);
  }

  boolean selectsStage(JvmProfile jvm, String id) {
    return stages == null || stages.contains(id) || stages.contains(jvm.qualifyId(id));
  }

  boolean selectsAttempt(JvmProfile jvm, String id) {
    return attempts == null || attempts.contains(id) || attempts.contains(jvm.qualifyId(id));
  }

  boolean hasAttemptFilter() {
    return attempts != null;
  }

  boolean selectsEntireProcess() {
    return !attemptsOnly && phase.isEmpty();
  }

  private StackQuery copy() {
    StackQuery copy = new StackQuery(metrics);
    copy.stages = stages;
    copy.attempts = attempts;
    copy.phase = phase;
    copy.threadKinds = threadKinds;
    copy.attemptsOnly = attemptsOnly;
    copy.hosts = hosts;
    return copy;
  }
}
