package io.taskprof.report.rules;

import static io.taskprof.report.format.Phrases.formatList;

import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.JobAnalysis;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Evaluates each rule once, after its dependencies, and ranks the findings. */
public final class RuleEngine {
  private final Collection<Rule> rules;
  private final JobAnalysis analysis;
  private final Set<Rule> startedRules = new HashSet<>();
  private final Map<Rule, RuleResult> results = new HashMap<>();

  private RuleEngine(Collection<Rule> rules, JobAnalysis analysis) {
    this.rules = rules;
    this.analysis = analysis;
  }

  /**
   * The result does not depend on the order of {@code rules}, whose ids must be unique.
   *
   * @throws IllegalStateException if the rules' dependencies form a cycle
   */
  public static Findings evaluate(Collection<Rule> rules, JobAnalysis analysis) {
    RuleEngine engine = new RuleEngine(rules, analysis);
    List<Finding> findings = new ArrayList<>();
    List<String> notMeasured = engine.describeMissingInputs();
    List<RuleResult> results = engine.getResults(rules);
    for (RuleResult result : results) {
      notMeasured.addAll(result.notMeasured);
    }
    // A finding quotes its dependencies, so it precedes them if the stable sort below finds a tie.
    results.sort(Comparator.comparingInt(result -> -result.dependencyCount));
    for (RuleResult result : results) {
      if (result.finding != null) {
        findings.add(result.finding);
      }
    }
    findings.sort(RuleEngine::compareRank);
    return new Findings(findings, notMeasured);
  }

  /** Returns the results of {@code selectedRules}, ordered by dependency count and then by id. */
  private List<RuleResult> getResults(Collection<Rule> selectedRules) {
    List<RuleResult> selected = new ArrayList<>();
    for (Rule rule : selectedRules) {
      RuleResult result = results.get(rule);
      selected.add(result != null ? result : evaluateRule(rule));
    }
    selected.sort(
        Comparator.<RuleResult>comparingInt(result -> result.dependencyCount)
            .thenComparing(result -> result.rule.id));
    return selected;
  }

  private RuleResult evaluateRule(Rule rule) {
    if (!startedRules.add(rule)) {
      throw new IllegalStateException("rule " + rule.id + " is in a dependency cycle");
    }
    List<Rule> dependencies = new ArrayList<>(rules);
    dependencies.removeIf(other -> other.equals(rule) || !rule.dependsOn(other));
    RuleContext context = new RuleContext(analysis, getResults(dependencies));
    RuleResult result = new RuleResult(rule, rule.evaluate(context), context);
    results.put(rule, result);
    return result;
  }

  private static int compareRank(Finding first, Finding second) {
    if (first.getRankTier() != second.getRankTier()) {
      return first.getRankTier() - second.getRankTier();
    }
    return first.lostNanos != second.lostNanos
        ? Long.compare(second.lostNanos, first.lostNanos)
        : second.severity.compareTo(first.severity);
  }

  private List<String> describeMissingInputs() {
    List<String> sentences = new ArrayList<>();
    if (analysis.hostStages.isEmpty()) {
      sentences.add("Causes of lost time: no host ran profiled attempts for at least 1 s.");
    }
    for (RuleInput input : RuleInput.values()) {
      Set<String> hostsWithInput = new HashSet<>();
      Set<String> hostsWithoutInput = new TreeSet<>();
      for (HostStageStats stats : analysis.hostStages) {
        (input.isAvailable(stats) ? hostsWithInput : hostsWithoutInput).add(stats.host);
      }
      hostsWithoutInput.removeAll(hostsWithInput);
      Set<String> ruleIds = new TreeSet<>();
      for (Rule rule : rules) {
        if (rule.requires(input)) {
          ruleIds.add(rule.id);
        }
      }
      if (!hostsWithoutInput.isEmpty() && !ruleIds.isEmpty()) {
        // Too many rules require system time to list them.
        String subject =
            input == RuleInput.SYSTEM_TIME ? "Causes of system time" : formatList(ruleIds);
        String location = hostsWithInput.isEmpty() ? "" : " on " + formatList(hostsWithoutInput);
        sentences.add(subject + location + ": " + input.missingReason + ".");
      }
    }
    return sentences;
  }
}
