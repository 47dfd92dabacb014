package io.taskprof.agent.sampling.attribution;

import static io.taskprof.agent.sampling.attribution.Simulation.computeTotalVariation;
import static io.taskprof.agent.sampling.attribution.Simulation.getCpuWeights;
import static io.taskprof.agent.sampling.attribution.Simulation.sumWeights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.taskprof.agent.sampling.attribution.Simulation.Method;
import io.taskprof.agent.sampling.attribution.StackSample.SchedulerState;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.Counter;
import io.taskprof.profile.Counters;
import io.taskprof.profile.SampleLabels;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SampleAttributorTest {
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final Method PARSE = Method.java("Job.parse");
  private static final Method FAULT = Method.faulting("Job.touch");
  private static final Method ZIP =
      Method.call("Job.zip", "java.util.zip.Deflater.deflateBytes", false, 0);
  private static final Method BUSY_READ =
      Method.call("Job.bounce", "sun.nio.ch.SocketDispatcher.read0", false, 0.8);
  private static final Method SLOW_READ =
      Method.call("Job.await", "sun.nio.ch.SocketDispatcher.read0", true, 0);
  private static final Method DIGEST = Method.stub("Job.digest");
  private static final CallStack READ =
      CallStack.of("A.run").push("sun.nio.ch.SocketDispatcher.read0", CallStack.NATIVE_LINE);

  @Property(tries = 12, seed = "1")
  void estimatesCpuAndSystemTimePerMethod(@ForAll long seed) {
    Simulation simulation =
        new Simulation(seed, 135, true, PARSE, FAULT, ZIP, DIGEST, BUSY_READ, SLOW_READ);

    assertThat(
            computeTotalVariation(
                getCpuWeights(simulation.expected), getCpuWeights(simulation.reported)))
        .isLessThan(0.05);
    assertThat(
            computeTotalVariation(
                simulation.expected.get(StackMetric.SYSTEM),
                simulation.reported.get(StackMetric.SYSTEM)))
        .isLessThan(0.10);
    assertThat(sumWeights(getCpuWeights(simulation.reported)))
        .isCloseTo(sumWeights(getCpuWeights(simulation.expected)), withinPercentage(1));
  }

  @Property(tries = 8, seed = "2")
  void distinguishesBlockingAndBusyCallsOfSameNativeMethod(@ForAll long seed) {
    Simulation simulation = new Simulation(seed, 27, true, PARSE, BUSY_READ, SLOW_READ);

    assertThat(getCpuWeights(simulation.reported)).doesNotContainKey("Job.await");
    assertThat(simulation.reported.get(StackMetric.IO_WAIT).get("Job.await"))
        .isCloseTo(
            simulation.expected.get(StackMetric.IO_WAIT).get("Job.await"), withinPercentage(3));
  }

  @Test
  void keepsJfrLeafWhenDumpsShowOnlyItsCaller() {
    Simulation simulation = new Simulation(3, 135, true, PARSE, DIGEST);

    assertThat(simulation.reportedCpuByLeaf.get("Inlined.compute"))
        .isCloseTo(getCpuWeights(simulation.expected).get("Job.parse"), withinPercentage(5));
    assertThat(simulation.reportedCpuByLeaf.get("Job.digest"))
        .isCloseTo(getCpuWeights(simulation.expected).get("Job.digest"), withinPercentage(5));
  }

  @Test
  void leavesCpuInStubsUnsampledWithoutDumps() {
    Simulation simulation = new Simulation(3, 135, false, PARSE, DIGEST);

    assertThat(getCpuWeights(simulation.reported)).containsOnlyKeys("Job.parse");
    assertThat(getCpuWeights(simulation.reported).get("Job.parse"))
        .isCloseTo(0.9 * getCpuWeights(simulation.expected).get("Job.parse"), withinPercentage(5));
  }

  @Test
  void scalesJfrSamplesWithoutDumpsWhenFewAreLost() {
    Simulation simulation = new Simulation(3, 27, false, PARSE);

    assertThat(sumWeights(getCpuWeights(simulation.reported)))
        .isCloseTo(27e6, withinPercentage(0.01));
  }

  @Test
  void weightsExecutionSamplesByPeriodAndRoundLength() {
    SampleBatch batch = new SampleBatch();
    for (int step = 0; step < 200; step++) {
      for (int i = 0; i < 5; i++) {
        long nanos = (step < 100 ? step * 10 : 1000 + (step - 100) * 20) * NANOS_PER_MILLI + i;
        batch
            .getOrAddThread(step % 2 * 5 + i, 0, "")
            .samples
            .add(StackSample.ofExecution(nanos, READ));
      }
    }

    RoundRobinSampleWeigher.setWeights(
        batch,
        new TreeMap<>(
            Map.of(0L, 10 * NANOS_PER_MILLI, 1000 * NANOS_PER_MILLI, 20 * NANOS_PER_MILLI)));

    assertThat(batch.getThreads())
        .hasSize(10)
        .flatExtracting(thread -> thread.samples)
        .allMatch(sample ->
            sample.weightNanos
                == (sample.timeNanos < 1000 * NANOS_PER_MILLI ? 20 : 40) * NANOS_PER_MILLI);
  }

  @Test
  void matchesNearestDumpsAndJavaLeavesFirst() {
    CallStack caller = CallStack.of("A.run");
    StackSample displaced =
        StackSample.ofDump(0, caller, 0, SchedulerState.RUNNING, StackMetric.IO_WAIT);
    StackSample inCall =
        StackSample.ofDump(0, READ, 0, SchedulerState.RUNNING, StackMetric.IO_WAIT);
    StackSample inStub =
        StackSample.ofDump(
            0, CallStack.of("B.run"), 0, SchedulerState.RUNNING, StackMetric.IO_WAIT);
    CallTreeMatcher matcher = new CallTreeMatcher();
    matcher.addSample(StackSample.ofExecution(0, caller.push("A.inlined")), 30);
    List.of(displaced, inCall, inStub).forEach(dump -> matcher.addSample(dump, 40));

    matcher.matchSamples();

    assertThat(List.of(displaced, inCall, inStub))
        .map(matcher::getUnmatchedFraction)
        .containsExactly(0.25, 1.0, 1.0);
  }

  @Test
  void matchesNativeDumpsOnlyWithSignificantJavaSurplus() {
    assertThat(matchJavaTimeAgainstNativeDumps(100, 1)).isEqualTo(1);
    assertThat(matchJavaTimeAgainstNativeDumps(100, 100)).isCloseTo(0.2, withinPercentage(0.1));
  }

  /** Returns the unmatched fraction of {@code nanos} in dumps, beside as much JFR time. */
  private static double matchJavaTimeAgainstNativeDumps(double nanos, int dumpCount) {
    StackSample dump = StackSample.ofDump(0, READ, 0, SchedulerState.RUNNING, StackMetric.IO_WAIT);
    CallTreeMatcher matcher = new CallTreeMatcher();
    matcher.addSample(StackSample.ofExecution(0, CallStack.of("A.run")), nanos);
    for (int i = 0; i < dumpCount; i++) {
      matcher.addSample(dump, nanos / dumpCount);
    }
    matcher.matchSamples();
    return matcher.getUnmatchedFraction(dump);
  }

  @Test
  void assignsSamplesToAttemptOfTheirInterval() {
    ThreadTimeline timeline =
        new ThreadTimeline(
            new IntervalSequence<SampleGroup>(0)
                .append(
                    100 * NANOS_PER_MILLI,
                    createGroup("a", Counters.ofCpu(100 * NANOS_PER_MILLI, 0)))
                .append(
                    400 * NANOS_PER_MILLI,
                    createGroup("b", Counters.ofCpu(300 * NANOS_PER_MILLI, 0))));
    for (long millis = 2; millis < 400; millis += 4) {
      CallStack stack = CallStack.of(millis < 100 ? "A.run" : "B.run");
      timeline.samples.add(
          StackSample.ofCpuTime(millis * NANOS_PER_MILLI, stack, 4 * NANOS_PER_MILLI));
    }

    assertThat(attributeSamples(timeline))
        .containsExactly("a user A.run 100000", "b user B.run 300000");
  }

  @Test
  void splitsWaitEventAtIntervalBoundariesAndSkipsUnrecordedInterval() {
    ThreadTimeline timeline =
        new ThreadTimeline(
            new IntervalSequence<String>(0)
                .append(50 * NANOS_PER_MILLI, "a")
                .append(100 * NANOS_PER_MILLI, "a")
                .append(300 * NANOS_PER_MILLI, "unrecorded")
                .append(700 * NANOS_PER_MILLI, "b")
                .mapValues(
                    id -> id.equals("unrecorded") ? null : createGroup(id, Counters.ofCpu(0, 0))));
    SampleBatch.ThreadSamples thread = new SampleBatch().getOrAddThread(1, 1, "main");
    thread.events.add(
        new StackEvent(
            StackMetric.LOCK_WAIT,
            -NANOS_PER_MILLI,
            CallStack.of("A.lock"),
            800 * NANOS_PER_MILLI,
            1));
    timeline.addSamples(thread);

    assertThat(attributeSamples(timeline))
        .containsExactly("a lockWait A.lock 100000", "b lockWait A.lock 400000");
  }

  @Test
  void doesNotExtrapolateDumpsToForbiddenWindows() {
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(1000 * NANOS_PER_MILLI, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      if (millis <= 300) {
        addDump(
            timeline, millis, CallStack.of("A.stub"), SchedulerState.RUNNING, StackMetric.IO_WAIT);
      } else {
        addWindow(timeline, millis, StackMetric.IO_WAIT, false);
      }
    }

    assertThat(attributeSamples(timeline)).containsExactly("a user A.stub 300000");
  }

  @Test
  void measuresDumpCoverageInCpuTime() {
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(400 * NANOS_PER_MILLI, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      if (millis <= 300) {
        addWindow(timeline, millis, StackMetric.IO_WAIT, false);
      } else if (millis <= 400) {
        addDump(
            timeline, millis, CallStack.of("A.stub"), SchedulerState.RUNNING, StackMetric.IO_WAIT);
      } else {
        addDump(timeline, millis, READ, SchedulerState.SLEEPING, StackMetric.IO_WAIT);
      }
    }

    assertThat(attributeSamples(timeline))
        .containsExactly("a user A.stub 100000", "a ioWait " + READ + " 600000");
  }

  @Test
  void excludesRunQueueTimeFromDumpWeights() {
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(600 * NANOS_PER_MILLI, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      long endNanos = millis * NANOS_PER_MILLI;
      long queuedNanos = millis <= 500 ? 8 * NANOS_PER_MILLI : 0;
      CallStack stack = CallStack.of(millis <= 500 ? "A.starved" : "A.free");
      timeline.windows.add(
          new PollWindows.Window(
              endNanos - 10 * NANOS_PER_MILLI,
              endNanos,
              10 * NANOS_PER_MILLI - queuedNanos,
              queuedNanos,
              -1,
              0,
              StackMetric.IO_WAIT,
              true));
      timeline.windows.add(
          StackSample.ofDump(
              endNanos, stack, 10 * NANOS_PER_MILLI, SchedulerState.RUNNING, StackMetric.IO_WAIT));
    }

    assertThat(attributeSamples(timeline))
        .contains("a user A.starved 100000", "a user A.free 500000");
  }

  @Test
  void mergesLowCpuThreadsIntoOneGroup() {
    List<ThreadTimeline> timelines = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      ThreadTimeline timeline = createTimeline(4000, Counters.ofCpu(20 * NANOS_PER_MILLI, 0));
      if (i < 50) {
        timeline.samples.add(
            StackSample.ofCpuTime(
                i * NANOS_PER_MILLI,
                CallStack.of(i < 10 ? "A.run" : "B.run"),
                40 * NANOS_PER_MILLI));
      }
      timelines.add(timeline);
    }

    assertThat(attributeSamples(timelines.toArray(ThreadTimeline[]::new)))
        .containsExactly(
            "a user A.run 400000", "a user B.run 1600000", "a unknownWait [unsampled] 398000000");
  }

  @Test
  void reportsWaitInNativeMethodWithoutIoAsUnknown() {
    CallStack start = CallStack.of("A.run").push("java.lang.Thread.start0", CallStack.NATIVE_LINE);
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(0, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      addDump(
          timeline,
          millis,
          millis <= 400 ? start : READ,
          SchedulerState.SLEEPING,
          StackMetric.IO_WAIT);
    }

    assertThat(attributeSamples(timeline))
        .containsExactly("a ioWait " + READ + " 600000", "a unknownWait " + start + " 400000");
  }

  @Test
  void reportsGapBetweenPollsAsUnknown() {
    ThreadTimeline timeline = createTimeline(6000, Counters.ofCpu(0, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      addDump(timeline, millis, READ, SchedulerState.SLEEPING, StackMetric.IO_WAIT);
    }
    timeline.windows.add(
        new PollWindows.Window(
            1000 * NANOS_PER_MILLI,
            6000 * NANOS_PER_MILLI,
            0,
            0,
            -1,
            0,
            StackMetric.IO_WAIT,
            true));
    timeline.windows.add(
        StackSample.ofDump(
            6000 * NANOS_PER_MILLI,
            READ,
            5000 * NANOS_PER_MILLI,
            SchedulerState.SLEEPING,
            StackMetric.IO_WAIT));

    assertThat(attributeSamples(timeline))
        .containsExactly("a ioWait " + READ + " 1000000", "a unknownWait [unsampled] 5000000");
  }

  @Test
  void reportsRecordedGapAsUnknownAlthoughAllPollsAreSlow() {
    ThreadTimeline timeline = createTimeline(7000, Counters.ofCpu(0, 0));
    long start = 0;
    for (long end : new long[] {1000, 2000, 3000, 4000, 7000}) {
      long length = (end - start) * NANOS_PER_MILLI;
      timeline.windows.add(
          new PollWindows.Window(
              start * NANOS_PER_MILLI, end * NANOS_PER_MILLI, 0, 0, -1, 0, StackMetric.PARK, true));
      timeline.windows.add(
          StackSample.ofDump(
              end * NANOS_PER_MILLI,
              CallStack.of("A.park"),
              length,
              SchedulerState.SLEEPING,
              StackMetric.PARK));
      start = end;
    }
    timeline.windows.recordGap(3000 * NANOS_PER_MILLI);

    assertThat(attributeSamples(timeline))
        .containsExactly("a park A.park 4000000", "a unknownWait [unsampled] 3000000");
  }

  @Test
  void doesNotExtendThreadStatesOverGapOrUnpolledTime() {
    ThreadTimeline timeline = createTimeline(20_000, Counters.ofCpu(0, 0));
    for (long millis = 10; millis <= 4000; millis += 10) {
      addWindow(timeline, millis, StackMetric.PARK, false);
    }
    timeline.windows.add(
        new PollWindows.Window(
            4000 * NANOS_PER_MILLI, 7000 * NANOS_PER_MILLI, 0, 0, -1, 0, StackMetric.PARK, false));

    assertThat(attributeSamples(timeline))
        .containsExactly("a park [unsampled] 4000000", "a unknownWait [unsampled] 16000000");
  }

  @Test
  void doesNotScaleParkingUpToGapWithoutDumpOrTimeAfterIt() {
    ThreadTimeline timeline = createTimeline(7000, Counters.ofCpu(0, 0));
    for (long millis = 10; millis <= 4000; millis += 10) {
      addDump(timeline, millis, CallStack.of("A.park"), SchedulerState.SLEEPING, StackMetric.PARK);
    }
    timeline.windows.add(
        new PollWindows.Window(
            4000 * NANOS_PER_MILLI,
            6000 * NANOS_PER_MILLI,
            0,
            0,
            -1,
            0,
            StackMetric.IO_WAIT,
            true));

    assertThat(attributeSamples(timeline))
        .containsExactly("a park A.park 4000000", "a unknownWait [unsampled] 3000000");
  }

  @Test
  void attributesNoCpuToThreadQueuedAfterWakeUp() {
    ThreadTimeline timeline =
        createTimeline(
            1000,
            Counters.ofCpu(400 * NANOS_PER_MILLI, 0).toBuilder()
                .set(Counter.RUN_QUEUE_NANOS, 300 * NANOS_PER_MILLI)
                .build());
    for (long millis = 10; millis <= 1000; millis += 10) {
      SchedulerState state =
          millis <= 400
              ? SchedulerState.RUNNING
              : millis <= 700 ? SchedulerState.SLEEPING : SchedulerState.QUEUED;
      addDump(
          timeline,
          millis,
          millis <= 400 ? CallStack.of("A.run") : READ,
          state,
          StackMetric.IO_WAIT);
    }

    assertThat(attributeSamples(timeline))
        .containsExactly(
            "a user A.run 400000", "a runQueue A.run 300000", "a ioWait " + READ + " 300000");
  }

  @Test
  void attributesCpuToThreadPreemptedBySampler() {
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(600 * NANOS_PER_MILLI, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      SchedulerState state = millis <= 600 ? SchedulerState.QUEUED : SchedulerState.SLEEPING;
      addDump(
          timeline,
          millis,
          millis <= 300 ? CallStack.of("A.run") : READ,
          state,
          StackMetric.IO_WAIT);
    }

    assertThat(attributeSamples(timeline))
        .containsExactly(
            "a user A.run 300000", "a user " + READ + " 300000", "a ioWait " + READ + " 400000");
  }

  @Test
  void restoresUniqueCalleeOfDumpAtReturnPoll() {
    CallStack unique = CallStack.EMPTY.push("A.run", 7);
    CallStack ambiguous = CallStack.EMPTY.push("A.run", 9);
    List<CallStack> stacks =
        List.of(
            unique.push("B.hash"), unique, ambiguous.push("C.x"), ambiguous.push("D.x"), ambiguous);
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(1000 * NANOS_PER_MILLI, 0));
    for (int i = 0; i < 100; i++) {
      addDump(
          timeline, 10L * (i + 1), stacks.get(i / 20), SchedulerState.RUNNING, StackMetric.IO_WAIT);
    }

    assertThat(attributeSamples(timeline))
        .containsExactly(
            "a user A.run;B.hash 400000",
            "a user A.run;C.x 200000",
            "a user A.run;D.x 200000",
            "a user A.run 200000");
  }

  @Test
  void countsWaitOnceWhenEventAndDumpsOverlap() {
    SampleBatch.ThreadSamples batch = new SampleBatch().getOrAddThread(1, 1, "main");
    batch.events.add(
        new StackEvent(
            StackMetric.LOCK_WAIT,
            -500 * NANOS_PER_MILLI,
            CallStack.of("A.lock"),
            800 * NANOS_PER_MILLI,
            1));
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(0, 0));
    timeline.addSamples(batch);
    for (long millis = 10; millis <= 1000; millis += 10) {
      addDump(
          timeline,
          millis,
          CallStack.of(millis <= 300 ? "A.lock" : "A.stillParked"),
          SchedulerState.SLEEPING,
          millis <= 300 ? StackMetric.LOCK_WAIT : StackMetric.PARK);
    }

    assertThat(attributeSamples(timeline))
        .containsExactly("a lockWait A.lock 300000", "a park A.stillParked 700000");
  }

  @Test
  void splitsWaitingByThreadStateWithoutDumps() {
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(0, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      addWindow(timeline, millis, millis <= 300 ? StackMetric.LOCK_WAIT : StackMetric.PARK, false);
    }

    assertThat(attributeSamples(timeline))
        .containsExactly("a lockWait [unsampled] 300000", "a park [unsampled] 700000");
  }

  @Test
  void attributesNoCpuToThreadQueuedInCpuClockRead() {
    CallStack clockRead =
        CallStack.of("A.run")
            .push("sun.management.ThreadImpl.getThreadTotalCpuTime0", CallStack.NATIVE_LINE);
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(1000 * NANOS_PER_MILLI, 0));
    for (long millis = 10; millis <= 1000; millis += 10) {
      CallStack stack = millis <= 800 ? CallStack.of("A.stub") : clockRead;
      addDump(timeline, millis, stack, SchedulerState.QUEUED, StackMetric.IO_WAIT);
    }

    assertThat(attributeSamples(timeline)).containsExactly("a user A.stub 1000000");
  }

  @Test
  void attributesNativeMethodSamplesWhileDumpsAreForbidden() {
    ThreadTimeline timeline = createTimeline(1000, Counters.ofCpu(700 * NANOS_PER_MILLI, 0));
    SampleBatch batch = new SampleBatch();
    SampleBatch.ThreadSamples thread = batch.getOrAddThread(1, 1, "main");
    SampleBatch.ThreadSamples idleThread = batch.getOrAddThread(2, 2, "selector");
    for (long millis = 10; millis <= 1000; millis += 10) {
      addWindow(timeline, millis, StackMetric.IO_WAIT, false);
      long nanos = (millis - 1) * NANOS_PER_MILLI;
      if (millis > 600 && millis <= 900) {
        thread.samples.add(StackSample.ofNativeMethod(nanos, READ));
      } else if (millis > 900) {
        thread.samples.add(StackSample.ofExecution(nanos, CallStack.of("A.parse")));
      } else if (millis % 20 == 0) {
        thread.samples.add(StackSample.ofNativeMethod(nanos, ZIP.stack()));
      } else {
        idleThread.samples.add(StackSample.ofNativeMethod(nanos, READ));
      }
    }
    RoundRobinSampleWeigher.setWeights(batch, new TreeMap<>(Map.of(0L, 10 * NANOS_PER_MILLI)));
    timeline.addSamples(thread);

    Map<String, Long> micros = new TreeMap<>();
    for (WeightedStacks weights :
        new SampleAttributor().attributeSamples(List.of(timeline), 0, 0)) {
      for (int row = 0; row < weights.size() && !weights.metric.isWait(); row++) {
        micros.merge(weights.getStack(row).frame, weights.getAmount(row), Long::sum);
      }
    }
    assertThat(micros).containsOnlyKeys(ZIP.stack().frame, "A.parse");
    assertThat(micros.get(ZIP.stack().frame)).isCloseTo(600_000L, withinPercentage(2));
  }

  /** Returns a timeline with one interval of attempt "a". */
  private static ThreadTimeline createTimeline(long lengthMillis, Counters counters) {
    return new ThreadTimeline(
        new IntervalSequence<SampleGroup>(0)
            .append(lengthMillis * NANOS_PER_MILLI, createGroup("a", counters)));
  }

  private static SampleGroup createGroup(String attempt, Counters counters) {
    SampleGroup group =
        new SampleGroup(new SampleLabels("map", attempt, "", ThreadKind.TASK, "main"), true);
    group.addCounters(counters);
    return group;
  }

  private static void addDump(
      ThreadTimeline timeline,
      long millis,
      CallStack stack,
      SchedulerState state,
      StackMetric waitMetric) {
    addWindow(timeline, millis, waitMetric, true);
    timeline.windows.add(
        StackSample.ofDump(
            millis * NANOS_PER_MILLI, stack, 10 * NANOS_PER_MILLI, state, waitMetric));
  }

  private static void addWindow(
      ThreadTimeline timeline, long endMillis, StackMetric metric, boolean dumpPermitted) {
    timeline.windows.add(
        new PollWindows.Window(
            (endMillis - 10) * NANOS_PER_MILLI,
            endMillis * NANOS_PER_MILLI,
            10 * NANOS_PER_MILLI,
            0,
            -1,
            0,
            metric,
            dumpPermitted));
  }

  private static List<String> attributeSamples(ThreadTimeline... timelines) {
    List<String> rows = new ArrayList<>();
    for (WeightedStacks weights :
        new SampleAttributor().attributeSamples(List.of(timelines), 0, 0)) {
      for (int row = 0; row < weights.size(); row++) {
        rows.add(
            "%s %s %s %d"
                .formatted(
                    weights.labels.attempt,
                    weights.metric.key,
                    weights.getStack(row),
                    weights.getAmount(row)));
      }
    }
    return rows;
  }
}
