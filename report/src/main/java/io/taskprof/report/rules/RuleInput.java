package io.taskprof.report.rules;

import io.taskprof.profile.Counter;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.report.analysis.HostStageStats;
import io.taskprof.report.job.JvmProfile;
import java.util.function.Predicate;

/** Data that a rule requires, and that a host's profiles may lack. */
public enum RuleInput {
  STACKS(
      "no stacks were sampled (requires level=full)",
      stats -> stats.jvms.stream().anyMatch(JvmProfile::hasSamples)),
  SYSTEM_TIME("system time", Counter.SYSTEM_NANOS),
  IO_CALLS("I/O calls", Counter.READ_CALLS),
  PAGE_FAULTS("page faults", Counter.MINOR_FAULTS),
  CONTEXT_SWITCHES("context switches", Counter.VOLUNTARY_SWITCHES),
  RUN_QUEUE_TIME("run-queue time", Counter.RUN_QUEUE_NANOS),
  VMSTAT(
      "/proc/vmstat was not recorded",
      stats -> !Double.isNaN(stats.hostMetrics.getRate(HostCounterKeys.ALLOCATION_STALLS))),
  CLOCKSOURCE(
      "the clocksource was not recorded",
      stats -> !stats.hostMetrics.getSetting(HostSettingKeys.CLOCKSOURCE).isEmpty()),
  CPU_CGROUP(
      "no cgroup with a CPU controller was visible",
      stats -> !stats.hostMetrics.getSetting(HostSettingKeys.CGROUP_VERSION).isEmpty()),
  JVM_EVENTS(
      "JFR's events for GC and compilation were not recorded",
      stats ->
          stats.jvms.stream().anyMatch(jvm -> jvm.properties.containsKey(PropertyKeys.JVM_EVENTS))),
  THREAD_KINDS(
      "an external JFR recording does not identify the task threads",
      stats -> !stats.attempts.get(0).jvm.isExternalRecording());

  /** The clause that says that this input is missing. */
  final String missingReason;

  @SuppressWarnings("ImmutableEnumChecker") // The predicates are stateless.
  private final Predicate<HostStageStats> availability;

  RuleInput(String counterName, Counter counter) {
    this("the attempts have no counter for " + counterName, stats -> stats.counters.has(counter));
  }

  RuleInput(String missingReason, Predicate<HostStageStats> availability) {
    this.missingReason = missingReason;
    this.availability = availability;
  }

  public boolean isAvailable(HostStageStats stats) {
    return availability.test(stats);
  }
}
