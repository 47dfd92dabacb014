package io.taskprof.report.rules;

import static io.taskprof.report.format.Phrases.formatText;

import io.taskprof.profile.HostSettingKeys;
import io.taskprof.report.format.Phrases;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * One problem of a job. Its texts contain unescaped host, stage and class names, so renderers must
 * escape them. Immutable.
 */
public final class Finding {
  /** Such as {@code tiny-io}. A job has at most one finding per id. */
  public final String id;

  public final Severity severity;
  public final List<String> hosts;

  /** Stage ids in descending order of lost time. Empty if the finding concerns entire JVMs. */
  public final List<String> stages;

  /**
   * The ids of the most affected attempts. Empty unless the finding concerns individual attempts.
   */
  public final List<String> attempts;

  /** An estimate, summed over the profiled attempts. Several findings may count the same time. */
  public final long lostNanos;

  /** The diagnosis in one to three self-contained sentences. */
  public final String summary;

  /** Why the problem costs time, and the limits of the evidence. */
  public final String explanation;

  /** A setting, a command or a code change. */
  public final String remedy;

  /** The source of the baselines in the lists below, such as "other hosts"; or empty. */
  public final String baseline;

  public final List<FindingMetric> evidence;
  public final List<SettingDifference> differences;

  /** Empty if no stacks were sampled. */
  public final FindingStacks stacks;

  public final ReportView view;

  /** The {@link HostSettingKeys} that may cause this problem. */
  public final List<String> relatedSettings;

  /** {@link #summary}, or a variant without host names that another finding can quote. */
  public final String causeSummary;

  /** Whether this explains why a JVM ran out of memory, which ranks it first. */
  public final boolean isFatal;

  private final boolean predictsFailure;
  private final boolean isInformational;

  private Finding(Builder builder) {
    id = builder.id;
    severity = builder.severity;
    hosts = copyOf(builder.hosts);
    stages = copyOf(builder.stages);
    attempts = copyOf(builder.attempts);
    lostNanos = builder.lostNanos;
    summary = builder.summary;
    explanation = builder.explanation;
    remedy = builder.remedy;
    baseline = builder.baseline;
    evidence = copyOf(builder.evidence);
    differences = copyOf(builder.differences);
    stacks = builder.stacks;
    view = builder.view;
    isFatal = builder.isFatal;
    predictsFailure = builder.predictsFailure;
    isInformational = builder.isInformational;
    relatedSettings = copyOf(builder.relatedSettings);
    causeSummary = builder.causeSummary.isEmpty() ? summary : builder.causeSummary;
  }

  public static Builder builder(String id, ReportView view) {
    return new Builder(id, view);
  }

  /**
   * Returns 2 for information that may be expected behaviour, 1 for other information that loses
   * under a minute, -2 for a memory failure, -1 for its prediction, and 0 otherwise. A lower tier
   * ranks first.
   */
  int getRankTier() {
    if (isFatal || predictsFailure) {
      return isFatal ? -2 : -1;
    }
    return severity != Severity.INFO ? 0 : isInformational ? 2 : lostNanos < 60e9 ? 1 : 0;
  }

  private static <T> List<T> copyOf(Collection<T> items) {
    return Collections.unmodifiableList(new ArrayList<>(items));
  }

  @Override
  public String toString() {
    return severity.key + " " + id + ": " + summary;
  }

  /** Methods that take a collection append to the previous values. */
  public static final class Builder {
    private final String id;
    private final ReportView view;
    private final Set<String> hosts = new LinkedHashSet<>();
    private final Set<String> stages = new LinkedHashSet<>();
    private final Set<String> attempts = new LinkedHashSet<>();
    private final List<FindingMetric> evidence = new ArrayList<>();
    private final List<SettingDifference> differences = new ArrayList<>();
    private final List<String> relatedSettings = new ArrayList<>();
    private FindingStacks stacks = FindingStacks.NONE;
    private Severity severity = Severity.INFO;
    private boolean isInformational;
    private boolean isFatal;
    private boolean predictsFailure;
    private long lostNanos;
    private String summary = "";
    private String causeSummary = "";
    private String explanation = "";
    private String remedy = "";
    private String baseline = "";

    private Builder(String id, ReportView view) {
      this.id = id;
      this.view = view;
    }

    public Builder severity(Severity severity) {
      this.severity = severity;
      return this;
    }

    /**
     * Sets the severity to info and ranks the finding last, because it may be expected behaviour.
     */
    public Builder informational() {
      isInformational = true;
      return severity(Severity.INFO);
    }

    /** Sets the severity to critical and ranks the finding first, whatever time others lose. */
    public Builder fatal() {
      isFatal = true;
      return severity(Severity.CRITICAL);
    }

    /** Ranks the finding before all that only lose time. */
    public Builder predictsFailure() {
      predictsFailure = true;
      return this;
    }

    public Builder lostNanos(long nanos) {
      lostNanos = nanos;
      return this;
    }

    public Builder hosts(Collection<String> names) {
      hosts.addAll(names);
      return this;
    }

    public Builder stages(Collection<String> ids) {
      stages.addAll(ids);
      return this;
    }

    public Builder attempts(Collection<String> ids) {
      attempts.addAll(ids);
      return this;
    }

    public Builder summary(String text) {
      summary = text;
      return this;
    }

    /** See {@link Phrases#formatText}. */
    public Builder summary(String template, Object... arguments) {
      return summary(formatText(template, arguments));
    }

    public Builder causeSummary(String text) {
      causeSummary = text;
      return this;
    }

    public Builder relatedSettings(String... keys) {
      Collections.addAll(relatedSettings, keys);
      return this;
    }

    public Builder explanation(String text) {
      explanation = text;
      return this;
    }

    public Builder remedy(String text) {
      remedy = text;
      return this;
    }

    public Builder baseline(String name) {
      baseline = name;
      return this;
    }

    public Builder evidence(String label, double value, FindingMetric.Unit unit) {
      return evidence(label, value, unit, Double.NaN);
    }

    /** Ignores a {@code value} that is not finite, which means that it was not measured. */
    public Builder evidence(String label, double value, FindingMetric.Unit unit, double baseline) {
      if (Double.isFinite(value)) {
        evidence.add(
            new FindingMetric(
                label, value, unit, Double.isFinite(baseline) ? baseline : Double.NaN));
      }
      return this;
    }

    public Builder differences(Collection<SettingDifference> settings) {
      differences.addAll(settings);
      return this;
    }

    public Builder stacks(FindingStacks stacks) {
      this.stacks = stacks;
      return this;
    }

    public Finding build() {
      return new Finding(this);
    }
  }
}
