package io.taskprof.report.rules;

import static io.taskprof.report.job.TestProfileBuilder.START_MILLIS;
import static io.taskprof.report.job.TestProfileBuilder.cpu;
import static io.taskprof.report.job.TestProfileBuilder.toNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.EngineSetting;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSettingKeys;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadUsage;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.report.analysis.JobAnalysis;
import io.taskprof.report.job.JobBuilder;
import io.taskprof.report.rules.catalog.RuleCatalog;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Builds the profile of one JVM from the values that a rule test depends on. Times are in seconds.
 */
final class FindingsProfileBuilder {

  private static int nextId;

  private final String id = "jvm" + nextId++;
  private final Map<String, String> properties = new HashMap<>();
  private final Map<String, Long> hostGauges = new HashMap<>();
  private final Map<String, Double> hostRates = new HashMap<>();
  private final Map<ThreadKind, Counters> groups = new EnumMap<>(ThreadKind.class);
  private final Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
  private final List<Task> tasks = new ArrayList<>();
  private final List<WeightedStacks> weights = new ArrayList<>();
  private final List<StageInfo> stages = new ArrayList<>();
  private final List<ThreadUsage> threads = new ArrayList<>();
  private final List<CounterSnapshot> earlierSnapshots = new ArrayList<>();
  private Counters children = Counters.NONE;
  private long nowMillis = START_MILLIS;

  private record Task(
      String id,
      String stage,
      TaskAttempt.Builder attempt,
      Counters.Builder counters,
      Map<String, Long> work) {}

  private FindingsProfileBuilder() {}

  /** Creates a JVM on a host with 16 cores and no problem. */
  static FindingsProfileBuilder onHost(String host) {
    FindingsProfileBuilder builder = new FindingsProfileBuilder();
    builder.gauges.put(Gauge.PEAK_RESIDENT_BYTES, 400L << 20);
    return builder
        .property(PropertyKeys.HOST, host)
        .hostSetting(HostSettingKeys.CORES, "16")
        .hostSetting(HostSettingKeys.CLOCKSOURCE, "tsc")
        .hostSetting(HostSettingKeys.CGROUP_VERSION, "2")
        .hostGauge(HostCounterKeys.CLOCK_CALL_NANOS, 30)
        .hostGauge(HostCounterKeys.SYSTEM_CALL_NANOS, 150)
        .hostRate(HostCounterKeys.USER_MILLIS, 4_000)
        .hostRate(HostCounterKeys.SYSTEM_MILLIS, 200)
        .hostRate(HostCounterKeys.INTERRUPT_MILLIS, 10)
        .hostRate(HostCounterKeys.STEAL_MILLIS, 0)
        .hostRate(HostCounterKeys.FORKS, 2)
        .hostRate(HostCounterKeys.COMPACTION_STALLS, 0)
        .hostRate(HostCounterKeys.FAILED_ZONE_RECLAIMS, 0)
        .hostRate(HostCounterKeys.NUMA_HINT_FAULTS, 0)
        .hostRate(HostCounterKeys.ALLOCATION_STALLS, 0)
        .hostRate(HostCounterKeys.SWAPPED_IN_PAGES, 0);
  }

  /** Creates a JVM with one attempt whose wall time equals its CPU time. */
  static FindingsProfileBuilder createCpuBound(double user, double system) {
    return onHost("node").task("4", user + system, user, system);
  }

  static Findings evaluateRules(FindingsProfileBuilder... jvms) {
    return evaluateRules(List.of(jvms));
  }

  static Findings evaluateRules(List<FindingsProfileBuilder> jvms) {
    return RuleCatalog.evaluate(analyze(jvms));
  }

  static JobAnalysis analyze(List<FindingsProfileBuilder> jvms) {
    JobBuilder job = new JobBuilder();
    jvms.forEach(jvm -> job.add(jvm.build()));
    return new JobAnalysis(job.build());
  }

  static List<String> getIds(Findings findings) {
    return findings.ranked.stream().map(finding -> finding.id).toList();
  }

