package io.taskprof.report.stacks;

import io.taskprof.profile.StackMetric;
import io.taskprof.report.job.StackQuery;

/** The named stack queries that users select with {@code --kind}. */
@SuppressWarnings("ImmutableEnumChecker") // StackQuery is effectively immutable.
public enum StackKind {
  CPU("cpu", StackQuery.cpu()),
  USER("user", StackQuery.of(StackMetric.USER)),
  SYSTEM("system", StackQuery.of(StackMetric.SYSTEM)),
  WAIT("wait", StackQuery.offCpu()),
  ALLOC("alloc", StackQuery.of(StackMetric.ALLOCATED)),
  LOCK("lock", StackQuery.of(StackMetric.LOCK_WAIT));

  /** The name on the command line and in JSON. */
  public final String key;

  public final StackQuery query;

  StackKind(String key, StackQuery query) {
    this.key = key;
    this.query = query;
  }

  @Override
  public String toString() {
    return key;
  }
}
