package io.taskprof.agent.sampling.attribution;

import io.taskprof.agent.sampling.attribution.StackSample.SchedulerState;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counters;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Simulates a thread with a known profile, and the samples of JFR and the sampler thread. */
final class Simulation {
  /**
   * A method that is called for 2 to 8 ms at a time. Fractions are of its time.
   *
   * @param dumpStack where a dump finds the thread
   * @param jfrFraction the fraction of JFR's samples that succeed
   */
  record Method(
      CallStack stack,
      CallStack dumpStack,
      boolean blocked,
      double systemFraction,
      double faultsPerMilli,
      double jfrFraction) {
    /** Its time is in an inlined callee without a safepoint poll, which only JFR sees. */
    static Method java(String name) {
      CallStack stack = CallStack.of("Main.main").push(name, 7);
      return new Method(stack.push("Inlined.compute", 3), stack, false, 0, 0, 0.9);
    }

    static Method faulting(String name) {
      CallStack stack = CallStack.of("Main.main").push(name, 7);
      return new Method(stack, stack, false, 0.8, 400, 0.9);
    }

    static Method stub(String name) {
      CallStack stack = CallStack.of("Main.main").push(name, 7);
      return new Method(stack, stack, false, 0, 0, 0);
    }

    static Method call(String name, String leaf, boolean blocked, double systemFraction) {
      CallStack stack = CallStack.of("Main.main", name).push(leaf, CallStack.NATIVE_LINE);
      return new Method(stack, stack, blocked, systemFraction, 0, 0);
    }

    String name() {
      return stack.getFrames().get(1);
    }
  }

  static final SampleLabels LABELS =
      new SampleLabels("map", "attempt_1", "", ThreadKind.TASK, "main");
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final int BATCH_MILLIS = 27_000;
  private static final int JFR_PERIOD_MILLIS = 35;

  /** Microseconds by metric and method. */
  final Map<StackMetric, Map<String, Double>> expected = new EnumMap<>(StackMetric.class);

  final Map<StackMetric, Map<String, Double>> reported = new EnumMap<>(StackMetric.class);

  final Map<String, Double> reportedCpuByLeaf = new TreeMap<>();
  private final SampleAttributor estimator = new SampleAttributor();
  private final Random random;
  private final List<Method> methods;
  private final boolean dumpsPermitted;
  private long systemNanos;

  Simulation(long seed, int seconds, boolean dumpsPermitted, Method... methods) {
    this.random = new Random(seed);
    this.methods = List.of(methods);
    this.dumpsPermitted = dumpsPermitted;
    for (StackMetric metric : StackMetric.values()) {
      expected.put(metric, new TreeMap<>());
      reported.put(metric, new TreeMap<>());
    }
    for (int start = 0; start < seconds * 1000; start += BATCH_MILLIS) {
      simulateBatch(start);
    }
  }

