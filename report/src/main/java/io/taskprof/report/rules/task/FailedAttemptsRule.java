package io.taskprof.report.rules.task;

import static io.taskprof.report.format.Phrases.formatList;
import static io.taskprof.report.format.Phrases.formatStages;
import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatCount;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.report.analysis.compare.PeerGroup;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.Severity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reports the attempts that did not succeed, with their last recorded stacks. */
public final class FailedAttemptsRule extends Rule {
  private static final String MEMORY_RULE_ID = "memory-at-risk";

  public FailedAttemptsRule() {
    super("failed-attempts", ReportView.ATTEMPTS);
  }

  @Override
  protected @Nullable Finding evaluate(RuleContext context) {
    Set<String> cancelledStages = findCancelledStages(context);
    List<JobAttempt> unsuccessful = new ArrayList<>();
    for (JobAttempt jobAttempt : context.job.attempts) {
      boolean isCancelled =
          jobAttempt.attempt.outcome != Outcome.FAILED
              && cancelledStages.contains(jobAttempt.stage);
      if (!PeerGroup.isSuccessful(jobAttempt)
          && !isCancelled
          && !jobAttempt.jvm.isExternalRecording()) {
        unsuccessful.add(jobAttempt);
      }
    }
    return unsuccessful.isEmpty() ? null : createFinding(unsuccessful, context);
  }

  @Override
  protected boolean dependsOn(Rule other) {
    return other.id.equals(MEMORY_RULE_ID);
  }

  /** The driver or any executor may have recorded the cancellation. */
  private static Set<String> findCancelledStages(RuleContext context) {
    Set<String> ids = new HashSet<>();
    for (JvmProfile jvm : context.job.jvms) {
      for (StageInfo stage : jvm.profile.stages) {
        if (StageInfo.CANCELLED.equals(stage.details.get(StageInfo.STATUS))) {
          ids.add(jvm.qualifyId(stage.id));
        }
      }
    }
    return ids;
  }

  private Finding createFinding(List<JobAttempt> unsuccessful, RuleContext context) {
    Set<String> hosts = new TreeSet<>();
    Set<String> stages = new LinkedHashSet<>();
    Map<String, Double> failures = new LinkedHashMap<>();
    Map<String, Double> wallById = new LinkedHashMap<>();
    Map<CallStack, Double> lastStacks = new LinkedHashMap<>();
    double lostNanos = 0;
    for (JobAttempt jobAttempt : unsuccessful) {
      TaskAttempt attempt = jobAttempt.attempt;
      hosts.add(jobAttempt.host);
      stages.add(jobAttempt.stage);
      wallById.put(jobAttempt.id, (double) attempt.wallNanos);
      lostNanos += attempt.outcome == Outcome.UNKNOWN ? 0 : attempt.wallNanos;
      if (!attempt.failure.isEmpty()) {
        failures.merge(attempt.failure, (double) attempt.count, Double::sum);
      }
      if (!attempt.lastStack.isEmpty()) {
        lastStacks.merge(attempt.lastStack, 1.0, Double::sum);
      }
    }
    FindingStacks stacks = FindingStacks.fromAttemptCounts(lastStacks);
    String method = stacks.findTopMethod();
    AttemptTotals totals = AttemptTotals.of(unsuccessful);
    List<String> clauses = new ArrayList<>();
    Finding.Builder finding = createBuilder();
    for (Outcome outcome : Outcome.values()) {
      long count = totals.getCount(outcome);
      if (count > 0) {
        clauses.add(formatCount(count, "attempt") + describeOutcome(outcome, count));
        finding.evidence("attempts with outcome " + outcome.key, (double) count, Unit.COUNT);
      }
    }
    return (totals.getCount(Outcome.FAILED) > 0
            ? finding.severity(Severity.WARNING)
            : finding.informational())
        .lostNanos(Math.round(lostNanos))
        .hosts(hosts)
        .stages(stages)
        .attempts(Statistics.rankKeys(wallById, 5))
        .summary(
            "In %s on %s, %s%s.%s",
            formatStages(stages),
            formatList(hosts),
            formatList(clauses),
            failures.isEmpty() ? "" : ", with " + formatList(Statistics.rankKeys(failures, 3)),
            method.isEmpty() ? "" : " The last recorded stack is in " + method + ".")
        .explanation(
            "The engine repeats the work of a failed or killed attempt. It also kills"
                + " speculative and preempted attempts, which is expected. An attempt without a"
                + " recorded end was still running, or its JVM received SIGKILL, for example for"
                + " exceeding its memory limit.")
        .remedy(selectRemedy(unsuccessful, context))
        .stacks(stacks)
        .build();
  }

  private static String selectRemedy(List<JobAttempt> unsuccessful, RuleContext context) {
    for (Finding memoryFinding : context.getDependencyFindings()) {
      if (memoryFinding.isFatal) {
        return "Apply the remedy of " + MEMORY_RULE_ID + " first.";
      }
    }
    for (JobAttempt attempt : unsuccessful) {
      String kind = attempt.jvm.getProperty(PropertyKeys.MEMORY_FAILURE);
      if (kind.equals(MemoryFailureKind.THREADS.key)) {
        return "Start fewer threads: the JVM could not create another. A larger heap does not help.";
      } else if (kind.equals(MemoryFailureKind.ARRAY_SIZE.key)) {
        return "Split the data that goes into one array: it exceeds Java's limit of 2³¹ elements.";
      } else if (attempt.attempt.failure.endsWith("OutOfMemoryError")) {
        return "Give each task less input. `taskprof stacks LOGS --kind alloc` shows the"
            + " allocation sites.";
      }
    }
    String template =
        "Read the attempt's %s, and the engine's diagnostics for it: a profile contains no"
            + " exception messages.";
    return EngineText.withDefault(formatText(template, "logs"))
        .withYarn(formatText(template, "stderr and syslog (`yarn logs -applicationId ID`)"))
        .select(context);
  }

  private static String describeOutcome(Outcome outcome, long count) {
    if (outcome == Outcome.KILLED) {
      return count == 1 ? " was killed" : " were killed";
    }
    return outcome == Outcome.FAILED ? " failed" : " had not ended when last recorded";
  }
}
