package io.taskprof.report.rules;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Detects one problem. A rule has no mutable state, and sees the results of other rules only if it
 * declares them in {@link #dependsOn}.
 */
public abstract class Rule {
  /** The id of the finding, such as {@code tiny-io}. */
  public final String id;

  private final ReportView view;
  private final List<RuleInput> inputs;

  /**
   * @param view the view of the HTML report that shows the finding's evidence
   * @param inputs the data without which the absence of a finding proves nothing
   */
  protected Rule(String id, ReportView view, RuleInput... inputs) {
    this.id = id;
    this.view = view;
    this.inputs = Arrays.asList(inputs);
  }

  /** Returns null if the problem was not detected. Is called even if an input is missing. */
  protected abstract @Nullable Finding evaluate(RuleContext context);

  /** Returns whether this rule reads the result of {@code other}, which is never this rule. */
  protected boolean dependsOn(Rule other) {
    return false;
  }

  protected final Finding.Builder createBuilder() {
    return Finding.builder(id, view);
  }

  boolean requires(RuleInput input) {
    return inputs.contains(input);
  }
}
