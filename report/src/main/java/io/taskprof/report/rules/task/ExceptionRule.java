package io.taskprof.report.rules.task;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.RuleMatches;

/** Detects tasks that spend much of their CPU time creating exceptions. */
public final class ExceptionRule extends CpuCategoryRule {
  public ExceptionRule() {
    super("exception-heavy", StackCategory.EXCEPTION, 1);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    FindingStacks stacks = matches.selectCpuStacks(StackCategory.EXCEPTION);
    CallStack stack = stacks.selectLargestGroup(ExceptionRule::findMethod).getTopStack();
    String method = findMethod(stack);
    String remedy;
    if (FrameOrigin.of(method) == FrameOrigin.JOB) {
      remedy =
          "In "
              + method
              + ", test for the failing case first, so that no exception is thrown for it.";
    } else {
      remedy =
          "Filter out or correct the input values that cause the exceptions before this stage processes them.";
    }
    addSummary(matches, finding, "creating " + describeException(stack), method)
        .explanation(
            "Each exception walks the thread's whole stack, so one per record can cost far more"
                + " than the record's processing. Unwinding the stack costs additional time.")
        .remedy(remedy)
        .stacks(stacks);
  }

  private static String findMethod(CallStack stack) {
    return FindingStacks.findMethod(findCreator(stack), StackMetric.USER);
  }

  /** Returns {@code stack} without the methods of Throwable and the constructors that call them. */
  private static CallStack findCreator(CallStack stack) {
    CallStack node = stack.findInnermost("java.lang.Throwable.");
    while (StackCategory.EXCEPTION.hasFrame(node.frame) || node.frame.endsWith(".<init>")) {
      node = node.getCaller();
    }
    return node;
  }

  private static String describeException(CallStack stack) {
    String description = "exceptions";
    int creatorDepth = findCreator(stack).depth;
    for (CallStack node = stack; node.depth > creatorDepth; node = node.getCaller()) {
      if (node.frame.endsWith("Exception.<init>") || node.frame.endsWith("Error.<init>")) {
        description = node.frame.substring(0, node.frame.lastIndexOf('.'));
      }
    }
    return description;
  }
}
