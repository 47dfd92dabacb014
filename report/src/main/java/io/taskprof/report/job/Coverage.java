package io.taskprof.report.job;

import io.taskprof.profile.PropertyKeys;

/** How much of a job has a profile. Only the master's profile has the job's total counts. */
public final class Coverage {
  /** With fewer CPU samples, the 95% confidence interval of a fraction can exceed ±5 points. */
  public static final int MIN_RELIABLE_SAMPLES = 400;

  public final long profiledAttempts;

  /** The number of attempts that the engine started and that have no profile. */
  public final long missingAttempts;

  /** If false, {@link #missingAttempts} is only a lower bound. */
  public final boolean isAttemptCountKnown;

  /** The number of hosts that ran a profiled attempt. */
  public final int profiledHosts;

  /** The number of hosts that ran any attempt; 0 if unknown. */
  public final long totalHosts;

  public final int jvmsWithSamples;

  public Coverage(Job job) {
    profiledAttempts = job.attemptTotals.count;
    missingAttempts = job.stages.stream().mapToLong(JobStage::getMissingAttempts).sum();
    isAttemptCountKnown = job.stages.stream().anyMatch(stage -> stage.startedAttempts > 0);
    profiledHosts = (int) job.hosts.stream().filter(host -> !host.attempts.isEmpty()).count();
    long reportedHosts =
        job.applicationIds.size() > 1
            ? 0
            : parseCount(job.getProperty(PropertyKeys.APPLICATION_HOSTS));
    totalHosts = reportedHosts <= 0 ? 0 : Math.max(reportedHosts, profiledHosts);
    jvmsWithSamples = (int) job.jvms.stream().filter(JvmProfile::hasSamples).count();
  }

  private static long parseCount(String value) {
    try {
      return value.isEmpty() ? 0 : Long.parseLong(value);
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
