package io.taskprof.report.rules.sizing;

import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.rules.Severity;

/** The result of a {@link ContainerGroupRule} for one group. */
final class SizingRecommendation {
  final ContainerGroup group;
  final Severity severity;

  /** Orders one rule's recommendations of equal severity, highest first. */
  final double score;

  final String summary;
  final String remedy;

  SizingRecommendation(
      ContainerGroup group, Severity severity, double score, String summary, String remedy) {
    this.group = group;
    this.severity = severity;
    this.score = score;
    this.summary = summary;
    this.remedy = remedy;
  }
}
