package io.taskprof.report.job;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Executes a query for one JVM and one metric, and scales the stacks to the measured counters. */
final class StackQueryExecutor {
  private static final double UNMEASURED = -1;
  private static final StageIndex EMPTY_STAGE = new StageIndex();

  private final JvmProfile jvm;
  private final StackMetric metric;
  private final StackQuery query;
  private final StackVisitor visitor;
  private final List<SampleGroup> groups = new ArrayList<>();

  /** The samples whose total one counter measures. */
  private static final class SampleGroup {
    final SampleLabels labels;

    /** The synthetic stack for {@code measured - sampled}, and for samples without frames. */
    final CallStack unsampledStack;

    final List<WeightedStacks> tables = new ArrayList<>();
    double sampled;
    double measured = UNMEASURED;

    SampleGroup(SampleLabels labels, CallStack unsampledStack) {
      this.labels = labels;
      this.unsampledStack = unsampledStack;
    }

    void addSamples(WeightedStacks table) {
      tables.add(table);
      sampled += (double) table.getTotal();
    }

    void addMeasured(double micros) {
      if (micros != UNMEASURED) {
        measured = Math.max(0, measured) + micros;
      }
    }

    double getAmount() {
      return measured == UNMEASURED ? sampled : measured;
    }
  }

  StackQueryExecutor(JvmProfile jvm, StackMetric metric, StackQuery query, StackVisitor visitor) {
    this.jvm = jvm;
    this.metric = metric;
    this.query = query;
    this.visitor = visitor;
  }

  void execute() {
    jvm.stageIndexes.forEach((stageId, index) -> {
      if (!stageId.isEmpty() && query.selectsStage(jvm, stageId)) {
        if (query.hasAttemptFilter() || !query.phase.isEmpty()) {
          addSelectedAttempts(stageId, index);
        } else {
          SampleGroup group = addAttemptGroup(stageId, "");
          group.addMeasured(getMicros(index.counters));
          index.getTables(metric).forEach(group::addSamples);
        }
      }
    });
    double processScale = query.selectsEntireProcess() ? addOutsideAttempts() : 1;
    groups.forEach(group -> visitGroup(group, processScale));
  }

  /** Adds one group per attempt if the query filters by attempt, else one for the stage. */
  private void addSelectedAttempts(String stageId, StageIndex index) {
    Map<String, SampleGroup> groupsByAttempt = new HashMap<>();
    Function<String, SampleGroup> getGroup =
        attemptId ->
            groupsByAttempt.computeIfAbsent(
                query.hasAttemptFilter() ? attemptId : "", key -> addAttemptGroup(stageId, key));
    for (TaskAttempt attempt : index.attempts) {
      if (query.selectsAttempt(jvm, attempt.id)) {
        SampleGroup group = getGroup.apply(attempt.id);
        if (query.phase.isEmpty()) {
          group.addMeasured(getMicros(attempt.counters));
        } else {
          attempt.phases.stream()
              .filter(phase -> phase.name.equals(query.phase))
              .forEach(phase -> group.addMeasured(getMicros(phase.counters)));
        }
      }
    }
    for (WeightedStacks table : index.getTables(metric)) {
      if (query.selectsAttempt(jvm, table.labels.attempt)
          && (query.phase.isEmpty() || query.phase.equals(table.labels.phase))) {
        getGroup.apply(table.labels.attempt).addSamples(table);
      }
    }
  }

  private SampleGroup addAttemptGroup(String stageId, String attemptId) {
    SampleLabels labels = new SampleLabels(stageId, attemptId, query.phase, ThreadKind.TASK, "");
    SampleGroup group = new SampleGroup(labels, StackQueryResult.UNSAMPLED);
    groups.add(group);
    return group;
  }

