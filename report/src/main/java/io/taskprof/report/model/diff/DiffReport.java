package io.taskprof.report.model.diff;

import static io.taskprof.report.model.diff.MetricDelta.getOrNaN;
import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.job.Job;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.diff.MetricDelta.Unit;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.stacks.StackKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The comparison of two runs, from which every output format is rendered. Immutable. */
public final class DiffReport {
  private static final int MAX_CPU_STACKS = 10;
  private static final int MAX_OTHER_STACKS = 5;

  public final JobReport before;
  public final JobReport after;

  /** The result in at most three sentences. */
  public final String verdict;

  /** Not scaled to the same work. Omits metrics that are 0 or unmeasured in both runs. */
  public final List<MetricDelta> totals;

  /** The stages that both runs have, sorted by their start in {@link #after}. */
  public final List<StageDiff> stages;

  /** {@link #stages} by descending magnitude of {@link StageDiff#totalCpu}'s difference. */
  public final List<StageDiff> stagesByCpuChange;

  public final List<StageSummary> onlyBefore;
  public final List<StageSummary> onlyAfter;

  // The sums over the attempts of the matched stages, for the same work.
  public final MetricDelta cpu;
  public final MetricDelta system;
  public final MetricDelta wall;

  /** CPU, then off-CPU, then allocation stacks. Empty unless {@link #hasStacks}. */
  public final List<StackChange> stacks;

  public final List<Finding> addedFindings;
  public final List<Finding> removedFindings;

  /** The findings of {@link #after} whose id also occurs in {@link #before}. */
  public final List<Finding> unchangedFindings;

  public final List<SettingChange> settings;

  /** Sentences on the limitations of the comparison. */
  public final List<String> caveats;

  public DiffReport(Job jobBefore, Job jobAfter) {
    before = new JobReport(jobBefore);
    after = new JobReport(jobAfter);
    totals = unmodifiableList(compareTotals());
    StageMatcher matcher =
        new StageMatcher(StageSummary.listStages(jobBefore), StageSummary.listStages(jobAfter));
    stages = unmodifiableList(matcher.matches);
    stagesByCpuChange =
        unmodifiableList(
            Aggregations.selectLargest(
                stages, stage -> stage.totalCpu.getMagnitude(), stages.size()));
    onlyBefore = unmodifiableList(new ArrayList<>(matcher.onlyBefore));
    onlyAfter = unmodifiableList(new ArrayList<>(matcher.onlyAfter));
    cpu = sumOnSameWork("cpu", stage -> stage.cpu);
    system = sumOnSameWork("system", stage -> stage.system);
    wall = sumOnSameWork("wall", stage -> stage.wall);
    settings = unmodifiableList(SettingChange.findChanges(jobBefore, jobAfter));
    stacks = unmodifiableList(compareStacks());

    addedFindings = selectFindings(after, before, false);
    removedFindings = selectFindings(before, after, false);
    unchangedFindings = selectFindings(after, before, true);
    caveats = unmodifiableList(createCaveats());
    verdict = createVerdict();
  }

  /** Whether both runs have stack samples. */
  public boolean hasStacks() {
    return before.hasSamples && after.hasSamples;
  }

  /** Returns the elements of {@link #stacks} that are of {@code kind}. */
  public List<StackChange> getStacks(StackKind kind) {
    return stacks.stream().filter(change -> change.kind == kind).collect(toList());
  }

  private List<MetricDelta> compareTotals() {
    return Stream.of(
            compareTotal("elapsed", "elapsed", Unit.NANOS, job -> (double) job.elapsedNanos),
            compareCpu("cpu", "CPU", job -> job.processCounters),
            compareCounter("user", "user", Unit.NANOS, Counter.USER_NANOS),
            compareCounter("system", "system", Unit.NANOS, Counter.SYSTEM_NANOS),
            compareCpu("gc", "GC threads", job -> job.getThreadCounters(ThreadKind.GC)),
            compareCpu("jit", "JIT threads", job -> job.getThreadCounters(ThreadKind.JIT)),
            compareCpu("children", "child processes", job -> job.childCounters),
            compareCounter("gcPause", "GC pauses", Unit.NANOS, Counter.GC_PAUSE_NANOS),
            compareCounter("runQueue", "run queue", Unit.NANOS, Counter.RUN_QUEUE_NANOS),
            compareCounter("allocated", "allocated", Unit.BYTES, Counter.ALLOCATED_BYTES),
            compareTotal(
                "attempts", "attempts", Unit.COUNT, job -> (double) job.attemptTotals.count),
            compareTotal(
                "unsuccessfulAttempts",
                "unsuccessful",
                Unit.COUNT,
                DiffReport::countUnsuccessfulAttempts))
        .filter(total -> total.before > 0 || total.after > 0)
        .collect(toList());
  }

