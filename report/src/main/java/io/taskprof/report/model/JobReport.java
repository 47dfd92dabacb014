package io.taskprof.report.model;

import static io.taskprof.report.job.Aggregations.selectLargest;
import static java.util.Collections.unmodifiableList;
import static java.util.stream.Collectors.toList;

import io.taskprof.profile.AllocationSite;
import io.taskprof.profile.Counters;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.job.Aggregations;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Coverage;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import io.taskprof.report.rules.Finding;
import io.taskprof.report.rules.Findings;
import io.taskprof.report.rules.catalog.RuleCatalog;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The model from which every format of a job's report is rendered. Immutable and thread-safe.
 *
 * <p>Each expensive part is computed on first use and then retained. So several formats share one
 * computation, and no format pays for a part that it does not show.
 */
public final class JobReport {
  public final String title;
  public final List<String> applicationIds;
  public final long startMillis;
  public final long endMillis;
  public final long elapsedNanos;
  public final List<JvmProfile> jvms;
  public final List<Host> hosts;
  public final List<JobAttempt> attempts;
  public final AttemptTotals attemptTotals;

  /** The counters of the profiled processes, without those of their child processes. */
  public final Counters processCounters;

  public final Counters childCounters;
  public final Coverage coverage;
  public final boolean hasSamples;
  public final StackSummaries stacks;

  private final Job job;
  private final Lazy<Findings> findings;
  private final Lazy<UtilisationReport> utilisation;
  private final Lazy<List<StageData>> stages;
  private final Lazy<List<ThreadUsage>> threads;
  private final Lazy<Map<String, DurationSummary>> distributions;
  private final Lazy<List<MethodTiming>> methodTimings;
  private final Lazy<List<AllocationSite>> allocationSites;

  public JobReport(Job job) {
    this.job = job;
    title = SummaryMessages.formatTitle(job);
    applicationIds = job.applicationIds;
    startMillis = job.startMillis;
    endMillis = job.endMillis;
    elapsedNanos = (endMillis - startMillis) * 1_000_000;
    jvms = job.jvms;
    hosts = job.hosts;
    attempts = job.attempts;
    attemptTotals = job.attemptTotals;
    processCounters = job.processCounters;
    childCounters = job.childCounters;
    coverage = new Coverage(job);
    hasSamples = job.hasSamples();
    stacks = new StackSummaries(job);
    JobAnalysis analysis = new JobAnalysis(job);
    findings = new Lazy<>(() -> RuleCatalog.evaluate(analysis));
    utilisation = new Lazy<>(() -> new UtilisationReport(analysis.getUtilisation()));
    stages = new Lazy<>(() -> StageData.createAll(job, stacks.getStageSamples()));
    threads = new Lazy<>(() -> unmodifiableList(Aggregations.mergeThreads(jvms)));
    distributions = new Lazy<>(() -> DurationSummary.summariseDistributions(job));
    methodTimings = new Lazy<>(() -> unmodifiableList(job.mergeMethodTimings()));
    allocationSites = new Lazy<>(() -> unmodifiableList(job.mergeAllocationSites()));
  }

  /** Returns the source of this report, for models that extend it. Renderers must not use it. */
  public Job getJob() {
    return job;
  }

  /** Returns the first value that any JVM has for {@code key}, or an empty string. */
  public String getProperty(String key) {
    return job.getProperty(key);
  }

  /** Returns the findings, most important first. */
  public List<Finding> getFindings() {
    return findings.get().ranked;
  }

  /** Returns a sentence for each check that lacked its input. */
  public List<String> getNotMeasured() {
    return findings.get().notMeasured;
  }

  public UtilisationReport getUtilisation() {
    return utilisation.get();
  }

  /** Returns each distinct diagnostic message with the number of JVMs that recorded it. */
  public Map<String, Integer> getDiagnosticCounts() {
    return job.countDiagnostics();
  }

  /** Returns the counters of the threads of {@code kind}, summed over all JVMs. */
  public Counters getThreadCounters(ThreadKind kind) {
    return job.sumThreadCounters(kind);
  }

  /** Returns the CPU time of the threads that started and ended between two snapshots. */
  public Counters getRemainderCpu() {
    Counters remainder = job.computeRemainder();
    return Counters.ofCpu(remainder.getUserNanos(), remainder.getSystemNanos());
  }

  /** Returns the threads, merged by name pattern, in descending order of CPU time. */
  public List<ThreadUsage> getThreads() {
    return threads.get();
  }

  /** Returns all stages in the order of their start. */
  public List<StageData> getStages() {
    return stages.get();
  }

  /** Returns the {@code limit} stages with the most wall time, in the order of their start. */
  public List<StageData> getLongestStages(int limit) {
    Set<StageData> longest =
        new HashSet<>(selectLargest(getStages(), stage -> (double) stage.totals.wallNanos, limit));
    return getStages().stream().filter(longest::contains).collect(toList());
  }

  /** Returns the first {@code limit} stages in descending order of CPU time. */
  public List<StageData> getBusiestStages(int limit) {
    return selectLargest(getStages(), stage -> (double) stage.totals.counters.getCpuNanos(), limit);
  }

  /** Returns the first {@code limit} hosts in descending order of CPU time. */
  public List<Host> getBusiestHosts(int limit) {
    return selectLargest(hosts, host -> (double) host.processCounters.getCpuNanos(), limit);
  }

  /** Returns the first {@code limit} individual attempts in descending order of wall time. */
  public List<JobAttempt> getSlowestAttempts(int limit) {
    return selectSlowest(attempt -> !attempt.isAggregate(), limit);
  }

  /** Returns the attempts that failed, were killed or have no recorded end, slowest first. */
  public List<JobAttempt> getUnsuccessfulAttempts() {
    return selectSlowest(
        jobAttempt ->
            jobAttempt.attempt.outcome != Outcome.SUCCEEDED
                && !jobAttempt.hasUnknownExitStatus()
                && !jobAttempt.jvm.isExternalRecording(),
        attempts.size());
  }

  private List<JobAttempt> selectSlowest(Predicate<JobAttempt> filter, int limit) {
    return selectLargest(
        attempts.stream().filter(filter).collect(toList()),
        jobAttempt -> (double) jobAttempt.attempt.wallNanos,
        limit);
  }

  /** Returns the non-empty distributions, by the keys of {@link Aggregations#collectHistograms}. */
  public Map<String, DurationSummary> getDistributions() {
    return distributions.get();
  }

  /** Returns the instrumented methods in descending order of self time. */
  public List<MethodTiming> getMethodTimings() {
    return methodTimings.get();
  }

  /** Returns the allocation sites in descending order of live bytes. */
  public List<AllocationSite> getAllocationSites() {
    return allocationSites.get();
  }
}
