package io.taskprof.profile;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** One execution of a task, or an aggregate of a stage's attempts that have the same outcome. */
public final class TaskAttempt {
  /** Unique within the application. */
  public final String id;

  /** Attempts with the same stage run the same code. See {@link StageInfo#id}. */
  public final String stage;

  public final Outcome outcome;
  public final long startMillis;

  /** If {@link #outcome} is {@code UNKNOWN}, the time at which the attempt was last recorded. */
  public final long endMillis;

  /** For an aggregate, the sum over its members. */
  public final long wallNanos;

  /** The counters of its task and helper threads. GC and JIT threads count for the JVM only. */
  public final Counters counters;

  /** For an aggregate, the members' phases summed by name. */
  public final List<Phase> phases;

  /** The engine's metrics, by the keys in {@link TaskMetricKeys}. */
  public final Map<String, Long> taskMetrics;

  /** The class name of the exception that ended it, or empty. A message could contain secrets. */
  public final String failure;

  /** The last observed stack of an attempt that did not succeed, or {@link CallStack#EMPTY}. */
  public final CallStack lastStack;

  /** The number of members of an aggregate; otherwise 1. */
  public final long count;

  /** The wall times of an aggregate's members; null for an individual attempt. */
  public final @Nullable EncodedHistogram wallTimeHistogram;

  private TaskAttempt(Builder builder) {
    id = builder.id;
    stage = builder.stage;
    outcome = builder.outcome;
    startMillis = builder.startMillis;
    endMillis = builder.endMillis;
    wallNanos = builder.wallNanos;
    counters = builder.counters;
    phases = ImmutableCopies.copyList(builder.phases);
    taskMetrics = ImmutableCopies.copyMap(builder.taskMetrics);
    failure = builder.failure;
    lastStack = builder.lastStack;
    count = builder.count;
    wallTimeHistogram = builder.wallTimeHistogram;
  }

  public static Builder builder(String id, String stage) {
    return new Builder(id, stage);
  }

  /** Records the wall time of this attempt, or of each member of this aggregate. */
  public void addWallTimesTo(Histogram histogramMicros) {
    if (wallTimeHistogram == null) {
      histogramMicros.recordValue(wallNanos / 1000);
    } else {
      histogramMicros.add(wallTimeHistogram.toHistogram());
    }
  }

  public static final class Builder {
    private final String id;
    private final String stage;
    private Outcome outcome = Outcome.UNKNOWN;
    private long startMillis;
    private long endMillis;
    private long wallNanos;
    private Counters counters = Counters.NONE;
    private List<Phase> phases = Collections.emptyList();
    private Map<String, Long> taskMetrics = Collections.emptyMap();
    private String failure = "";
    private CallStack lastStack = CallStack.EMPTY;
    private long count = 1;
    private @Nullable EncodedHistogram wallTimeHistogram;

    private Builder(String id, String stage) {
      this.id = id;
      this.stage = stage;
    }

    public Builder outcome(Outcome outcome) {
      this.outcome = outcome;
      return this;
    }

    public Builder time(long startMillis, long wallNanos) {
      return time(startMillis, startMillis + wallNanos / 1_000_000, wallNanos);
    }

    public Builder time(long startMillis, long endMillis, long wallNanos) {
      this.startMillis = startMillis;
      this.endMillis = endMillis;
      this.wallNanos = wallNanos;
      return this;
    }

    public Builder counters(Counters counters) {
      this.counters = counters;
      return this;
    }

    public Builder phases(List<Phase> phases) {
      this.phases = phases;
      return this;
    }

    public Builder taskMetrics(Map<String, Long> taskMetrics) {
      this.taskMetrics = taskMetrics;
      return this;
    }

    public Builder failure(String failure) {
      this.failure = failure;
      return this;
    }

    public Builder lastStack(CallStack lastStack) {
      this.lastStack = lastStack;
      return this;
    }

    public Builder aggregate(long count, @Nullable EncodedHistogram wallTimeHistogram) {
      this.count = count;
      this.wallTimeHistogram = wallTimeHistogram;
      return this;
    }

    public TaskAttempt build() {
      return new TaskAttempt(this);
    }
  }
}
