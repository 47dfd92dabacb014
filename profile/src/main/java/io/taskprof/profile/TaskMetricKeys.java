package io.taskprof.profile;

/** The keys of {@link TaskAttempt#taskMetrics}, which are the same for all engines. */
public final class TaskMetricKeys {
  /** Records consumed, from input and shuffle together. */
  public static final String RECORDS_IN = "recordsIn";

  /** Bytes consumed, from input and shuffle together. */
  public static final String BYTES_IN = "bytesIn";

  public static final String RECORDS_OUT = "recordsOut";
  public static final String BYTES_OUT = "bytesOut";

  /** The part of {@link #BYTES_IN} that came from the shuffle. */
  public static final String SHUFFLE_BYTES_IN = "shuffleBytesIn";

  public static final String SHUFFLE_WAIT_MILLIS = "shuffleWaitMillis";

  /** MapReduce and Tez count every shuffled record once, so only the excess is a real spill. */
  public static final String SPILLED_RECORDS = "spilledRecords";

  public static final String SPILLED_BYTES = "spilledBytes";

  private TaskMetricKeys() {}
}