  /** Asserts that this is the only finding, and that it is complete. */
  static Finding assertOnlyFinding(String id, Findings findings) {
    assertThat(getIds(findings)).containsExactly(id);
    Finding finding = findings.ranked.get(0);
    assertThat(List.of(finding.summary, finding.explanation, finding.remedy))
        .allSatisfy(text -> assertThat(text).endsWith(".").doesNotContain("NaN", "  "));
    assertThat(finding.hosts).isNotEmpty();
    assertThat(finding.evidence).isNotEmpty();
    return finding;
  }

  Finding assertOnlyFinding(String id) {
    return assertOnlyFinding(id, evaluateRules());
  }

  void assertNoFindings() {
    assertThat(evaluateRules().ranked).isEmpty();
  }

  /** Adds an attempt that starts when the previous one ends. Later calls modify this attempt. */
  FindingsProfileBuilder task(String stage, double wall, double user, double system) {
    String attempt = id + "." + tasks.size();
    Counters.Builder counters = cpu(user, system).toBuilder();
    for (Counter counter :
        List.of(
            Counter.RUN_QUEUE_NANOS,
            Counter.READ_CALLS,
            Counter.MINOR_FAULTS,
            Counter.VOLUNTARY_SWITCHES)) {
      counters.set(counter, 0);
    }
    tasks.add(
        new Task(
            attempt,
            stage,
            TaskAttempt.builder(attempt, stage)
                .outcome(Outcome.SUCCEEDED)
                .time(nowMillis, toNanos(wall)),
            counters,
            new HashMap<>()));
    nowMillis += Math.round(wall * 1e3);
    return this;
  }

  FindingsProfileBuilder counter(Counter counter, double value) {
    getLastTask().counters.set(counter, Math.round(value));
    return this;
  }

  FindingsProfileBuilder taskMetric(String key, double amount) {
    getLastTask().work.put(key, Math.round(amount));
    return this;
  }

  FindingsProfileBuilder attempt(Consumer<TaskAttempt.Builder> change) {
    change.accept(getLastTask().attempt);
    return this;
  }

  /** Adds a stack to the last attempt. {@code amount} is in seconds, or in millions of bytes. */
  FindingsProfileBuilder stack(StackMetric metric, double amount, String... rootFirst) {
    SampleLabels scope =
        new SampleLabels(getLastTask().stage, getLastTask().id, "", ThreadKind.TASK, "main");
    weights.add(
        new WeightedStacks.Builder()
            .add(CallStack.of(rootFirst), amount * 1e6, 100)
            .build(START_MILLIS, nowMillis, scope, metric));
    return this;
  }

  FindingsProfileBuilder property(String key, String value) {
    properties.put(key, value);
    return this;
  }

  FindingsProfileBuilder onYarn() {
    return property(PropertyKeys.CLUSTER_MANAGER, "yarn")
        .property(PropertyKeys.CONTAINER, "container_1_0001_01_" + id);
  }

  FindingsProfileBuilder setting(EngineSetting setting, String value) {
    return property(PropertyKeys.SETTING_PREFIX + setting.key, value);
  }

  /** Delays the next attempt. */
  FindingsProfileBuilder idle(double seconds) {
    nowMillis += Math.round(seconds * 1e3);
    return this;
  }

  /** Adds {@code user} seconds of a thread outside attempts, within the last {@code period}. */
  FindingsProfileBuilder driverStack(double period, double user, String... rootFirst) {
    SampleLabels labels = new SampleLabels("", "", "", ThreadKind.OTHER, "main");
    weights.add(
        new WeightedStacks.Builder()
            .add(CallStack.of(rootFirst), user * 1e6, 100)
            .build(nowMillis - Math.round(period * 1e3), nowMillis, labels, StackMetric.USER));
    return group(ThreadKind.OTHER, user);
  }

  FindingsProfileBuilder driverThread(double user, double runQueue) {
    Counters counters =
        cpu(user, 0).toBuilder().set(Counter.RUN_QUEUE_NANOS, toNanos(runQueue)).build();
    threads.add(new ThreadUsage("main", ThreadKind.OTHER, 1, counters));
    return this;
  }

