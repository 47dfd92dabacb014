package io.taskprof.profile;

import java.util.Map;

/** A stage's metadata, from the application master or driver. Task JVMs record only its id. */
public final class StageInfo {
  /** Replaces the ids of the stages that a long-lived JVM has merged. */
  public static final String OTHER_STAGES = "[other stages]";

  /** A key of {@link #details}. */
  public static final String STATUS = "status";

  /** The {@link #STATUS} of a stage whose job the application cancelled. */
  public static final String CANCELLED = "cancelled";

  /** The keys of {@link #details} for the number and total size of the files that a stage scans. */
  public static final String FILES = "files";

  public static final String FILE_BYTES = "fileBytes";

  /** The key of {@link #details} for the call site of the query that scans {@link #FILES}. */
  public static final String QUERY_CALL_SITE = "query";

  /**
   * Such as {@code map}, {@code reduce}, Spark's stage number, or an engineless JVM's main class.
   */
  public final String id;

  public final String name;

  /** The number of attempts that the engine started, profiled or not; 0 if unknown. */
  public final long attemptCount;

  /** Additional properties to display, such as Spark's job and SQL execution. */
  public final Map<String, String> details;

  public StageInfo(String id, String name, long attemptCount, Map<String, String> details) {
    this.id = id;
    this.name = name;
    this.attemptCount = attemptCount;
    this.details = ImmutableCopies.copyMap(details);
  }
}
