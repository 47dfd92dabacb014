package io.taskprof.profile;

/** The categories of a JVM's threads. */
public enum ThreadKind {
  /** Runs attempts. In a JVM without an engine, every application thread. */
  TASK("task"),
  /** Does work for an attempt's task thread: spill, fetch, merge. */
  HELPER("helper"),
  GC("gc"),
  JIT("jit"),
  OTHER("other"),
  /** taskprof's own threads, and JFR's. */
  PROFILER("profiler");

  /** The name in files and reports. */
  public final String key;

  ThreadKind(String key) {
    this.key = key;
  }
}
