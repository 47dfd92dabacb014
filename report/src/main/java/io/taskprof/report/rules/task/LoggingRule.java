package io.taskprof.report.rules.task;

import static io.taskprof.report.format.Phrases.formatText;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.EngineType;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.report.analysis.StackCategory;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;

/** Detects tasks that spend much of their CPU time in loggers, or in printing. */
public final class LoggingRule extends CpuCategoryRule {
  /** The packages and classes that forward a call to a logger. */
  private static final String[] FACADE_PREFIXES = {
    "org.slf4j.",
    "org.apache.logging.",
    "org.apache.commons.logging.",
    "org.apache.spark.internal.Logging",
    "com.typesafe.scalalogging."
  };

  public LoggingRule() {
    super("logging-heavy", StackCategory.LOGGING, 1);
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    FindingStacks stacks = matches.selectCpuStacks(StackCategory.LOGGING);
    CallStack stack = stacks.selectLargestGroup(LoggingRule::findCaller).getTopStack();
    String caller = findCaller(stack);
    boolean isPrinting = findLogCall(stack).frame.startsWith("java.io.");
    addSummary(
            matches,
            finding,
            isPrinting ? "printing to System.out or another PrintStream" : "logging",
            caller)
        .explanation(
            "Each message is formatted and written while a lock is held, usually with a system"
                + " call of its own. Some log formats also walk the stack to find the caller.")
        .remedy(describeRemedy(stack, caller, isPrinting, matches.context))
        .stacks(stacks);
  }

  private static String describeRemedy(
      CallStack stack, String caller, boolean isPrinting, RuleContext context) {
    if (FrameOrigin.of(caller) == FrameOrigin.JOB) {
      return formatText(
          "In %s, replace the message for each record with %s.",
          caller,
          EngineText.withDefault("a count that is reported once")
              .with(EngineType.MAPREDUCE, "a counter")
              .with(EngineType.TEZ, "a counter")
              .with(EngineType.SPARK, "an accumulator")
              .select(context));
    } else if (isPrinting || caller.isEmpty()) {
      return "Turn off the verbose output of the library in the stacks shown.";
    }
    // A logger is conventionally named after its top-level class.
    String logger = caller.substring(0, caller.lastIndexOf('.')).split("\\$", -1)[0];
    String level = selectLevel(stack);
    String change;
    if (stack.hasFrame("org.apache.logging.log4j.core.")) {
      change = "logger.verbose.name=%s and logger.verbose.level=%s to the tasks' log4j2.properties";
    } else if (stack.hasFrame("ch.qos.logback.")) {
      change = "<logger name=\"%s\" level=\"%s\"/> to the tasks' logback.xml";
    } else if (stack.hasFrame("org.apache.log4j.")) {
      change = "log4j.logger.%s=%s to the tasks' log4j.properties";
    } else {
      change = "%s.level=%s to the tasks' logging.properties";
      level = level.replace("WARN", "WARNING").replace("ERROR", "SEVERE");
    }
    return "Add " + formatText(change, logger, level) + ".";
  }

  /**
   * Returns the lowest level of at least WARN that disables the message that {@code stack} logs.
   */
  private static String selectLevel(CallStack stack) {
    String level = "WARN";
    for (CallStack node = findLogCall(stack); !node.isEmpty(); node = node.getCaller()) {
      String frame = node.frame;
      if (frame.endsWith(".error") || frame.endsWith(".severe") || frame.endsWith(".fatal")) {
        level = "OFF";
      } else if (frame.endsWith(".warn") || frame.endsWith(".warning")) {
        level = "ERROR";
      }
    }
    return level;
  }

  /** Returns {@code stack} up to its outermost frame in a logger. */
  private static CallStack findLogCall(CallStack stack) {
    CallStack logCall = stack;
    for (CallStack node = stack; !node.isEmpty(); node = node.getCaller()) {
      logCall = StackCategory.LOGGING.hasFrame(node.frame) ? node : logCall;
    }
    return logCall;
  }

  /** Returns the method that has the log statement, or an empty string if it is in the JDK. */
  private static String findCaller(CallStack stack) {
    CallStack node = findLogCall(stack).getCaller();
    while (!node.isEmpty() && isFacade(node)) {
      node = node.getCaller();
    }
    return node.frame;
  }

  private static boolean isFacade(CallStack node) {
    String method = node.frame.substring(node.frame.lastIndexOf('.') + 1);
    // A Scala class that mixes in Spark's Logging has a forwarder for each of these methods.
    return FrameOrigin.of(node.frame) == FrameOrigin.JDK
        || FrameNames.startsWithAny(node.frame, FACADE_PREFIXES)
        || (FrameOrigin.of(node.frame) == FrameOrigin.ENGINE
            && FrameNames.startsWithAny(
                method, "logInfo", "logWarning", "logError", "logDebug", "logTrace"));
  }
}
