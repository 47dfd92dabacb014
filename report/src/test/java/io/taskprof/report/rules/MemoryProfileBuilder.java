package io.taskprof.report.rules;

import static io.taskprof.report.job.TestProfileBuilder.START_MILLIS;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Counters;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.HostCounterKeys;
import io.taskprof.profile.HostSnapshot;
import io.taskprof.profile.Outcome;
import io.taskprof.profile.Profile;
import io.taskprof.profile.ProfileBuilder;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.TaskAttempt;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.report.analysis.memory.MemoryPart;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** Builds the profile of a JVM with one attempt of 20 s, and a snapshot in each second. */
final class MemoryProfileBuilder {
  private static final int SECONDS = 20;
  private static final long MB = 1 << 20;

  private final ProfileBuilder profile = new ProfileBuilder("jvm", START_MILLIS);
  private final TaskAttempt.Builder attempt =
      TaskAttempt.builder("attempt", "stage")
          .outcome(Outcome.SUCCEEDED)
          .time(START_MILLIS, SECONDS * 1_000_000_000L);
  private final Map<MemoryPart, IntToDoubleFunction> parts = new EnumMap<>(MemoryPart.class);
  private final Map<Gauge, IntToDoubleFunction> otherGauges = new EnumMap<>(Gauge.class);

  /** The RSS is 400 MB until a part is replaced. */
  MemoryProfileBuilder() {
    property(PropertyKeys.HOST, "node1")
        .property(PropertyKeys.MAX_HEAP_BYTES, 512 * MB)
        .property(PropertyKeys.XMX_BYTES, 512 * MB)
        .property(PropertyKeys.MAX_DIRECT_BYTES, 0)
        .part(MemoryPart.RESIDENT_HEAP, _ -> 300)
        .part(MemoryPart.LIVE_HEAP, _ -> 100)
        .part(MemoryPart.METASPACE, _ -> 30)
        .part(MemoryPart.DIRECT, _ -> 10)
        .part(MemoryPart.OTHER_NATIVE, _ -> 60)
        .part(MemoryPart.CHILDREN, _ -> 0);
  }

  MemoryProfileBuilder property(String key, Object value) {
    profile.setProperty(key, value.toString());
    return this;
  }

  MemoryProfileBuilder part(MemoryPart part, IntToDoubleFunction mbAtSecond) {
    parts.put(part, mbAtSecond);
    return this;
  }

  MemoryProfileBuilder gauge(Gauge gauge, IntToDoubleFunction mbAtSecond) {
    otherGauges.put(gauge, mbAtSecond);
    return this;
  }

  MemoryProfileBuilder outcome(Outcome outcome, String failure, String... lastStack) {
    attempt.outcome(outcome).failure(failure).lastStack(CallStack.of(lastStack));
    return this;
  }

  MemoryProfileBuilder samples(
      StackMetric metric, int fromSecond, int toSecond, long amount, String... frames) {
    profile.addWeightedStacks(
        new WeightedStacks.Builder()
            .add(CallStack.of(frames), (double) amount, 1)
            .build(
                START_MILLIS + 1000L * fromSecond,
                START_MILLIS + 1000L * toSecond,
                new SampleLabels("stage", "attempt", "", ThreadKind.TASK, "main"),
                metric));
    return this;
  }

  MemoryProfileBuilder cgroupKills(long countAtStart, long countAtEnd) {
    profile.addHostSnapshot(
        new HostSnapshot(START_MILLIS, Map.of(HostCounterKeys.MEMORY_KILLS, countAtStart)));
    profile.addHostSnapshot(
        new HostSnapshot(
            START_MILLIS + 1000L * SECONDS, Map.of(HostCounterKeys.MEMORY_KILLS, countAtEnd)));
    return this;
  }

  Profile build() {
    ProfileBuilder copy = profile.build().toBuilder();
    copy.putAttempt(attempt.build());
    Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
    for (int second = 0; second <= SECONDS; second++) {
      putGauges(second, gauges);
      copy.addSnapshot(
          new CounterSnapshot(
              START_MILLIS + 1000L * second,
              Counters.ofCpu(second * 1_000_000L, 0),
              Counters.NONE,
              Map.of(),
              gauges));
    }
    return copy.build();
  }

  private void putGauges(int second, Map<Gauge, Long> gauges) {
    Map<MemoryPart, Long> bytes = new EnumMap<>(MemoryPart.class);
    parts.forEach((part, mb) -> bytes.put(part, Math.round(MB * mb.applyAsDouble(second))));
    long heap = bytes.get(MemoryPart.RESIDENT_HEAP);
    long offHeap =
        bytes.get(MemoryPart.DIRECT)
            + bytes.get(MemoryPart.METASPACE)
            + bytes.get(MemoryPart.OTHER_NATIVE);
    gauges.put(Gauge.HEAP_RESIDENT_BYTES, heap);
    gauges.put(Gauge.HEAP_COMMITTED_BYTES, 512 * MB);
    gauges.put(Gauge.HEAP_USED_BYTES, bytes.get(MemoryPart.LIVE_HEAP));
    gauges.merge(Gauge.PEAK_OFF_HEAP_BYTES, offHeap, Math::max);
    gauges.merge(
        Gauge.PEAK_TREE_RESIDENT_BYTES, heap + offHeap + bytes.get(MemoryPart.CHILDREN), Math::max);
    putWithPeak(gauges, Gauge.RESIDENT_BYTES, heap + offHeap);
    putWithPeak(gauges, Gauge.HEAP_LIVE_BYTES, bytes.get(MemoryPart.LIVE_HEAP));
    putWithPeak(gauges, Gauge.DIRECT_BYTES, bytes.get(MemoryPart.DIRECT));
    putWithPeak(gauges, Gauge.METASPACE_BYTES, bytes.get(MemoryPart.METASPACE));
    putWithPeak(gauges, Gauge.OTHER_NATIVE_BYTES, bytes.get(MemoryPart.OTHER_NATIVE));
    putWithPeak(gauges, Gauge.CHILD_RESIDENT_BYTES, bytes.get(MemoryPart.CHILDREN));
    otherGauges.forEach(
        (gauge, mb) -> gauges.put(gauge, Math.round(MB * mb.applyAsDouble(second))));
  }

  private static void putWithPeak(Map<Gauge, Long> gauges, Gauge gauge, long bytes) {
    gauges.put(gauge, bytes);
    gauges.merge(Gauge.valueOf("PEAK_" + gauge), bytes, Math::max);
  }
}