  /**
   * Adds the groups for what ran outside attempts.
   *
   * @return the factor, at most 1, that scales the sum of all groups to the process counter
   */
  private double addOutsideAttempts() {
    double attemptMicros = sumGroups();
    boolean isCpu = metric == StackMetric.USER || metric == StackMetric.SYSTEM;
    SampleGroup taskThreads =
        addOutsideGroup(ThreadKind.TASK, StackQueryResult.OUTSIDE_ATTEMPTS, UNMEASURED);
    SampleGroup otherThreads =
        addOutsideGroup(ThreadKind.OTHER, StackQueryResult.OTHER_THREADS, UNMEASURED);
    for (WeightedStacks table : jvm.stageIndexes.getOrDefault("", EMPTY_STAGE).getTables(metric)) {
      ThreadKind kind = table.labels.kind;
      if (kind == ThreadKind.TASK || kind == ThreadKind.HELPER) {
        taskThreads.addSamples(table);
      } else if (kind == ThreadKind.OTHER || !isCpu) {
        otherThreads.addSamples(table);
      }
    }
    double processMicros = getMicros(jvm.processCounters);
    if (!isCpu || processMicros == UNMEASURED) {
      return 1;
    }
    if (!jvm.lastSnapshot.groups.isEmpty()) {
      double applicationMicros =
          getThreadMicros(ThreadKind.TASK)
              + getThreadMicros(ThreadKind.HELPER)
              + getThreadMicros(ThreadKind.OTHER);
      double outsideMicros = Math.max(0, applicationMicros - attemptMicros);
      otherThreads.measured = Math.min(getThreadMicros(ThreadKind.OTHER), outsideMicros);
      taskThreads.measured = outsideMicros - otherThreads.measured;
    }
    addOutsideGroup(ThreadKind.GC, StackQueryResult.GC, getThreadMicros(ThreadKind.GC));
    addOutsideGroup(ThreadKind.JIT, StackQueryResult.JIT, getThreadMicros(ThreadKind.JIT));
    addOutsideGroup(
        ThreadKind.PROFILER, StackQueryResult.PROFILER, getThreadMicros(ThreadKind.PROFILER));
    double attributedMicros = sumGroups();
    addOutsideGroup(
        ThreadKind.OTHER,
        StackQueryResult.REMAINDER,
        Math.max(0, processMicros - attributedMicros));
    // The threads' sum can exceed the process counter, which is read at a different instant and
    // has the resolution of a jiffy.
    return attributedMicros > processMicros ? processMicros / attributedMicros : 1;
  }

  private SampleGroup addOutsideGroup(ThreadKind kind, CallStack unsampledStack, double measured) {
    SampleGroup group = new SampleGroup(new SampleLabels("", "", "", kind, ""), unsampledStack);
    group.measured = measured;
    groups.add(group);
    return group;
  }

  private double sumGroups() {
    double sum = 0;
    for (SampleGroup group : groups) {
      sum += group.getAmount();
    }
    return sum;
  }

  private double getThreadMicros(ThreadKind kind) {
    return Math.max(0, getMicros(jvm.lastSnapshot.getGroup(kind)));
  }

  private double getMicros(Counters counters) {
    Counter counter = getCounter();
    return counter != null && counters.has(counter) ? counters.get(counter) / 1e3 : UNMEASURED;
  }

  /** Returns the counter that measures {@link #metric}, or null if there is none. */
  private @Nullable Counter getCounter() {
    switch (metric) {
      case USER:
        return Counter.USER_NANOS;
      case SYSTEM:
        return Counter.SYSTEM_NANOS;
      case RUN_QUEUE:
        return Counter.RUN_QUEUE_NANOS;
      case GC_PAUSE:
        // Samples count a pause once per stopped thread, so the counter does not bound them.
        return jvm.hasSamples() ? null : Counter.GC_PAUSE_NANOS;
      default:
        return null;
    }
  }

  private void visitGroup(SampleGroup group, double processScale) {
    double unsampled = group.getAmount() - group.sampled;
    double scale = unsampled < 0 ? processScale * group.getAmount() / group.sampled : processScale;
    for (WeightedStacks table : group.tables) {
      if (query.threadKinds.contains(table.labels.kind)) {
        visitRows(table, group.unsampledStack, scale);
      }
    }
    if (unsampled > 0 && query.threadKinds.contains(group.labels.kind)) {
      visitor.visit(jvm, group.labels, metric, group.unsampledStack, unsampled * processScale, 0);
    }
  }

  private void visitRows(WeightedStacks table, CallStack unsampledStack, double scale) {
    for (int row = 0; row < table.size(); row++) {
      CallStack stack = table.getStack(row).isEmpty() ? unsampledStack : table.getStack(row);
      double samples = (double) table.getCount(row);
      visitor.visit(jvm, table.labels, metric, stack, table.getAmount(row) * scale, samples);
    }
  }
}
