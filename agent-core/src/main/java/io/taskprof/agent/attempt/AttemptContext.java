package io.taskprof.agent.attempt;

import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.ThreadKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a thread's time is attributed to: an attempt and phase, a stage's short attempts, or
 * nothing.
 */
public final class AttemptContext {
  public static final AttemptContext NONE = new AttemptContext("", "", "", null, true);

  /** Shorter attempts have too few samples, so their stacks are aggregated by stage. */
  private static final long MIN_ATTEMPT_NANOS = 500_000_000;

  private final String stage;
  private final String attemptId;
  private final String phase;
  private final @Nullable RunningAttempt possiblyShortAttempt;
  private final boolean stacksEnabled;

  private AttemptContext(
      String stage,
      String attemptId,
      String phase,
      @Nullable RunningAttempt possiblyShortAttempt,
      boolean stacksEnabled) {
    this.stage = stage;
    this.attemptId = attemptId;
    this.phase = phase;
    this.possiblyShortAttempt = possiblyShortAttempt;
    this.stacksEnabled = stacksEnabled;
  }

  /** Returns the context of an engineless JVM's implicit attempt. */
  public static AttemptContext of(String stage, String attemptId) {
    return new AttemptContext(stage, attemptId, "", null, true);
  }

  static AttemptContext of(@Nullable RunningAttempt attempt, String phase) {
    if (attempt == null) {
      return NONE;
    }
    return attempt.isShorterThan(MIN_ATTEMPT_NANOS)
        ? new AttemptContext(attempt.stage, "", phase, null, attempt.areStacksEnabled())
        : new AttemptContext(attempt.stage, attempt.id, phase, attempt, attempt.areStacksEnabled());
  }

  /**
   * Returns the labels for stacks, or null if stacks are disabled. Checks again whether the attempt
   * is short, as it may have ended since.
   */
  public @Nullable SampleLabels toLabels(ThreadKind kind, String thread) {
    boolean aggregated =
        possiblyShortAttempt != null && possiblyShortAttempt.isShorterThan(MIN_ATTEMPT_NANOS);
    return stacksEnabled
        ? new SampleLabels(stage, aggregated ? "" : attemptId, phase, kind, thread)
        : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof AttemptContext)) {
      return false;
    }
    AttemptContext that = (AttemptContext) other;
    return stage.equals(that.stage) && attemptId.equals(that.attemptId) && phase.equals(that.phase);
  }

  @Override
  public int hashCode() {
    return Objects.hash(stage, attemptId, phase);
  }
}
