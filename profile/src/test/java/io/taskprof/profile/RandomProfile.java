package io.taskprof.profile;

import java.util.List;
import java.util.Map;
import java.util.Random;

/** Generates profiles whose names need escaping, for property tests. */
public final class RandomProfile {
  private static final List<String> NAMES =
      List.of("", "a", "\"\\", "line\nbreak", "\u00e9\ud83d\ude00", "{[:", "\0");

  private RandomProfile() {}

  public static Profile of(long seed) {
    Random random = new Random(seed);
    ProfileBuilder profile = new ProfileBuilder("jvm" + pickName(random), 1_000);
    profile.setProperty(pickName(random), pickName(random)).addDiagnostic(pickName(random));
    for (int i = random.nextInt(60); i >= 0; i--) {
      long millis = 1_000_000 - 10_000L * i;
      Counters counters = Counters.ofCpu(random.nextInt(1 << 30), random.nextInt(9));
      CallStack stack = CallStack.EMPTY;
      for (int depth = random.nextInt(8); depth > 0; depth--) {
        stack = stack.push("C." + pickName(random), random.nextInt(3) - 1);
      }
      String stage = "s" + random.nextInt(9);
      profile.addSnapshot(
          new CounterSnapshot(
              millis,
              counters,
              Counters.NONE,
              Map.of(ThreadKind.GC, counters),
              Map.of(Gauge.THREADS, 3L)));
      profile.putAttempt(
          TaskAttempt.builder("a" + i, stage)
              .outcome(Outcome.values()[random.nextInt(4)])
              .time(millis, random.nextInt(1 << 30))
              .counters(counters)
              .phases(List.of(new Phase(pickName(random), millis, 5, counters)))
              .taskMetrics(Map.of(TaskMetricKeys.BYTES_IN, (long) random.nextInt(99)))
              .lastStack(stack)
              .build());
      SampleLabels labels =
          new SampleLabels(stage, "a" + i, pickName(random), ThreadKind.TASK, pickName(random));
      profile.addWeightedStacks(
          new WeightedStacks.Builder()
              .add(stack, random.nextInt(1 << 20), 1)
              .add(stack.push("leaf"), 7, 2)
              .build(millis, millis + 1, labels, StackMetric.values()[random.nextInt(3)]));
    }
    return profile.build();
  }

  private static String pickName(Random random) {
    return NAMES.get(random.nextInt(NAMES.size()));
  }
}
