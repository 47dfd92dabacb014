package io.taskprof.report.analysis.compare;

import io.taskprof.profile.Outcome;
import io.taskprof.profile.StageInfo;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.job.JvmProfile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Successful attempts of one stage whose JVMs are equally warm, so that their costs are comparable.
 * The first attempts in a JVM load classes and run interpreted; the first of a stage in a JVM run
 * before that stage's code is compiled.
 */
public final class PeerGroup {
  /** The minimum number of attempts whose median is a usable baseline. */
  public static final int MIN_BASELINE_ATTEMPTS = 3;

  public final JobStage stage;
  public final List<AttemptStats> attempts;

  /** The attempts of all peer groups of {@link #stage}. */
  public final List<AttemptStats> stageAttempts;

  /** Whether the stage has attempts that ran in warmer JVMs than {@link #attempts}. */
  public final boolean isCold;

  private PeerGroup(
      JobStage stage,
      List<AttemptStats> attempts,
      List<AttemptStats> stageAttempts,
      boolean isCold) {
    this.isCold = isCold;
    this.stage = stage;
    this.attempts = Collections.unmodifiableList(attempts);
    this.stageAttempts = Collections.unmodifiableList(stageAttempts);
  }

  public static List<PeerGroup> createAll(Job job) {
    Map<JvmProfile, Long> firstEndInJvm = findFirstEndMillis(job.attempts);
    List<PeerGroup> groups = new ArrayList<>();
    for (JobStage stage : job.stages) {
      if (stage.attempts.size() < 2 || stage.id.endsWith(StageInfo.OTHER_STAGES)) {
        continue;
      }
      Map<JvmProfile, Long> firstEndInStage = findFirstEndMillis(stage.attempts);
      List<AttemptStats> stageAttempts = new ArrayList<>();
      TreeMap<Integer, List<AttemptStats>> byWarmUpLevel = new TreeMap<>();
      for (JobAttempt attempt : stage.attempts) {
        if (isSuccessful(attempt)) {
          AttemptStats stats = new AttemptStats(attempt);
          stageAttempts.add(stats);
          int level = isWarm(attempt, firstEndInStage) ? 2 : isWarm(attempt, firstEndInJvm) ? 1 : 0;
          byWarmUpLevel.computeIfAbsent(level, unused -> new ArrayList<>()).add(stats);
        }
      }
      AttemptStats.normalize(stageAttempts);
      byWarmUpLevel.forEach((level, peers) ->
          groups.add(new PeerGroup(stage, peers, stageAttempts, level < byWarmUpLevel.lastKey())));
    }
    return Collections.unmodifiableList(groups);
  }

  /** An unknown exit status counts as success, because it is no evidence of a failure. */
  public static boolean isSuccessful(JobAttempt attempt) {
    return attempt.attempt.outcome == Outcome.SUCCEEDED || attempt.hasUnknownExitStatus();
  }

  /** Returns {@link #attempts} if there are enough for a baseline, else {@link #stageAttempts}. */
  public List<AttemptStats> getBaselineAttempts() {
    return AttemptStats.countAttempts(attempts) >= MIN_BASELINE_ATTEMPTS ? attempts : stageAttempts;
  }

  private static Map<JvmProfile, Long> findFirstEndMillis(List<JobAttempt> attempts) {
    Map<JvmProfile, Long> endMillis = new HashMap<>();
    for (JobAttempt attempt : attempts) {
      endMillis.put(
          attempt.jvm,
          Math.min(attempt.attempt.endMillis, endMillis.getOrDefault(attempt.jvm, Long.MAX_VALUE)));
    }
    return endMillis;
  }

  private static boolean isWarm(JobAttempt attempt, Map<JvmProfile, Long> firstEndMillis) {
    return attempt.isAggregate()
        || attempt.attempt.startMillis >= firstEndMillis.getOrDefault(attempt.jvm, 0L);
  }
}
