package io.taskprof.report.model.page;

import static io.taskprof.report.format.JsonWriter.truncateName;
import static io.taskprof.report.model.CommonSchemas.COUNTERS;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Phase;
import io.taskprof.report.format.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The groups of columns, and the cell encodings, that several tables of a page share. */
public final class PageSchemas {
  private static final int MAX_PHASES = 8;

  static final Schema<Counters> TIMES = COUNTERS.select("user", "system", "runQueue", "gcPause");

  private PageSchemas() {}

  /** Returns the first {@code maxFrames} frames with their line numbers, innermost first. */
  public static List<String> formatFrames(CallStack stack, int maxFrames) {
    List<String> frames = new ArrayList<>();
    for (CallStack node = stack;
        !node.isEmpty() && frames.size() < maxFrames;
        node = node.getCaller()) {
      frames.add(truncateName(node.frame) + (node.line > 0 ? ":" + node.line : ""));
    }
    return frames;
  }

  /**
   * Returns each phase as {@code [name, start, wall, user, system]}, because keys would triple the
   * size of a page. The start is in milliseconds since {@code originMillis}.
   */
  static List<List<Object>> encodePhases(Collection<Phase> phases, long originMillis) {
    return phases.stream()
        .limit(MAX_PHASES)
        .map(phase ->
            Arrays.<Object>asList(
                truncateName(phase.name),
                phase.startMillis - originMillis,
                phase.wallNanos / 1000,
                phase.counters.getUserNanos() / 1000,
                phase.counters.getSystemNanos() / 1000))
        .collect(toList());
  }
}
