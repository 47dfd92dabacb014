package io.taskprof.report.rules.catalog;

import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.rules.Findings;
import io.taskprof.report.rules.Rule;
import io.taskprof.report.rules.RuleEngine;
import io.taskprof.report.rules.host.CpuStarvationRule;
import io.taskprof.report.rules.host.CpuThrottlingRule;
import io.taskprof.report.rules.host.HostImbalanceRule;
import io.taskprof.report.rules.host.HostOutlierRule;
import io.taskprof.report.rules.host.HostSettingCheck;
import io.taskprof.report.rules.host.UnattributedSystemCpuRule;
import io.taskprof.report.rules.sizing.CpuOvercommitRule;
import io.taskprof.report.rules.sizing.IdleCoresRule;
import io.taskprof.report.rules.sizing.MemoryLimitRule;
import io.taskprof.report.rules.sizing.NativeMemoryGrowthRule;
import io.taskprof.report.rules.sizing.OversizedMemoryRule;
import io.taskprof.report.rules.task.AllocationHotspotRule;
import io.taskprof.report.rules.task.BusyPollRule;
import io.taskprof.report.rules.task.CodeCacheFullRule;
import io.taskprof.report.rules.task.CompressionRule;
import io.taskprof.report.rules.task.ContextSwitchRule;
import io.taskprof.report.rules.task.DataSkewRule;
import io.taskprof.report.rules.task.DeoptimizationStormRule;
import io.taskprof.report.rules.task.DriverBoundRule;
import io.taskprof.report.rules.task.ExceptionRule;
import io.taskprof.report.rules.task.ExplicitGcRule;
import io.taskprof.report.rules.task.FailedAttemptsRule;
import io.taskprof.report.rules.task.ForkRateRule;
import io.taskprof.report.rules.task.GcPressureRule;
import io.taskprof.report.rules.task.InterpretedMethodRule;
import io.taskprof.report.rules.task.IoWaitRule;
import io.taskprof.report.rules.task.LockContentionRule;
import io.taskprof.report.rules.task.LoggingRule;
import io.taskprof.report.rules.task.PageFaultRateRule;
import io.taskprof.report.rules.task.SerializationRule;
import io.taskprof.report.rules.task.ShortTasksRule;
import io.taskprof.report.rules.task.ShuffleFetchWaitRule;
import io.taskprof.report.rules.task.SmallFilesRule;
import io.taskprof.report.rules.task.SmallIoRule;
import io.taskprof.report.rules.task.SpillRule;
import io.taskprof.report.rules.task.StragglerRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * All rules. To add a rule, add it to {@link #RULES}, or to {@link HostSettingCheck#RULES} if it
 * applies to a host without a job, and document it in docs/findings.md.
 */
public final class RuleCatalog {
  /** The order does not affect a job's findings. */
  public static final List<Rule> RULES =
      withHostSettingRules(
          new AllocationHotspotRule(),
          new BusyPollRule(),
          new CodeCacheFullRule(),
          new CompressionRule(),
          new ContextSwitchRule(),
          new DataSkewRule(),
          new DeoptimizationStormRule(),
          new DriverBoundRule(),
          new ExceptionRule(),
          new ExplicitGcRule(),
          new FailedAttemptsRule(),
          new ForkRateRule(),
          new GcPressureRule(),
          new InterpretedMethodRule(),
          new IoWaitRule(),
          new LockContentionRule(),
          new LoggingRule(),
          new PageFaultRateRule(),
          new SerializationRule(),
          new ShortTasksRule(),
          new ShuffleFetchWaitRule(),
          new SmallFilesRule(),
          new SmallIoRule(),
          new SpillRule(),
          new StragglerRule(),
          new UnattributedSystemCpuRule(),
          new CpuStarvationRule(),
          new CpuThrottlingRule(),
          new HostImbalanceRule(),
          new HostOutlierRule(),
          new CpuOvercommitRule(),
          new IdleCoresRule(),
          new MemoryLimitRule(),
          new NativeMemoryGrowthRule(),
          new OversizedMemoryRule());

  private RuleCatalog() {}

  public static Findings evaluate(JobAnalysis analysis) {
    return RuleEngine.evaluate(RULES, analysis);
  }

  private static List<Rule> withHostSettingRules(Rule... rules) {
    List<Rule> allRules = new ArrayList<>(HostSettingCheck.RULES);
    Collections.addAll(allRules, rules);
    return Collections.unmodifiableList(allRules);
  }
}
