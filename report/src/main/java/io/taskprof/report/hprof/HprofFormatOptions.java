package io.taskprof.report.hprof;

import io.taskprof.profile.Profile;
import io.taskprof.profile.PropertyKeys;

/**
 * The options that affect the file's content, with hprof's defaults. The agent has validated them.
 */
final class HprofFormatOptions {
  private static final int DEFAULT_MAX_ROWS = 300;

  final String cpu;
  final boolean hasSites;
  final boolean hasMonitors;
  final int depth;
  final long intervalMicros;
  final double cutoff;

  /** Keeps the file small unless the user has chosen a cutoff. */
  final int maxRows;

  final boolean hasLineNumbers;
  final boolean isPerThread;

  HprofFormatOptions(Profile profile) {
    cpu = getOption(profile, "cpu", "samples");
    String heap = getOption(profile, "heap", "");
    hasSites = heap.equals("sites") || heap.equals("all") || !profile.allocationSites.isEmpty();
    hasMonitors = getOption(profile, "monitor", "n").equals("y");
    depth = Integer.parseInt(getOption(profile, "depth", "4"));
    intervalMicros = 1000 * Math.max(1, Long.parseLong(getOption(profile, "interval", "10")));
    String cutoffOption = getOption(profile, "cutoff", "");
    cutoff = cutoffOption.isEmpty() ? 0.0001 : Double.parseDouble(cutoffOption);
    maxRows = cutoffOption.isEmpty() ? DEFAULT_MAX_ROWS : Integer.MAX_VALUE;
    hasLineNumbers = getOption(profile, "lineno", "y").equals("y");
    isPerThread = getOption(profile, "thread", "n").equals("y");
  }

  boolean timesMethods() {
    return cpu.equals("times") || cpu.equals("old");
  }

  private static String getOption(Profile profile, String name, String defaultValue) {
    return profile.properties.getOrDefault(PropertyKeys.OPTION_PREFIX + name, defaultValue);
  }
}
