package io.taskprof.report.rules.host;

import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.analysis.metrics.HostMetrics;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.FindingMetric.Unit;
import io.taskprof.report.rules.RuleInput;

/** Detects a host on which even a trivial system call has a high latency. */
public final class SyscallLatencyRule extends HostSettingRule {
  /** Exceeds the cost of page-table isolation alone. */
  private static final double MIN_SYSCALL_NANOS = 1_000;

  public SyscallLatencyRule() {
    super(
        "costly-syscalls",
        Precedence.SYSCALL_LATENCY,
        RuleInput.SYSTEM_TIME,
        HostSettingKeys.AUDITD,
        HostSettingKeys.SECCOMP,
        HostSettingKeys.MELTDOWN,
        HostSettingKeys.SPECTRE_V2);
  }

  @Override
  String describeCondition(HostMetrics host) {
    return getSignal(host) >= MIN_SYSCALL_NANOS ? "a high system call overhead" : "";
  }

  @Override
  double getSignal(HostMetrics host) {
    return host.getGauge(HostCounterKeys.SYSTEM_CALL_NANOS);
  }

  @Override
  double getMaxCostFraction(double nanos) {
    return 1;
  }

  @Override
  String describeSignal(HostMetrics host, double baselineSignal) {
    return "a trivial system call costs " + formatCost(getSignal(host), baselineSignal);
  }

  @Override
  String describeFix(HostMetrics host) {
    if (host.getSetting(HostSettingKeys.AUDITD).equals("running")) {
      return "list the audit rules with `auditctl -l`, and to drop those on system calls or exempt"
          + " the job's user with `auditctl -A never,exit -F uid=USER`";
    }
    return host.getSetting(HostSettingKeys.SECCOMP).equals("filter")
        ? "try the containers once without their seccomp filter, and to shorten it if that helps"
        : "compare `grep . /sys/devices/system/cpu/vulnerabilities/*`, `auditctl -l` and the"
            + " installed security agents with a fast host's";
  }

  @Override
  void addExplanation(HostMetrics host, HostMetrics baseline, Finding.Builder finding) {
    finding
        .explanation(
            "Audit rules, seccomp filters, security agents, sandboxes and CPU vulnerability"
                + " mitigations each add latency to every system call. The latency was measured"
                + " in the task JVMs; identifying its cause requires root.")
        .evidence(
            "cost of a trivial system call", getSignal(host), Unit.NANOS, getSignal(baseline));
  }
}
