package io.taskprof.report.model;

import static io.taskprof.report.format.UnitFormat.formatCount;
import static io.taskprof.report.format.UnitFormat.formatPercent;

import io.taskprof.report.format.TerminalText;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Coverage;
import io.taskprof.report.job.JobStage;
import java.util.ArrayList;
import java.util.List;

/** Names the stages whose stacks are unreliable. */
public final class SampleWarnings {
  private static final double MAX_UNSAMPLED_FRACTION = 0.2;

  /** The fraction of the attempts' CPU time that a stage needs to be named. */
  private static final double MIN_NAMED_CPU_FRACTION = 0.05;

  /** The fraction of the attempts' CPU time that the other stages together need to be counted. */
  private static final double MIN_UNNAMED_CPU_FRACTION = 0.2;

  private static final int MAX_NAMED_STAGES = 3;
  private static final int MAX_ID_WIDTH = 60;

  private SampleWarnings() {}

  /** Returns at most two sentences without a final period, however many stages there are. */
  public static List<String> create(JobReport report) {
    List<String> warnings = new ArrayList<>();
    if (!report.hasSamples) {
      return warnings;
    }
    StageList fewSamples = new StageList(report.attemptTotals);
    StageList muchUnsampled = new StageList(report.attemptTotals);
    for (StageData data : report.getBusiestStages(report.getStages().size())) {
      double unsampledFraction =
          report.stacks.getStageSamples().getUnsampledFraction(data.stage.id);
      if (data.sampleCount < Coverage.MIN_RELIABLE_SAMPLES
          && data.totals.counters.getCpuNanos() > 0) {
        fewSamples.add(data.stage, formatCount(data.sampleCount, "sample"));
      }
      if (data.sampleCount > 0 && unsampledFraction > MAX_UNSAMPLED_FRACTION) {
        muchUnsampled.add(data.stage, formatPercent(unsampledFraction, 1));
      }
    }
    if (fewSamples.isSignificant()) {
      warnings.add("Too few samples for reliable per-method percentages in " + fewSamples);
    }
    if (muchUnsampled.isSignificant()) {
      warnings.add(
          "Over "
              + UnitFormat.formatRoundedPercent(MAX_UNSAMPLED_FRACTION)
              + " of the CPU time is [unsampled] in "
              + muchUnsampled);
    }
    return warnings;
  }

  /** The stages of one warning, added in descending order of CPU time. */
  private static final class StageList {
    private final long totalCpuNanos;
    private final List<String> names = new ArrayList<>();
    private int unnamedCount;
    private long unnamedCpuNanos;

    StageList(AttemptTotals jobTotals) {
      totalCpuNanos = jobTotals.counters.getCpuNanos();
    }

    void add(JobStage stage, String detail) {
      long cpuNanos = stage.attemptTotals.counters.getCpuNanos();
      if (names.size() < MAX_NAMED_STAGES && cpuNanos >= MIN_NAMED_CPU_FRACTION * totalCpuNanos) {
        names.add("stage " + TerminalText.truncate(stage.id, MAX_ID_WIDTH) + " (" + detail + ")");
      } else {
        unnamedCount++;
        unnamedCpuNanos += cpuNanos;
      }
    }

    boolean isSignificant() {
      return !names.isEmpty() || areUnnamedSignificant();
    }

    private boolean areUnnamedSignificant() {
      return unnamedCount > 0 && unnamedCpuNanos >= MIN_UNNAMED_CPU_FRACTION * totalCpuNanos;
    }

    @Override
    public String toString() {
      String named = String.join(", ", names);
      if (!areUnnamedSignificant()) {
        return named;
      }
      return (names.isEmpty()
              ? formatCount(unnamedCount, "small stage")
              : named + " and " + formatCount(unnamedCount, "more stage"))
          + " with "
          + formatPercent(unnamedCpuNanos, totalCpuNanos)
          + " of the attempts' CPU time";
    }
  }
}
