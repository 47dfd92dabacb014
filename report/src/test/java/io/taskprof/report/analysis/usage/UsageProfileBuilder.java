package io.taskprof.report.analysis.usage;

import static io.taskprof.report.job.TestProfileBuilder.START_MILLIS;
import static io.taskprof.report.job.TestProfileBuilder.toNanos;

import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StageInfo;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.TaskMetricKeys;
import io.taskprof.profile.ThreadKind;
import io.taskprof.report.job.Job;
import io.taskprof.report.job.JobBuilder;
import io.taskprof.report.job.TestProfileBuilder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds the profile of a JVM with 11 equidistant snapshots. Usage is constant by default. */
public final class UsageProfileBuilder {

  private static final long MB = 1 << 20;
  private static int nextId;

  private final ProfileBuilder profile;
  private final long startMillis;
  private final double seconds;
  private final Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
  private final Map<ThreadKind, Counters> groups = new EnumMap<>(ThreadKind.class);
  private DoubleUnaryOperator cpuSecondsAt = second -> second / 2;
  private double childCores;

  public UsageProfileBuilder(double fromSecond, double seconds) {
    this.startMillis = START_MILLIS + Math.round(1000 * fromSecond);
    this.seconds = seconds;
    profile = new ProfileBuilder("jvm-" + nextId++, startMillis);
    host("node1").memory(300, 100, 200, 400);
  }

  /** Makes this JVM a YARN container, in a cluster that grants up to 32 GB in steps of 256 MB. */
  public UsageProfileBuilder yarn(String engine, int cores, int memoryMb, int heapMb) {
    return property(PropertyKeys.ENGINE, engine)
        .property(PropertyKeys.APPLICATION_ID, "application_1_1")
        .property(PropertyKeys.CONTAINER, "container_" + nextId)
        .property(PropertyKeys.RESERVED_CORES, cores)
        .property(PropertyKeys.RESERVED_MEMORY_MB, memoryMb)
        .property(PropertyKeys.ENGINE_VERSION, "3.5.0")
        .property(PropertyKeys.SCHEDULER_INCREMENT_MB, 256)
        .property(PropertyKeys.SCHEDULER_MAXIMUM_MB, 32_768)
        .property(PropertyKeys.SCHEDULER_MAXIMUM_CORES, 16)
        .heap(heapMb)
        .nativeMemory(0, 50, 50);
  }

  public UsageProfileBuilder heap(long xmxMb) {
    return property(PropertyKeys.MAX_HEAP_BYTES, xmxMb * MB)
        .property(PropertyKeys.XMX_BYTES, xmxMb * MB)
        .property(PropertyKeys.MAX_DIRECT_BYTES, 0);
  }

  /** Sets the running peaks of the parts of off-heap memory. */
  public UsageProfileBuilder nativeMemory(int directMb, int metaspaceMb, int otherMb) {
    return gauge(Gauge.PEAK_DIRECT_BYTES, directMb)
        .gauge(Gauge.PEAK_METASPACE_BYTES, metaspaceMb)
        .gauge(Gauge.PEAK_OTHER_NATIVE_BYTES, otherMb)
        .gauge(Gauge.PEAK_OFF_HEAP_BYTES, directMb + metaspaceMb + otherMb);
  }

  public UsageProfileBuilder withoutGauge(Gauge gauge) {
    gauges.remove(gauge);
    return this;
  }

  public UsageProfileBuilder host(String host) {
    return property(PropertyKeys.HOST, host);
  }

  public UsageProfileBuilder property(String key, Object value) {
    profile.setProperty(key, value.toString());
    return this;
  }

  public UsageProfileBuilder setting(String name, Object value) {
    return property(PropertyKeys.SETTING_PREFIX + name, value);
  }

  public UsageProfileBuilder dominantResourceCalculator() {
    return property(PropertyKeys.SCHEDULER_COUNTS_CORES, true);
  }

