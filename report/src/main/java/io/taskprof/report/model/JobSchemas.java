package io.taskprof.report.model;

import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.model.CommonSchemas.ATTEMPT_TOTALS;
import static io.taskprof.report.model.CommonSchemas.COUNTERS;
import static io.taskprof.report.model.CommonSchemas.DURATIONS;
import static io.taskprof.report.model.CommonSchemas.emptyToNull;

import io.taskprof.profile.Phase;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.report.format.Schema;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JvmProfile;
import java.util.Map;
import java.util.TreeMap;

/** The tables of a {@link JobReport} that come from counters. docs/reports.md lists the keys. */
public final class JobSchemas {
  public static final Schema<Phase> PHASE =
      Schema.of(Phase.class)
          .add("name", TEXT, phase -> phase.name)
          .add("wall", NANOS, phase -> phase.wallNanos)
          .addAll(phase -> phase.counters, COUNTERS);

  public static final Schema<StageData> STAGE =
      Schema.of(StageData.class)
          .add("id", TEXT, data -> data.stage.id)
          .add("name", TEXT, data -> data.stage.name)
          .add("details", VALUE, data -> data.stage.details)
          .add(
              "missingAttempts",
              COUNT,
              data -> data.stage.startedAttempts > 0 ? data.stage.getMissingAttempts() : null)
          .addAll(data -> data.totals, ATTEMPT_TOTALS)
          .add("samples", COUNT, data -> data.sampleCount)
          .addTable("phases", StageData::getPhases, PHASE)
          .addObject("attemptTime", StageData::getAttemptTime, DURATIONS);

  public static final Schema<Host> HOST =
      Schema.of(Host.class)
          .add("name", TEXT, host -> host.name)
          .add("jvms", COUNT, host -> host.jvms.size())
          .addObject("totals", host -> host.processCounters, COUNTERS)
          .addAll(host -> host.attemptTotals, ATTEMPT_TOTALS)
          .add("settings", VALUE, Host::getSettings);

  public static final Schema<JvmProfile> JVM =
      Schema.of(JvmProfile.class)
          .add("id", TEXT, jvm -> jvm.id)
          .add("host", TEXT, jvm -> jvm.host)
          .add("startMillis", VALUE, jvm -> jvm.startMillis)
          .add("endMillis", VALUE, jvm -> jvm.endMillis)
          .addAll(jvm -> jvm.processCounters, COUNTERS)
          .add("facts", VALUE, JobSchemas::getPropertiesWithoutHostSettings);

  public static final Schema<JobAttempt> ATTEMPT =
      Schema.of(JobAttempt.class)
          .add("id", TEXT, row -> row.id)
          .add("stage", TEXT, row -> row.stage)
          .add("host", TEXT, row -> row.host)
          .add("jvm", TEXT, row -> row.jvm.id)
          .add("outcome", TEXT, row -> row.attempt.outcome.key)
          .add("failure", TEXT, row -> emptyToNull(row.attempt.failure))
          .add("count", COUNT, row -> row.isAggregate() ? row.attempt.count : null)
          .add("startMillis", VALUE, row -> row.attempt.startMillis)
          .add("wall", NANOS, row -> row.attempt.wallNanos)
          .addAll(row -> row.attempt.counters, COUNTERS)
          .add("work", VALUE, row -> row.attempt.taskMetrics)
          .add(
              "phases",
              VALUE,
              row -> row.attempt.phases.isEmpty() ? null : PHASE.toTable(row.attempt.phases))
          .add(
              "lastStack",
              VALUE,
              row -> row.attempt.lastStack.isEmpty() ? null : row.attempt.lastStack.getFrames());

  public static final Schema<ThreadUsage> THREAD =
      Schema.of(ThreadUsage.class)
          .add("name", TEXT, thread -> thread.name)
          .add("group", TEXT, thread -> thread.kind.key)
          .add("count", COUNT, thread -> thread.count)
          .addAll(thread -> thread.counters, COUNTERS);

  public static final Schema<JobReport> THREAD_GROUPS = createThreadGroups();

  public static final Schema<Map.Entry<String, Integer>> DIAGNOSTIC =
      Schema.<Map.Entry<String, Integer>>empty()
          .add("text", VALUE, Map.Entry::getKey)
          .add("jvms", COUNT, Map.Entry::getValue);

  public static final Schema<JobReport> COVERAGE =
      Schema.of(JobReport.class)
          .add("profiledAttempts", COUNT, report -> report.coverage.profiledAttempts)
          .add("profiledHosts", COUNT, report -> report.coverage.profiledHosts)
          .add(
              "missingAttempts",
              COUNT,
              report ->
                  report.coverage.isAttemptCountKnown ? report.coverage.missingAttempts : null)
          .add(
              "allHosts",
              COUNT,
              report -> report.coverage.totalHosts > 0 ? report.coverage.totalHosts : null)
          .add("jvms", COUNT, report -> report.jvms.size())
          .add("jvmsWithStacks", COUNT, report -> report.coverage.jvmsWithSamples);

  private JobSchemas() {}

  private static Schema<JobReport> createThreadGroups() {
    Schema<JobReport> schema = Schema.empty();
    for (ThreadKind kind : ThreadKind.values()) {
      schema = schema.addObject(kind.key, report -> report.getThreadCounters(kind), COUNTERS);
    }
    return schema.addObject("remainder", JobReport::getRemainderCpu, COUNTERS);
  }

  private static Map<String, String> getPropertiesWithoutHostSettings(JvmProfile jvm) {
    Map<String, String> properties = new TreeMap<>(jvm.properties);
    properties.keySet().removeIf(key -> key.startsWith(PropertyKeys.HOST_PREFIX));
    return properties;
  }
}
