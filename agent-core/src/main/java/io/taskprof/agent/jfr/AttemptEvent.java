package io.taskprof.agent.jfr;

import io.taskprof.profile.TaskAttempt;
import jdk.jfr.Category;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;

/** A completed attempt, for external JFR tools. */
@Name(AttemptEvent.NAME)
@Label("Task Attempt")
@Category("taskprof")
@StackTrace(false)
final class AttemptEvent extends jdk.jfr.Event {
  static final String NAME = "taskprof.Attempt";

  @Label("Attempt")
  String attempt;

  @Label("Stage")
  String stage;

  @Label("Outcome")
  String outcome;

  @Label("Started")
  @Timestamp(Timestamp.MILLISECONDS_SINCE_EPOCH)
  long started;

  @Label("Wall Time")
  @Timespan
  long wall;

  @Label("User CPU")
  @Timespan
  long user;

  @Label("System CPU")
  @Timespan
  long system;

  AttemptEvent(TaskAttempt endedAttempt) {
    attempt = endedAttempt.id;
    stage = endedAttempt.stage;
    outcome = endedAttempt.outcome.key;
    started = endedAttempt.startMillis;
    wall = endedAttempt.wallNanos;
    user = endedAttempt.counters.getUserNanos();
    system = endedAttempt.counters.getSystemNanos();
  }
}
