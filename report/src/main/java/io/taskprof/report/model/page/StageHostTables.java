package io.taskprof.report.model.page;

import static io.taskprof.profile.StageInfo.OTHER_STAGES;
import static io.taskprof.report.analysis.compare.HostWorkload.computeBaseline;
import static io.taskprof.report.format.ColumnType.COUNT;
import static io.taskprof.report.format.ColumnType.NANOS;
import static io.taskprof.report.format.ColumnType.TEXT;
import static io.taskprof.report.format.ColumnType.VALUE;
import static io.taskprof.report.job.Aggregations.limit;
import static io.taskprof.report.job.Aggregations.mergePhases;
import static io.taskprof.report.model.CommonSchemas.ATTEMPT_TOTALS;
import static io.taskprof.report.model.CommonSchemas.COUNTERS;
import static io.taskprof.report.model.page.PageSchemas.encodePhases;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.taskprof.report.analysis.compare.HostWorkload;
import io.taskprof.report.analysis.metrics.WorkUnit;
import io.taskprof.report.format.Schema;
import io.taskprof.report.format.Table;
import io.taskprof.report.job.AttemptTotals;
import io.taskprof.report.job.Host;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.JobStage;
import io.taskprof.report.model.JobReport;
import io.taskprof.report.model.JobSchemas;
import io.taskprof.report.model.StageData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The page's tables of stages, hosts, host-stage pairs and host settings. */
final class StageHostTables {
  private static final int MAX_HOSTS_PER_VALUE = 12;
  private static final int MAX_SETTING_VALUES = 500;

  private static final Schema<AttemptTotals> TOTALS =
      ATTEMPT_TOTALS
          .select("attempts", "wall")
          .addAll(totals -> totals.counters, PageSchemas.TIMES);

  private final JobReport report;
  private final RowSelection selection;
  private final List<PageStage> stages = new ArrayList<>();

  /** A selected stage of the job, or all other stages merged. */
  private static final class PageStage {
    final String id;
    final @Nullable JobStage stage;
    final WorkUnit unit;
    final AttemptTotals totals;
    final List<HostWorkload> hosts;

    PageStage(String id, @Nullable JobStage stage, WorkUnit unit, List<JobAttempt> attempts) {
      this.id = id;
      this.stage = stage;
      this.unit = unit;
      this.totals = AttemptTotals.of(attempts);
      this.hosts = HostWorkload.groupByHost(attempts, unit);
    }
  }

  StageHostTables(JobReport report, RowSelection selection) {
    this.report = report;
    this.selection = selection;
    for (StageData data : selection.stages) {
      JobStage stage = data.stage;
      stages.add(new PageStage(stage.id, stage, selection.getWorkUnit(stage.id), stage.attempts));
    }
    List<JobAttempt> others = new ArrayList<>(report.attempts);
    others.removeIf(row -> !selection.mapStage(row.stage).equals(OTHER_STAGES));
    if (!others.isEmpty()) {
      stages.add(new PageStage(OTHER_STAGES, null, selection.getWorkUnit(OTHER_STAGES), others));
    }
  }

  Table<?> createStages() {
    Map<String, Long> sampleCounts = new HashMap<>();
    for (StageData data : report.getStages()) {
      sampleCounts.merge(selection.mapStage(data.stage.id), data.sampleCount, Long::sum);
    }
    return Schema.of(PageStage.class)
        .add("id", TEXT, row -> row.id)
        .add("name", TEXT, row -> row.stage == null ? "" : row.stage.name)
        .add("details", TEXT, row -> row.stage == null ? "" : formatDetails(row.stage))
        .add("started", COUNT, row -> row.stage == null ? 0 : row.stage.startedAttempts)
        .addAll(row -> row.totals, TOTALS)
        .add("samples", COUNT, row -> sampleCounts.getOrDefault(row.id, 0L))
        .add("unit", TEXT, row -> row.unit.noun)
        .add("work", COUNT, row -> row.unit.getAmount(row.totals))
        .add(
            "cpuBaseline",
            NANOS,
            row -> computeBaseline(row.hosts, HostWorkload::getCpuNanosPerUnit))
        .add(
            "wallBaseline",
            NANOS,
            row -> computeBaseline(row.hosts, HostWorkload::getWallNanosPerUnit))
        .toTable(stages);
  }

  private static String formatDetails(JobStage stage) {
    return stage.details.entrySet().stream()
        .map(detail -> detail.getKey() + " " + detail.getValue())
        .collect(joining(", "));
  }

  Table<HostWorkload> createHostStages() {
    Set<JobAttempt> listed = new HashSet<>(selection.attempts);
    long originMillis = report.startMillis;
    return Schema.of(HostWorkload.class)
        .add("stage", TEXT, row -> selection.mapStage(row.attempts.get(0).stage))
        .add("host", TEXT, row -> row.host)
        .addAll(row -> row.totals, TOTALS)
        .add("work", COUNT, row -> Math.round(row.work))
        .add("cpuPerUnit", NANOS, HostWorkload::getCpuNanosPerUnit)
        .add("wallPerUnit", NANOS, HostWorkload::getWallNanosPerUnit)
        .add("start", VALUE, row -> row.totals.startMillis - originMillis)
        .add("end", VALUE, row -> row.totals.endMillis - originMillis)
        .add(
            "hasUnlistedAttempts",
            VALUE,
            row ->
                row.attempts.stream().anyMatch(JobAttempt::isAggregate)
                    || !listed.containsAll(row.attempts))
        .add("phases", VALUE, row -> encodePhases(mergePhases(row.attempts), originMillis))
        .toTable(stages.stream().flatMap(stage -> stage.hosts.stream()).collect(toList()));
  }

  Table<Host> createHosts() {
    return JobSchemas.HOST
        .select("name", "jvms", "attempts", "failed")
        .addAll(host -> host.processCounters, PageSchemas.TIMES)
        .addAll(host -> host.processCounters, COUNTERS.select("minorFaults", "majorFaults"))
        .toTable(report.hosts);
  }

  /** Returns a row for each value of each setting, in descending order of host count. */
  Table<?> createSettings() {
    Map<List<String>, List<String>> hostsBySettingAndValue = new LinkedHashMap<>();
    for (Host host : report.hosts) {
      host.getSettings()
          .forEach((setting, value) ->
              hostsBySettingAndValue
                  .computeIfAbsent(Arrays.asList(setting, value), unused -> new ArrayList<>())
                  .add(host.name));
    }
    return Schema.<Map.Entry<List<String>, List<String>>>empty()
        .add("setting", TEXT, row -> row.getKey().get(0))
        .add("value", TEXT, row -> row.getKey().get(1))
        .add("hostCount", COUNT, row -> row.getValue().size())
        .add("hosts", TEXT, row -> limit(row.getValue(), MAX_HOSTS_PER_VALUE))
        .toTable(
            selection.selectFirst(
                "host setting values",
                hostsBySettingAndValue.entrySet(),
                comparingInt(row -> -row.getValue().size()),
                MAX_SETTING_VALUES));
  }
}
