package io.taskprof.spark;

import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.StageInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects stage metadata, and records it at each snapshot. An executor knows only of
 * cancellations. Thread-safe.
 */
final class StageTracker implements RecorderListener {
  /** A stage may run again long after its end, but a streaming job has unboundedly many stages. */
  private static final int MAX_STAGES = 5_000;

  private static final int MAX_JOBS_PER_STAGE = 5;

  /**
   * The names that Spark derives from the call stack, such as {@code count at Job.scala:12}. Others
   * may hold secrets: Spark Connect puts the request there.
   */
  private static final Pattern CALL_SITE =
      Pattern.compile("([\\w$<>]{1,100} at )(?:.{0,300}/)?([^/=@'\"?]{1,100}:\\d+)");

  /** The start of a stage's failure reason, or a task's kill reason, after a deliberate cancel. */
  private static final Pattern CANCELLATION =
      Pattern.compile("(Stage cancelled: )?(\\[SPARK_JOB_CANCELLED] )?Job \\d+ cancelled");

  private final Map<Integer, StageState> stagesById = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<StageState> changedStages = new LinkedHashSet<>();
  private final Set<String> obsoleteStageIds = new HashSet<>();

  /** The call sites of the running SQL executions, by id. Their stages may have Spark's own. */
  private final Map<String, String> queryCallSites = new HashMap<>();

  private String idPrefix = "";

  /** Switches to the JVM's next application, whose stage ids start at 0 again. */
  synchronized void startApplication(String nextIdPrefix) {
    if (nextIdPrefix.isEmpty()) {
      stagesById.keySet().forEach(id -> obsoleteStageIds.add(idPrefix + id));
    }
    stagesById.clear();
    changedStages.clear();
    queryCallSites.clear();
    idPrefix = nextIdPrefix;
  }

  /** Records that the job depends on the stage, which may have run already. */
  synchronized void addJob(int stageId, int jobId) {
    StageState stage = getOrCreateStage(stageId);
    if (stage.jobIds.size() < MAX_JOBS_PER_STAGE) {
      stage.jobIds.add(Integer.toString(jobId));
    }
  }

  synchronized void onStageSubmitted(int stageId, String name, @Nullable String sqlExecution) {
    StageState stage = getOrCreateStage(stageId);
    stage.name = toSafeName(name);
    obsoleteStageIds.remove(idPrefix + stageId);
    stage.details.remove(StageInfo.STATUS);
    stage.details.put("job", String.join(",", stage.jobIds));
    if (sqlExecution != null) {
      stage.details.put("sql", sqlExecution);
    }
    changedStages.add(stage);
  }

  /** {@code description} is kept only if it is a call site. */
  synchronized void onQueryStarted(String sqlExecution, String description) {
    if (queryCallSites.size() < MAX_STAGES) {
      queryCallSites.put(sqlExecution, toSafeName(description));
    }
  }

  synchronized void onQueryEnded(String sqlExecution) {
    queryCallSites.remove(sqlExecution);
  }

  synchronized void recordFiles(int stageId, ScannedFiles files) {
    if (files.getCount() > 0) {
      StageState stage = getOrCreateStage(stageId);
      stage.details.put(StageInfo.FILES, Long.toString(files.getCount()));
      stage.details.put(StageInfo.FILE_BYTES, Long.toString(files.getBytes()));
      String callSite = queryCallSites.getOrDefault(stage.details.get("sql"), "");
      if (!callSite.isEmpty()) {
        stage.details.put(StageInfo.QUERY_CALL_SITE, callSite);
      }
      changedStages.add(stage);
    }
  }

  synchronized void onAttemptStarted(int stageId) {
    StageState stage = getOrCreateStage(stageId);
    stage.attemptCount++;
    changedStages.add(stage);
  }

  /** Marks the stage if {@code reason}, which is not recorded, says that its job was cancelled. */
  synchronized void recordStopReason(int stageId, String reason) {
    if (CANCELLATION.matcher(reason).lookingAt()) {
      StageState stage = getOrCreateStage(stageId);
      stage.details.put(StageInfo.STATUS, StageInfo.CANCELLED);
      changedStages.add(stage);
    }
  }

  /** Stages in the driver's profile that ran on the executors of an earlier application. */
  synchronized List<String> getObsoleteStageIds() {
    return new ArrayList<>(obsoleteStageIds);
  }

  @Override
  public synchronized void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
    for (StageState stage : changedStages) {
      recording
          .getSink()
          .putStage(
              new StageInfo(idPrefix + stage.id, stage.name, stage.attemptCount, stage.details));
    }
    changedStages.clear();
  }

  /** Returns a call site without its directory, which PySpark includes, and otherwise "". */
  static String toSafeName(String name) {
    Matcher callSite = CALL_SITE.matcher(name);
    return callSite.matches() ? callSite.group(1) + callSite.group(2) : "";
  }

  private StageState getOrCreateStage(int id) {
    StageState stage = stagesById.computeIfAbsent(id, StageState::new);
    if (stagesById.size() > MAX_STAGES) {
      stagesById.remove(stagesById.keySet().iterator().next());
    }
    return stage;
  }

  private static final class StageState {
    final int id;
    final List<String> jobIds = new ArrayList<>(1);
    final Map<String, String> details = new TreeMap<>();
    String name = "";
    long attemptCount;

    StageState(int id) {
      this.id = id;
    }
  }
}
