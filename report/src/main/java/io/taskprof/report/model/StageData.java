package io.taskprof.report.model;

import static java.util.Collections.unmodifiableCollection;
import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.Phase;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.job.StageSamples;
import java.util.Collection;
import java.util.List;

/** One stage of a {@link JobReport}. */
public final class StageData {
  public final JobStage stage;
  public final AttemptTotals totals;

  /** The number of CPU samples of the stage's attempts. */
  public final long sampleCount;

  private final Lazy<Collection<Phase>> phases;
  private final Lazy<DurationSummary> attemptTime;

  private StageData(JobStage stage, long sampleCount) {
    this.stage = stage;
    this.totals = stage.attemptTotals;
    this.sampleCount = sampleCount;
    phases = new Lazy<>(() -> unmodifiableCollection(Aggregations.mergePhases(stage.attempts)));
    attemptTime = new Lazy<>(() -> DurationSummary.ofMicros(totals.createWallTimeHistogram()));
  }

  static List<StageData> createAll(Job job, StageSamples samples) {
    return unmodifiableList(
        job.stages.stream()
            .map(stage -> new StageData(stage, samples.getSampleCount(stage.id)))
            .collect(toList()));
  }

  /** Returns the phases of the attempts, summed by name, in the order in which they run. */
  public Collection<Phase> getPhases() {
    return phases.get();
  }

  /** Returns the distribution of the attempts' wall times. */
  public DurationSummary getAttemptTime() {
    return attemptTime.get();
  }
}
