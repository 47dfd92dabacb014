package io.taskprof.report.job;

import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.ThreadUsage;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One profiled JVM of a {@link Job}. */
public final class JvmProfile {
  public static final String UNKNOWN_HOST = "[unknown host]";

  /** The value of {@link PropertyKeys#SAMPLER} for a JFR recording made without the agent. */
  public static final String EXTERNAL_RECORDING = "plain-recording";

  public final String id;
  public final String host;
  public final long startMillis;

  /** The time of the latest snapshot; at least {@link #startMillis}. */
  public final long endMillis;

  /** Keyed by {@link PropertyKeys}. */
  public final Map<String, String> properties;

  public final List<String> diagnostics;

  /** Downsampled in a large job, but the first and the last are always retained. */
  public final List<CounterSnapshot> snapshots;

  /** Downsampled like {@link #snapshots}. */
  public final List<HostSnapshot> hostSnapshots;

  public final CounterSnapshot lastSnapshot;

  /** The kernel's counters for the process or, if those are missing, the sum over its threads. */
  public final Counters processCounters;

  public final List<ThreadUsage> threads;
  public final List<JobAttempt> attempts;

  /** Possibly reduced by {@link JobBuilder}. Its stage and attempt ids are not qualified. */
  public final Profile profile;

  /** Keyed by unqualified stage id. The empty id has the stacks sampled outside attempts. */
  final Map<String, StageIndex> stageIndexes;

  private final String idPrefix;

  JvmProfile(Profile profile, String host, boolean hasSeveralApplications) {
    this.profile = profile;
    String applicationId = profile.getProperty(PropertyKeys.APPLICATION_ID);
    idPrefix = hasSeveralApplications && !applicationId.isEmpty() ? applicationId + "/" : "";
    id = profile.jvmId;
    this.host = host;
    startMillis = profile.startMillis;
    properties = profile.properties;
    diagnostics = profile.diagnostics;
    snapshots = profile.snapshots;
    hostSnapshots = profile.hostSnapshots;
    lastSnapshot = profile.getLastSnapshot();
    // Earlier agents took timestamps from the wall clock, which can step back.
    endMillis =
        snapshots.stream()
            .mapToLong(snapshot -> snapshot.timeMillis)
            .reduce(Math.max(startMillis, lastSnapshot.timeMillis), Math::max);
    processCounters =
        lastSnapshot.process.has(Counter.USER_NANOS)
            ? lastSnapshot.process
            : lastSnapshot.groups.values().stream().reduce(Counters.NONE, Counters::plus);
    threads = profile.threads;
    attempts =
        unmodifiableList(
            profile.attempts.stream()
                .map(attempt -> new JobAttempt(this, attempt))
                .collect(toList()));
    stageIndexes = StageIndex.indexByStage(profile);
  }

  /** Returns the value of {@code key}, or the empty string if it was not recorded. */
  public String getProperty(String key) {
    return profile.getProperty(key);
  }

  /** Returns the YARN container's id, else the role and executor id in Spark, else {@link #id}. */
  public String getDisplayName() {
    String executorId = getProperty(PropertyKeys.EXECUTOR_ID);
    if (!getProperty(PropertyKeys.CONTAINER).isEmpty()) {
      return getProperty(PropertyKeys.CONTAINER);
    } else if (!executorId.isEmpty()) {
      return qualifyId("executor " + executorId);
    }
    boolean isDriver = isMaster() && getProperty(PropertyKeys.ENGINE).equals(EngineType.SPARK.key);
    return isDriver ? qualifyId("driver") : id;
  }

  /** Whether this is an application master or a driver. */
  public boolean isMaster() {
    return getProperty(PropertyKeys.ROLE).equals("master");
  }

  /** Whether this was recorded without the agent, so that its shutdown cause is unknown. */
  public boolean isExternalRecording() {
    return getProperty(PropertyKeys.SAMPLER).equals(EXTERNAL_RECORDING);
  }

  public boolean hasSamples() {
    return !profile.weightedStacks.isEmpty();
  }

  /** Converts a stage or attempt id of {@link #profile} to the id that is unique in the job. */
  public String qualifyId(String id) {
    return idPrefix.isEmpty() || id.isEmpty() ? id : idPrefix + id;
  }

  static List<JobAttempt> concatAttempts(List<JvmProfile> jvms) {
    return unmodifiableList(jvms.stream().flatMap(jvm -> jvm.attempts.stream()).collect(toList()));
  }

  static Counters sumCounters(List<JvmProfile> jvms, Function<JvmProfile, Counters> toCounters) {
    return jvms.stream().map(toCounters).reduce(Counters.NONE, Counters::plus);
  }
}
