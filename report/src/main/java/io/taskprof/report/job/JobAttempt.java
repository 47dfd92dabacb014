package io.taskprof.report.job;

import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.TaskAttempt;

/** An attempt, or an aggregate of attempts, with the JVM that ran it. */
public final class JobAttempt {
  /** Unique within the job. */
  public final String id;

  /** A {@link JobStage#id}. */
  public final String stage;

  public final String host;
  public final JvmProfile jvm;

  /** The recorded values. Its id and stage are unique only within its application. */
  public final TaskAttempt attempt;

  JobAttempt(JvmProfile jvm, TaskAttempt attempt) {
    this.id = jvm.qualifyId(attempt.id);
    this.stage = jvm.qualifyId(attempt.stage);
    this.host = jvm.host;
    this.jvm = jvm;
    this.attempt = attempt;
  }

  /** Whether this is a JVM's implicit attempt whose shutdown hooks ran without an exit status. */
  public boolean hasUnknownExitStatus() {
    return attempt.outcome == Outcome.UNKNOWN
        && attempt.id.equals(jvm.id)
        && jvm.getProperty(PropertyKeys.END).equals("exit");
  }

  /** Whether this is the sum of several attempts whose individual values were discarded. */
  public boolean isAggregate() {
    return attempt.wallTimeHistogram != null;
  }
}
