package io.taskprof.report.rules.task;

import static io.taskprof.report.format.UnitFormat.formatRoundedPercent;

import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.format.UnitFormat;
import io.taskprof.report.job.StackQuery;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.rules.EngineText;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.ReportView;
import io.taskprof.report.rules.RuleContext;
import io.taskprof.report.rules.RuleMatches;
import io.taskprof.report.rules.SettingAdvice;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Detects hot methods that the JIT compiler never compiles. */
public final class InterpretedMethodRule extends JvmOverheadRule {
  /** In a method that can be compiled, a thread spends far less CPU time before that happens. */
  private static final double MIN_NANOS_PER_THREAD = 1e9;

  /** Of a method's own CPU time. The interpreted time is a lower bound, as JFR loses samples. */
  private static final double MIN_INTERPRETED_FRACTION = 0.5;

  private static final String WHOLE_STAGE_CLASS =
      "org.apache.spark.sql.catalyst.expressions.GeneratedClass$GeneratedIterator";

  public InterpretedMethodRule() {
    super("interpreted-hot-method", ReportView.CPU_STACKS, OverheadType.CPU);
  }

  @Override
  protected double estimateLostNanos(HostStageStats stats, RuleContext context) {
    double nanos = 0;
    for (double methodNanos : findUncompiledMethods(stats, context).values()) {
      nanos += methodNanos;
    }
    return COMPILATION_SAVING * Math.min(nanos, stats.getCpuNanos());
  }

  @Override
  protected void describeFinding(RuleMatches matches, Finding.Builder finding) {
    Map<String, Double> nanosByMethod = new TreeMap<>();
    for (HostStageStats stats : matches.hostStages) {
      findUncompiledMethods(stats, matches.context)
          .forEach((method, nanos) -> nanosByMethod.merge(method, nanos, Double::sum));
    }
    String method = Statistics.rankKeys(nanosByMethod, 1).get(0);
    double interpretedNanos = matches.lostNanos / COMPILATION_SAVING;
    boolean hasCompiler =
        matches.hostStages.stream().noneMatch(InterpretedMethodRule::isInterpreterOnly);
    finding
        .summary(
            "%s, the tasks spent %s of their CPU time interpreting %s%s, which the JIT compiler did not compile.",
            matches.describeLocation(),
            formatRoundedPercent(interpretedNanos / matches.getCpuNanos()),
            method,
            nanosByMethod.size() == 1
                ? ""
                : " and " + UnitFormat.formatCount(nanosByMethod.size() - 1L, "other method"))
        .explanation(
            "The interpreter is over 10 times slower than compiled code. "
                + (hasCompiler
                    ? "The usual cause is a method of more than 8,000 bytes of bytecode, which HotSpot does not compile. -XX:+PrintCompilation shows other causes."
                    : "The JVM runs without a JIT compiler."))
        .remedy(
            hasCompiler
                ? describeRemedy(matches, method)
                : "Remove -Xint or -Djava.compiler=NONE from the JVM's options.")
        .evidence("CPU time in the interpreter", interpretedNanos, Unit.NANOS)
        .stacks(selectCpuStacks(matches, nanosByMethod.keySet()));
  }

  private static String describeRemedy(RuleMatches matches, String method) {
    if (FrameOrigin.of(method) == FrameOrigin.JOB) {
      return "Split " + method + " into methods of at most 8,000 bytes of bytecode.";
    }
    EngineText remedy =
        EngineText.withDefault(describeFlags(matches, "-XX:-DontCompileHugeMethods"));
    if (method.startsWith(WHOLE_STAGE_CLASS)) {
      remedy =
          remedy.withSettings(
              "Set %s, so that Spark runs these operators without whole-stage code generation.",
              SettingAdvice.lowerTo(EngineSetting.SPARK_HUGE_METHOD_LIMIT, "8000"));
    }
    return remedy.select(matches.context);
  }

  /** Returns the interpreted time of each method that no other rule and no warm-up explains. */
  private static Map<String, Double> findUncompiledMethods(
      HostStageStats stats, RuleContext context) {
    Map<String, Double> nanosByMethod = new HashMap<>();
    if (isInterpreterOnly(stats)) {
      return stats.jvmEventTimes.interpretedNanosByMethod;
    } else if (CodeCacheFullRule.getFullCacheBytes(stats) > 0) {
      return nanosByMethod;
    }
    // All threads of a JVM interpret a method while they wait for one compilation.
    double elapsedNanos = 1e6 * (stats.totals.endMillis - stats.totals.startMillis + 1);
    double threadCount = Math.max(stats.jvms.size(), stats.getCpuNanos() / elapsedNanos);
    for (Map.Entry<String, Double> method :
        stats.jvmEventTimes.interpretedNanosByMethod.entrySet()) {
      double trapNanos = stats.jvmEventTimes.getDeoptimizationNanos(method.getKey());
      if (method.getValue() - trapNanos >= MIN_NANOS_PER_THREAD * threadCount) {
        nanosByMethod.put(method.getKey(), method.getValue());
      }
    }
    if (!nanosByMethod.isEmpty()) {
      StackQuery query =
          StackQuery.cpu().withStages(stats.stages).withHosts(Collections.singleton(stats.host));
      for (StackQueryResult.Row row :
          context.job.queryStacks(query).groupByInnermostFrames(1).rows) {
        if (nanosByMethod.getOrDefault(row.stack.frame, 0.0)
            < MIN_INTERPRETED_FRACTION * 1e3 * row.getAmount()) {
          nanosByMethod.remove(row.stack.frame);
        }
      }
    }
    return nanosByMethod;
  }

  private static boolean isInterpreterOnly(HostStageStats stats) {
    return stats.attempts.get(0).jvm.properties.containsKey(PropertyKeys.INTERPRETER_ONLY);
  }
}
