package io.taskprof.report.rules;

import java.util.Collections;
import java.util.List;

/** The result of evaluating the rules for one job. Immutable. */
public final class Findings {
  /** In descending order of lost time, with the minor findings last. */
  public final List<Finding> ranked;

  /** Sentences that name the rules which lacked data, and so may have missed a problem. */
  public final List<String> notMeasured;

  Findings(List<Finding> ranked, List<String> notMeasured) {
    this.ranked = Collections.unmodifiableList(ranked);
    this.notMeasured = Collections.unmodifiableList(notMeasured);
  }
}