  FindingsProfileBuilder stageInfo(StageInfo stage) {
    stages.add(stage);
    return this;
  }

  FindingsProfileBuilder hostSetting(String name, String value) {
    return property(PropertyKeys.HOST_PREFIX + name, value);
  }

  FindingsProfileBuilder hostRate(String key, double perSecond) {
    hostRates.put(key, perSecond);
    return this;
  }

  FindingsProfileBuilder hostGauge(String key, long value) {
    hostGauges.put(key, value);
    return this;
  }

  FindingsProfileBuilder group(ThreadKind kind, double userSeconds) {
    groups.put(kind, Counters.ofCpu(toNanos(userSeconds), 0));
    return this;
  }

  FindingsProfileBuilder gcThreads(int count, double queuedSeconds) {
    Counters counters =
        Counters.builder().set(Counter.RUN_QUEUE_NANOS, toNanos(queuedSeconds)).build();
    groups.put(ThreadKind.GC, counters);
    threads.add(new ThreadUsage("GC Thread#", ThreadKind.GC, count, counters));
    return this;
  }

  FindingsProfileBuilder gcThread(String name, double user, double system) {
    Counters counters = cpu(user, system);
    groups.put(ThreadKind.GC, counters);
    threads.add(new ThreadUsage(name, ThreadKind.GC, 1, counters));
    return this;
  }

  FindingsProfileBuilder gcPausesOutsideAttempts(double seconds) {
    groups.put(
        ThreadKind.OTHER, Counters.builder().set(Counter.GC_PAUSE_NANOS, toNanos(seconds)).build());
    return this;
  }

  FindingsProfileBuilder gauge(Gauge gauge, long value) {
    gauges.put(gauge, value);
    return this;
  }

  /** Adds a snapshot with only {@code gauge}, before the final one. */
  FindingsProfileBuilder earlierGauge(int second, Gauge gauge, long value) {
    earlierSnapshots.add(
        new CounterSnapshot(
            START_MILLIS + 1000L * second,
            Counters.NONE,
            Counters.NONE,
            Map.of(),
            Map.of(gauge, value)));
    return this;
  }

  FindingsProfileBuilder children(double user, double system, long faults) {
    children = cpu(user, system).toBuilder().set(Counter.MINOR_FAULTS, faults).build();
    return this;
  }

  FindingsProfileBuilder cancelStage(String stage) {
    stages.add(new StageInfo(stage, "", 0, Map.of(StageInfo.STATUS, StageInfo.CANCELLED)));
    return this;
  }

  FindingsProfileBuilder startedAttempts(String stage, long attempts) {
    stages.add(new StageInfo(stage, "", attempts, Map.of()));
    return this;
  }

  Findings evaluateRules() {
    return evaluateRules(this);
  }

  Profile build() {
    ProfileBuilder profile = new ProfileBuilder(id, START_MILLIS);
    profile.putProperties(properties);
    Counters taskCounters = Counters.NONE;
    for (Task task : tasks) {
      profile.putAttempt(
          task.attempt.counters(task.counters.build()).taskMetrics(task.work).build());
      taskCounters = taskCounters.plus(task.counters.build());
    }
    groups.put(ThreadKind.TASK, taskCounters);
    Counters process = groups.values().stream().reduce(Counters.NONE, Counters::plus);
    earlierSnapshots.forEach(profile::addSnapshot);
    profile.addSnapshot(new CounterSnapshot(nowMillis, process, children, groups, gauges));
    for (long millis : List.of(START_MILLIS, nowMillis)) {
      Map<String, Long> values = new HashMap<>(hostGauges);
      hostRates.forEach((key, rate) ->
          values.put(key, 1_000_000 + Math.round(rate * (millis - START_MILLIS) / 1e3)));
      profile.addHostSnapshot(new HostSnapshot(millis, values));
    }
    profile.setThreads(threads);
    weights.forEach(profile::addWeightedStacks);
    stages.forEach(profile::putStage);
    return profile.build();
  }

  private Task getLastTask() {
    return tasks.get(tasks.size() - 1);
  }
}
