package io.taskprof.report.rules;

/** The view of the HTML report that shows a finding's evidence. overview.js uses these names. */
public enum ReportView {
  /** Hosts by stages, with their settings. */
  HOSTS,
  /** The CPU stacks of the finding's hosts against those of the other hosts. */
  HOSTS_DIFF,
  /** The stacks of the finding's attempts against those of the stage's other attempts. */
  ATTEMPTS_DIFF,
  /** Attempts with their times, work and outcomes. */
  ATTEMPTS,
  /** CPU, memory and GC over time. */
  TIMELINE,
  /** Reserved against used. */
  UTILISATION,
  CPU_STACKS,
  SYSTEM_STACKS,
  WAIT_STACKS,
  ALLOCATION_STACKS,
  LOCK_STACKS
}
