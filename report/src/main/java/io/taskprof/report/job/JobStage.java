package io.taskprof.report.job;

import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.StageInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The attempts that run the same code, with the engine's metadata for them. */
public final class JobStage {
  /** Unique within the job. */
  public final String id;

  /** The engine's description of the stage, or empty. */
  public final String name;

  /** Further properties to display, such as Spark's job id and SQL execution id. */
  public final Map<String, String> details;

  /** The number of attempts that the engine started, profiled or not; 0 if unknown. */
  public final long startedAttempts;

  /** The profiled attempts; may be empty. */
  public final List<JobAttempt> attempts;

  public final AttemptTotals attemptTotals;

  private JobStage(String id, @Nullable StageInfo info, List<JobAttempt> attempts) {
    this.id = id;
    this.name = info == null ? "" : info.name;
    this.details = info == null ? Collections.emptyMap() : info.details;
    this.startedAttempts = info == null ? 0 : info.attemptCount;
    this.attempts = unmodifiableList(attempts);
    this.attemptTotals = AttemptTotals.of(attempts);
  }

  /** Returns the stages of {@code jvms} in the order of {@link Job#stages}. */
  static List<JobStage> groupByStage(List<JvmProfile> jvms) {
    Map<String, List<JobAttempt>> attemptsById = new LinkedHashMap<>();
    Map<String, StageInfo> infosById = new LinkedHashMap<>();
    for (JvmProfile jvm : jvms) {
      for (JobAttempt attempt : jvm.attempts) {
        attemptsById.computeIfAbsent(attempt.stage, id -> new ArrayList<>()).add(attempt);
      }
      for (StageInfo info : jvm.profile.stages) {
        infosById.merge(
            jvm.qualifyId(info.id), info, (a, b) -> b.attemptCount > a.attemptCount ? b : a);
      }
    }
    infosById.keySet().forEach(id -> attemptsById.putIfAbsent(id, Collections.emptyList()));
    List<JobStage> stages = new ArrayList<>();
    attemptsById.forEach(
        (id, attempts) -> stages.add(new JobStage(id, infosById.get(id), attempts)));
    stages.sort(
        Comparator.comparing((JobStage stage) -> stage.attempts.isEmpty())
            .thenComparingLong(stage -> stage.attemptTotals.startMillis));
    return unmodifiableList(stages);
  }

  /** Returns {@link #attempts} by host, sorted by host name. */
  public Map<String, List<JobAttempt>> groupAttemptsByHost() {
    return attempts.stream().collect(groupingBy(attempt -> attempt.host, TreeMap::new, toList()));
  }

  /** Returns the number of attempts that the engine started and that have no profile. */
  public long getMissingAttempts() {
    return Math.max(0, startedAttempts - attemptTotals.count);
  }
}
