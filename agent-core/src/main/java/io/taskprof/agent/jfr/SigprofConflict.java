package io.taskprof.agent.jfr;

import io.taskprof.agent.support.ProcReader;

/** Detects another user of SIGPROF, the signal that JFR's CPU-time sampler needs for itself. */
final class SigprofConflict {
  private static final int SIGPROF = 27;
  private static final String CAUGHT_SIGNALS_LABEL = "SigCgt:";

  /** JFR never removes its handler, so the state is read once, before the first recording. */
  static final boolean HAD_HANDLER = hasHandler();

  private SigprofConflict() {}

  /** async-profiler can start at any time after it is loaded, and then replaces JFR's handler. */
  static boolean isAsyncProfilerLoaded() {
    String mappings = new ProcReader().readText("/proc/self/maps");
    return mappings != null && mappings.contains("libasyncProfiler");
  }

  private static boolean hasHandler() {
    String status = new ProcReader().readText("/proc/self/status");
    int start = status == null ? -1 : status.indexOf(CAUGHT_SIGNALS_LABEL);
    if (status == null || start < 0) {
      return false;
    }
    String mask = status.substring(start + CAUGHT_SIGNALS_LABEL.length()).trim().substring(0, 16);
    return (Long.parseUnsignedLong(mask, 16) & 1L << (SIGPROF - 1)) != 0;
  }
}