  public UsageProfileBuilder memory(int residentMb, int liveMb, int usedMb, int committedMb) {
    return gauge(Gauge.RESIDENT_BYTES, residentMb)
        .gauge(Gauge.PEAK_RESIDENT_BYTES, residentMb)
        .gauge(Gauge.HEAP_LIVE_BYTES, liveMb)
        .gauge(Gauge.PEAK_HEAP_LIVE_BYTES, liveMb)
        .gauge(Gauge.HEAP_USED_BYTES, usedMb)
        .gauge(Gauge.HEAP_COMMITTED_BYTES, committedMb);
  }

  public UsageProfileBuilder gauge(Gauge gauge, long mb) {
    gauges.put(gauge, mb * MB);
    return this;
  }

  public UsageProfileBuilder cores(double cores) {
    return cpu(second -> second * cores);
  }

  public UsageProfileBuilder cpu(DoubleUnaryOperator secondsAt) {
    cpuSecondsAt = secondsAt;
    return this;
  }

  public UsageProfileBuilder group(ThreadKind kind, double cores) {
    groups.put(kind, TestProfileBuilder.cpu(cores * seconds, 0));
    return this;
  }

  public UsageProfileBuilder children(double cores, int mb) {
    childCores = cores;
    return gauge(Gauge.CHILD_RESIDENT_BYTES, mb)
        .gauge(Gauge.PEAK_TREE_RESIDENT_BYTES, gauges.get(Gauge.RESIDENT_BYTES) / MB + mb);
  }

  public UsageProfileBuilder startedAttempts(String stage, long attempts) {
    profile.putStage(new StageInfo(stage, "", attempts, Map.of()));
    return this;
  }

  /**
   * Records 100 thread samples, of which {@code sampleCount} are blocked in {@code waitChannel}.
   */
  public UsageProfileBuilder blocked(String waitChannel, long sampleCount) {
    profile.addHostSnapshot(new HostSnapshot(startMillis, Map.of()));
    profile.addHostSnapshot(
        new HostSnapshot(
            startMillis + Math.round(1000 * seconds),
            Map.of(
                HostCounterKeys.THREAD_SAMPLES,
                100L,
                HostCounterKeys.BLOCKED_PREFIX + waitChannel,
                sampleCount)));
    return this;
  }

  /** Adds an attempt that lasts as long as the JVM. */
  public UsageProfileBuilder task(String stage, double cpuSeconds, long bytes) {
    return task(
        stage,
        0,
        seconds,
        attempt ->
            attempt
                .counters(TestProfileBuilder.cpu(cpuSeconds, 0))
                .taskMetrics(Map.of(TaskMetricKeys.BYTES_IN, bytes)));
  }

  public UsageProfileBuilder task(
      String stage,
      double fromSecond,
      double wallSeconds,
      Consumer<TaskAttempt.Builder> customizer) {
    TaskAttempt.Builder attempt =
        TaskAttempt.builder("attempt-" + nextId++, stage)
            .outcome(Outcome.SUCCEEDED)
            .time(startMillis + Math.round(1000 * fromSecond), toNanos(wallSeconds));
    customizer.accept(attempt);
    profile.putAttempt(attempt.build());
    return this;
  }

  public Profile build() {
    ProfileBuilder copy = profile.build().toBuilder();
    for (int i = 0; i <= 10; i++) {
      double second = seconds * i / 10;
      copy.addSnapshot(
          new CounterSnapshot(
              startMillis + Math.round(1000 * second),
              TestProfileBuilder.cpu(cpuSecondsAt.applyAsDouble(second), 0),
              TestProfileBuilder.cpu(childCores * second, 0),
              groups,
              gauges));
    }
    return copy.build();
  }

  public static List<UsageProfileBuilder> createList(
      int count, IntFunction<UsageProfileBuilder> builder) {
    return IntStream.range(0, count)
        .mapToObj(builder)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public static Job buildJob(List<UsageProfileBuilder> builders) {
    JobBuilder job = new JobBuilder();
    builders.forEach(builder -> job.add(builder.build()));
    return job.build();
  }
}
