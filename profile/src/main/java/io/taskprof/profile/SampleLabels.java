package io.taskprof.profile;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Identifies the source of a {@link WeightedStacks}. A label that does not apply is empty. */
public final class SampleLabels {
  /** Replaces the thread names that exceed the limit on their number. */
  public static final String OTHER_THREADS = "[further threads]";

  /** Empty for work outside any attempt. */
  public final String stage;

  /** Also empty if the stacks of short attempts were merged by stage. */
  public final String attempt;

  public final String phase;
  public final ThreadKind kind;

  /** The thread's name with each number as {@code #}, so that the threads of a pool merge. */
  public final String thread;

  public SampleLabels(String stage, String attempt, String phase, ThreadKind kind, String thread) {
    this.stage = stage;
    this.attempt = attempt;
    this.phase = phase;
    this.kind = kind;
    this.thread = thread;
  }

  public SampleLabels withAttempt(String newAttempt) {
    return new SampleLabels(stage, newAttempt, phase, kind, thread);
  }

  public SampleLabels withThread(String newThread) {
    return new SampleLabels(stage, attempt, phase, kind, newThread);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof SampleLabels)) {
      return false;
    }
    SampleLabels that = (SampleLabels) other;
    return stage.equals(that.stage)
        && attempt.equals(that.attempt)
        && phase.equals(that.phase)
        && kind == that.kind
        && thread.equals(that.thread);
  }

  @Override
  public int hashCode() {
    return Objects.hash(stage, attempt, phase, kind.key, thread);
  }
}
