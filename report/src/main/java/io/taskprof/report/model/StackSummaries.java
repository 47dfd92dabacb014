package io.taskprof.report.model;

import static java.util.stream.Collectors.toList;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.job.CpuByMethod;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.job.StageSamples;
import io.taskprof.report.stacks.CallTree;
import io.taskprof.report.stacks.StackKind;
import io.taskprof.report.stacks.WeightedStack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The stacks of a {@link JobReport}, summed by stack, by method or as call trees. Each query of the
 * entire job runs at most once.
 */
public final class StackSummaries {
  /** Methods with a smaller fraction of the total CPU time are not ranked. */
  private static final double MIN_METHOD_FRACTION = 0.002;

  private final Job job;
  private final Map<StackKind, StackQueryResult> stacksByKind = new EnumMap<>(StackKind.class);
  private final Lazy<StackQueryResult> jobMethods;
  private final Lazy<CpuByMethod> cpuByMethod;
  private final Lazy<StageSamples> stageSamples;

  StackSummaries(Job job) {
    this.job = job;
    jobMethods = new Lazy<>(() -> getStacks(StackKind.CPU).groupByJobMethod());
    cpuByMethod = new Lazy<>(() -> new CpuByMethod(job));
    stageSamples = new Lazy<>(() -> new StageSamples(job));
  }

  public synchronized StackQueryResult getStacks(StackKind kind) {
    return stacksByKind.computeIfAbsent(kind, unused -> job.queryStacks(kind.query));
  }

  /** Returns the CPU time by the innermost frame of the job's own code. */
  public StackQueryResult getJobMethods() {
    return jobMethods.get();
  }

  public CpuByMethod getCpuByMethod() {
    return cpuByMethod.get();
  }

  StageSamples getStageSamples() {
    return stageSamples.get();
  }

  /** Returns the CPU time of one stage by innermost frame. */
  public StackQueryResult queryStageMethods(String stageId) {
    return job.queryStacks(StackQuery.cpu().withStage(stageId)).groupByInnermostFrames(1);
  }

  /** Returns the task threads' off-CPU time by cause, without the causes that have none. */
  public Map<StackMetric, Long> getWaitMicros() {
    Map<StackMetric, Long> micros = new EnumMap<>(StackMetric.class);
    for (StackMetric metric : StackMetric.values()) {
      long total = getStacks(StackKind.WAIT).getTotal(metric);
      if (total > 0) {
        micros.put(metric, total);
      }
    }
    return micros;
  }

  /**
   * Returns the first {@code maxMethods} methods and then the labels, such as {@code [gc]}. Omits
   * the rows below {@link #MIN_METHOD_FRACTION} of {@code totalMicros}.
   */
  public static List<StackQueryResult.Row> rankMethods(
      StackQueryResult methods, long totalMicros, int maxMethods) {
    List<StackQueryResult.Row> rows = new ArrayList<>();
    List<StackQueryResult.Row> labels = new ArrayList<>();
    for (StackQueryResult.Row row : methods.rows) {
      if (row.getAmount() < MIN_METHOD_FRACTION * totalMicros) {
        break;
      } else if (row.isLabel()) {
        labels.add(row);
      } else if (rows.size() < maxMethods) {
        rows.add(row);
      }
    }
    rows.addAll(labels);
    return rows;
  }

  /**
   * Builds the application threads' tree of the sum of {@code metrics}. It has no lines if no
   * sampled stack has any of them.
   */
  public CallTree buildCallTree(StackKind kind, int maxLines, StackMetric... metrics) {
    List<StackQueryResult.Row> applicationRows =
        getStacks(kind).rows.stream()
            .filter(row -> !row.isLabel() || isUnsampled(row.stack))
            .collect(toList());
    List<WeightedStack> stacks = WeightedStack.fromRows(applicationRows, metrics);
    boolean hasSamples = !stacks.stream().allMatch(weighted -> isUnsampled(weighted.stack));
    return CallTree.build(hasSamples ? stacks : Collections.emptyList(), maxLines);
  }

  /** Builds the tree of the attempts' CPU time. It has no lines if there are no samples. */
  public CallTree buildAttemptCallTree(int maxLines) {
    StackQueryResult cpu = job.queryStacks(StackQuery.cpu().inAttempts());
    return CallTree.build(
        cpu.getSampledTotal() == 0
            ? Collections.emptyList()
            : WeightedStack.fromRows(cpu.rows, StackMetric.USER, StackMetric.SYSTEM),
        maxLines);
  }

  static boolean isUnsampled(CallStack stack) {
    return stack.frame.equals(CallStack.UNSAMPLED);
  }
}
