package io.taskprof.report.hprof;

import io.taskprof.profile.CallStack;

/** One row of a table: a trace, a name, and their totals. */
final class HprofRow {
  /** The thread name with {@code thread=y}; otherwise empty. */
  final String thread;

  /** The stack, truncated to the option {@code depth}. */
  final CallStack trace;

  final String name;

  /** The sort key: time, or live bytes. */
  long amount;

  long count;
  long allocatedBytes;
  long allocatedObjects;

  HprofRow(String thread, CallStack trace, String name) {
    this.thread = thread;
    this.trace = trace;
    this.name = name;
  }
}