  static double sumWeights(Map<String, Double> weights) {
    return weights.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  static Map<String, Double> getCpuWeights(Map<StackMetric, Map<String, Double>> weights) {
    Map<String, Double> cpu = new TreeMap<>(weights.get(StackMetric.USER));
    weights
        .get(StackMetric.SYSTEM)
        .forEach((method, micros) -> cpu.merge(method, micros, Double::sum));
    return cpu;
  }

  static double computeTotalVariation(Map<String, Double> expected, Map<String, Double> reported) {
    return expected.keySet().stream()
        .mapToDouble(method ->
            Math.abs(
                    expected.get(method) / sumWeights(expected)
                        - reported.getOrDefault(method, 0.0) / sumWeights(reported))
                / 2)
        .sum();
  }

  private void simulateBatch(int startMillis) {
    SampleBatch batch = new SampleBatch();
    SampleBatch.ThreadSamples thread = batch.getOrAddThread(1, 1, "main");
    PollWindows windows = new PollWindows();
    SampleGroup group = new SampleGroup(LABELS, true);
    Method method = null;
    int windowStart = startMillis;
    int windowEnd = startMillis + 30;
    long cpuNanos = 0;
    long faultCount = 0;
    for (int millis = startMillis, callEnd = millis;
        millis < startMillis + BATCH_MILLIS;
        millis++) {
      if (millis == callEnd) {
        method = methods.get(random.nextInt(methods.size()));
        callEnd += (2 + random.nextInt(7)) * (method.blocked() ? 2 : 1);
      }
      long nanos = (millis + 1) * NANOS_PER_MILLI;
      if (millis % JFR_PERIOD_MILLIS == 0 && random.nextDouble() < method.jfrFraction()) {
        thread.samples.add(StackSample.ofExecution(nanos - NANOS_PER_MILLI / 2, method.stack()));
      }

      long busyNanos = method.blocked() ? 0 : NANOS_PER_MILLI;
      long stepSystemNanos = Math.round(busyNanos * method.systemFraction());
      expected
          .get(StackMetric.USER)
          .merge(method.name(), (busyNanos - stepSystemNanos) / 1000.0, Double::sum);
      expected.get(StackMetric.SYSTEM).merge(method.name(), stepSystemNanos / 1000.0, Double::sum);
      expected
          .get(StackMetric.IO_WAIT)
          .merge(method.name(), (NANOS_PER_MILLI - busyNanos) / 1000.0, Double::sum);
      group.addCounters(Counters.ofCpu(busyNanos - stepSystemNanos, stepSystemNanos));
      cpuNanos += busyNanos;
      faultCount += Math.round(method.faultsPerMilli());
      systemNanos += stepSystemNanos;
      if (millis + 1 == windowEnd) {
        // The kernel reports system time in steps of 10 ms.
        long reportedSystemNanos = systemNanos - systemNanos % (10 * NANOS_PER_MILLI);
        systemNanos -= reportedSystemNanos;
        long startNanos = windowStart * NANOS_PER_MILLI;
        windows.add(
            new PollWindows.Window(
                startNanos,
                nanos,
                cpuNanos,
                0,
                reportedSystemNanos,
                faultCount,
                StackMetric.IO_WAIT,
                dumpsPermitted));
        if (dumpsPermitted) {
          SchedulerState state =
              method.blocked() ? SchedulerState.SLEEPING : SchedulerState.RUNNING;
          StackSample dump =
              StackSample.ofDump(
                  nanos, method.dumpStack(), nanos - startNanos, state, StackMetric.IO_WAIT);
          dump.setFaultProbe(busyNanos / 10, Math.round(method.faultsPerMilli() / 10));
          windows.add(dump);
        }
        windowStart = windowEnd;
        windowEnd += 20 + random.nextInt(40);
        cpuNanos = 0;
        faultCount = 0;
      }
    }

    RoundRobinSampleWeigher.setWeights(
        batch, new TreeMap<>(Map.of(0L, JFR_PERIOD_MILLIS * NANOS_PER_MILLI)));
    ThreadTimeline timeline =
        new ThreadTimeline(
            new IntervalSequence<SampleGroup>(startMillis * NANOS_PER_MILLI)
                .append((startMillis + BATCH_MILLIS) * NANOS_PER_MILLI, group));
    timeline.addSamples(thread);
    timeline.setWindows(windows);
    for (WeightedStacks weights : estimator.attributeSamples(List.of(timeline), 0, 0)) {
      for (int row = 0; row < weights.size(); row++) {
        List<String> frames = weights.getStack(row).getFrames();
        if (!weights.metric.isWait()) {
          reportedCpuByLeaf.merge(frames.getLast(), (double) weights.getAmount(row), Double::sum);
        }
        reported
            .get(weights.metric)
            .merge(
                frames.get(Math.min(1, frames.size() - 1)),
                (double) weights.getAmount(row),
                Double::sum);
      }
    }
  }
}
