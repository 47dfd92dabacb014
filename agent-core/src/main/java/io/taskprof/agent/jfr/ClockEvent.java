package io.taskprof.agent.jfr;

import jdk.jfr.Category;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;

/**
 * Relates JFR's clock, which drifts, to {@code System.nanoTime}, which times polls and attempts.
 */
@Name(ClockEvent.NAME)
@Label("Clock")
@Category("taskprof")
@StackTrace(false)
@Period("1 s")
final class ClockEvent extends jdk.jfr.Event {
  static final String NAME = "taskprof.Clock";

  @Label("System.nanoTime")
  long nanoTime;

  @Label("JVM Id in profile.jsonl")
  String jvm = "";

  static void emit(String jvmId) {
    ClockEvent event = new ClockEvent();
    event.jvm = jvmId;
    event.begin();
    event.nanoTime = System.nanoTime();
    event.commit();
  }
}
