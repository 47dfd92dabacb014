package io.taskprof.agent.instrument;

import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.MethodTiming;
import io.taskprof.profile.WeightedStacks;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code cpu=times}: instruments methods, and records their statistics at each flush.
 */
public final class MethodTimingProfiler implements RecorderListener {
  /** Limits the record size, because every flush writes all methods again. */
  private static final int MAX_RECORDED_METHODS = 2_000;

  private MethodTimingProfiler() {}

  /** Instruments the classes that are loaded from now on. Call once. */
  public static MethodTimingProfiler start(AgentContext context, Instrumentation instrumentation)
      throws ReflectiveOperationException {
    BootstrapBridge.define(instrumentation);
    warmUp();
    IncludeFilter filter = new IncludeFilter(context.getOptions().getList(AgentOption.INCLUDE));
    instrumentation.addTransformer(
        new FilteringTransformer(filter) {
          @Override
          byte @Nullable [] instrument(byte[] classFile) {
            return TimingClassVisitor.instrument(classFile, filter);
          }
        });
    return new MethodTimingProfiler();
  }

  /**
   * Links the timed code path now, because a task's first call may have no stack space left for
   * that.
   */
  private static void warmUp() {
    ShadowStack stack = ShadowStackRegistry.getCurrent();
    for (int i = 0; i <= MethodStats.ALWAYS_TIMED_CALLS; i++) {
      stack.accept(stack.applyAsInt(MethodRegistry.WARM_UP_ID));
    }
    new ShadowStackSampler().start();
  }

  @Override
  public void onFlush(FlushContext recording, FlushReason reason) {
    List<MethodTiming> timings = readTimings(recording.getProfile().weightedStacks);
    recording.getSink().setMethodTimings(timings);
    if (MethodRegistry.size() == MethodRegistry.MAX_METHODS) {
      AgentLog.warn(
          "cpu=times covers only the first "
              + MethodRegistry.MAX_METHODS
              + " methods that were loaded; choose among them with include=");
    }
    if (timings.isEmpty() && reason == FlushReason.EXIT) {
      AgentLog.warn(
          "cpu=times recorded no call of a selected method; include= takes full names of packages,"
              + " classes or methods outside the JDK, joined by +");
    }
  }

  /** Returns the timings of the methods that were called, highest total time first. */
  static List<MethodTiming> readTimings(List<WeightedStacks> samples) {
    MethodStats.Snapshot[] snapshots = ShadowStackRegistry.readMethodStats();
    snapshots[MethodRegistry.WARM_UP_ID].calls = 0;
    TrivialMethodTimeAttributor.attribute(samples, snapshots);
    // Each call adds 1 ns, so that frequently called trivial methods are retained.
    Arrays.sort(
        snapshots, Comparator.comparingLong(snapshot -> -(snapshot.totalNanos + snapshot.calls)));
    List<MethodTiming> timings = new ArrayList<>();
    Histogram buffer = EncodedHistogram.newHistogram();
    for (MethodStats.Snapshot snapshot : snapshots) {
      if (snapshot.calls == 0) {
        continue;
      }
      if (timings.size() == MAX_RECORDED_METHODS) {
        AgentLog.addNote(
            "cpu=times lists the " + MAX_RECORDED_METHODS + " methods with the highest total time");
        break;
      }
      timings.add(
          new MethodTiming(
              snapshot.stats.name,
              snapshot.calls,
              Math.max(0, Math.min(snapshot.selfNanos, snapshot.totalNanos)),
              snapshot.totalNanos,
              snapshot.stats.encodeDurations(buffer)));
    }
    return timings;
  }
}