  private MetricDelta compareTotal(
      String key, String label, Unit unit, ToDoubleFunction<JobReport> toValue) {
    return new MetricDelta(
        key, label, unit, toValue.applyAsDouble(before), toValue.applyAsDouble(after));
  }

  private MetricDelta compareCounter(String key, String label, Unit unit, Counter counter) {
    return compareTotal(key, label, unit, job -> getOrNaN(job.processCounters, counter));
  }

  private MetricDelta compareCpu(
      String key, String label, Function<JobReport, Counters> toCounters) {
    return compareTotal(
        key, label, Unit.NANOS, job -> MetricDelta.getCpuOrNaN(toCounters.apply(job)));
  }

  private static double countUnsuccessfulAttempts(JobReport job) {
    return (double) (job.attemptTotals.count - job.attemptTotals.getCount(Outcome.SUCCEEDED));
  }

  private MetricDelta sumOnSameWork(String key, Function<StageDiff, MetricDelta> perUnit) {
    return new MetricDelta(
        key,
        key,
        Unit.NANOS,
        stages.stream().mapToDouble(stage -> perUnit.apply(stage).before * stage.work.after).sum(),
        stages.stream().mapToDouble(stage -> perUnit.apply(stage).after * stage.work.after).sum());
  }

  private List<StackChange> compareStacks() {
    List<StackChange> changes = new ArrayList<>();
    if (hasStacks()) {
      for (StackKind kind : Arrays.asList(StackKind.CPU, StackKind.WAIT, StackKind.ALLOC)) {
        int maxCount = kind == StackKind.CPU ? MAX_CPU_STACKS : MAX_OTHER_STACKS;
        changes.addAll(
            StackChange.findLargest(before.getJob(), after.getJob(), stages, kind, maxCount));
      }
    }
    return changes;
  }

  /** Returns the findings of {@code run} whose id is in {@code other}, or is not in it. */
  private static List<Finding> selectFindings(JobReport run, JobReport other, boolean isShared) {
    Set<String> otherIds =
        other.getFindings().stream().map(finding -> finding.id).collect(Collectors.toSet());
    return unmodifiableList(
        run.getFindings().stream()
            .filter(finding -> otherIds.contains(finding.id) == isShared)
            .collect(toList()));
  }

  private List<String> createCaveats() {
    List<String> sentences = new ArrayList<>();
    if (!hasStacks()) {
      sentences.add("Stacks are not compared, because at least one run has no stack samples.");
    }
    if (stages.stream().anyMatch(stage -> stage.unit == WorkUnit.ATTEMPT)) {
      sentences.add(
          "In stages without an input metric, all attempts are assumed to do the same amount of work.");
    }
    if (stages.stream().anyMatch(StageDiff::hasFewAttempts)) {
      sentences.add(
          "If a run has fewer than 3 attempts in a stage, their variance is unknown, and any change above 5% counts as clear.");
    }
    if (countUnsuccessfulAttempts(before) + countUnsuccessfulAttempts(after) > 0) {
      sentences.add(
          "Unsuccessful attempts are included with their full cost and the amount of work that they reported.");
    }
    after.getNotMeasured().stream()
        .filter(message -> !before.getNotMeasured().contains(message))
        .forEach(message -> sentences.add("Not measured after: " + message));
    before.getNotMeasured().stream()
        .filter(message -> !after.getNotMeasured().contains(message))
        .forEach(message -> sentences.add("Not measured before: " + message));
    return sentences;
  }

  private String createVerdict() {
    if (stages.isEmpty()) {
      return "The two runs have no stage in common, so only their totals can be compared.";
    }
    String wallSentence =
        " Their total wall time is "
            + wall.formatAfter()
            + " instead of "
            + wall.formatBefore()
            + ".";
    if (Double.isNaN(cpu.getDifference())) {
      return "The attempts' CPU time was not measured in at least one run." + wallSentence;
    }
    String amounts = cpu.formatAfter() + " instead of " + cpu.formatBefore() + "." + wallSentence;
    if (stages.stream().noneMatch(StageDiff::isSignificant)) {
      return "For the same work, the change in the attempts' CPU time is within the noise: "
          + amounts;
    }
    double change = Math.abs(cpu.getRelativeChange());
    String percent = Double.isFinite(change) ? UnitFormat.formatPercent(change, 1) + " " : "";
    String direction = cpu.getDifference() < 0 ? "less" : "more";
    String sentences =
        "For the same work, attempts use " + percent + direction + " CPU time: " + amounts;
    if (getStacks(StackKind.CPU).isEmpty()) {
      return sentences;
    }
    StackChange largest = getStacks(StackKind.CPU).get(0);
    return sentences
        + " The largest change is "
        + largest.amount.formatDifference()
        + " in "
        + largest.stack.frame
        + ".";
  }
}
