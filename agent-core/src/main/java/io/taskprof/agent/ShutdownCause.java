package io.taskprof.agent;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.profile.Outcome;
import org.jspecify.annotations.Nullable;

/** Why the JVM is shutting down. */
final class ShutdownCause {
  private static final String OUT_OF_MEMORY = OutOfMemoryError.class.getName();

  final boolean bySignal;

  /** The outcome of the JVM itself. */
  final Outcome outcome;

  /** The class of the exception that ended the main thread or the JVM, or empty. */
  final String failure;

  /** The stack of the exception or of the call to exit, or empty. */
  final CallStack stack;

  final @Nullable MemoryFailureKind memoryFailure;

  ShutdownCause(boolean bySignal, Outcome outcome, String failure, CallStack stack) {
    this(bySignal, outcome, failure, stack, null);
  }

  private ShutdownCause(
      boolean bySignal,
      Outcome outcome,
      String failure,
      CallStack stack,
      @Nullable MemoryFailureKind memoryFailure) {
    this.memoryFailure = memoryFailure;
    this.bySignal = bySignal;
    this.outcome = outcome;
    this.failure = failure;
    this.stack = stack;
  }

  static ShutdownCause ofFailure(boolean bySignal, Throwable failure) {
    return new ShutdownCause(
        bySignal,
        Outcome.FAILED,
        failure.getClass().getName(),
        FrameNames.toStack(failure.getStackTrace()),
        MemoryFailureKind.fromThrowable(failure));
  }

  ShutdownCause withOutOfMemoryError(@Nullable MemoryFailureKind kind) {
    return new ShutdownCause(bySignal, Outcome.FAILED, OUT_OF_MEMORY, stack, kind);
  }

  /** Returns the outcome of an engine's attempts that are still running. */
  Outcome getAttemptOutcome() {
    if (bySignal && !failure.equals(OUT_OF_MEMORY)) {
      return Outcome.KILLED;
    }
    return outcome == Outcome.FAILED ? Outcome.FAILED : Outcome.UNKNOWN;
  }

  /** Returns the {@link #failure} if it is the cause for those attempts too, or else empty. */
  String getAttemptFailure() {
    return failure.equals(OUT_OF_MEMORY) ? failure : "";
  }
}
