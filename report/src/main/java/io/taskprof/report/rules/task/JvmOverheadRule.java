package io.taskprof.report.rules.task;

import io.taskprof.profile.EngineType;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.rules.HostStageRule;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleInput;
import io.taskprof.report.rules.RuleMatches;
import java.util.Collection;

/** A rule about time that the JVM itself uses, whose evidence is in {@link JvmEventTimes}. */
abstract class JvmOverheadRule extends HostStageRule {
  /** The fraction of interpreted time that compiled code saves; it is at least 10 times as fast. */
  static final double COMPILATION_SAVING = 0.9;

  JvmOverheadRule(String id, ReportView view, OverheadType overhead) {
    super(id, view, overhead, RuleInput.JVM_EVENTS);
  }

  /**
   * Returns whether a JVM of {@code stats} recorded other JVM events, but not {@code eventType}.
   */
  static boolean lacksEvent(HostStageStats stats, String eventType) {
    for (JvmProfile jvm : stats.jvms) {
      String eventTypes = jvm.getProperty(PropertyKeys.JVM_EVENTS);
      if (!eventTypes.isEmpty() && !eventTypes.contains(eventType)) {
        return true;
      }
    }
    return false;
  }

  /** Returns a sentence that says where to add {@code flags} for the JVMs of {@code matches}. */
  static String describeFlags(RuleMatches matches, String flags) {
    boolean isLocalMode = matches.hostStages.get(0).attempts.get(0).jvm.isMaster();
    String setting =
        EngineText.withDefault("the JVM's options")
            .with(
                EngineType.MAPREDUCE,
                isLocalMode
                    ? "yarn.app.mapreduce.am.command-opts"
                    : "mapreduce.map.java.opts or mapreduce.reduce.java.opts")
            .with(
                EngineType.SPARK,
                isLocalMode ? "spark.driver.extraJavaOptions" : "spark.executor.extraJavaOptions")
            .with(EngineType.TEZ, "tez.task.launch.cmd-opts (in Hive, hive.tez.java.opts)")
            .select(matches.context);
    return "Add " + flags + " to " + setting + ".";
  }

  static StackQueryResult queryStacks(RuleMatches matches, StackMetric metric) {
    return matches.context.job.queryStacks(
        StackQuery.of(metric).withStages(matches.stages).withHosts(matches.hosts));
  }

  /** Selects the CPU stacks whose innermost frame is one of {@code methods}. */
  static FindingStacks selectCpuStacks(RuleMatches matches, Collection<String> methods) {
    return FindingStacks.select(
        queryStacks(matches, StackMetric.USER).filterByInnermostFrame(methods),
        StackMetric.USER,
        null);
  }
}
