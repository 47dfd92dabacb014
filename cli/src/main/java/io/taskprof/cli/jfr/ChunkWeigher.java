package io.taskprof.cli.jfr;

import io.taskprof.agent.counters.threads.ThreadClassifier;
import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrEventKind;
import io.taskprof.agent.jfr.parser.JfrRecord;
import io.taskprof.agent.jfr.parser.JvmEventReader;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackInterner;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Assigns each event of one chunk to an {@link EventSource}, with its uncalibrated amount. */
final class ChunkWeigher {

  /** The number of frames that keep their line numbers. */
  private static final int LINE_COUNT = 0;

  private final JfrChunk chunk;
  private final ChunkSummary summary;
  private final @Nullable AsyncProfilerSettings asyncSettings;
  private final StackInterner interner;
  private final Set<String> warnings;
  private final Map<EventSource, JfrStackAggregator> aggregators = new EnumMap<>(EventSource.class);
  private final JvmEventReader jvmEvents = new JvmEventReader(this::addOverhead, LINE_COUNT);
  private final WallClockCycles wallClockCycles = new WallClockCycles();

  // Caches. The chunk has one instance of each stack.
  private final IdentityHashMap<CallStack, CallStack> internedStacks = new IdentityHashMap<>();
  private final IdentityHashMap<CallStack, WallClockWait> waits = new IdentityHashMap<>();
  private final Map<Long, ThreadKind> threadKinds = new HashMap<>();
  private final Map<Long, String> threadStates = new HashMap<>();

  /**
   * @param asyncSettings null for a chunk of the JDK
   * @param interner shares stacks between chunks
   * @param warnings receives the reasons for which events are skipped
   */
  ChunkWeigher(
      JfrChunk chunk,
      ChunkSummary summary,
      @Nullable AsyncProfilerSettings asyncSettings,
      StackInterner interner,
      Set<String> warnings) {
    this.chunk = chunk;
    this.summary = summary;
    this.asyncSettings = asyncSettings;
    this.interner = interner;
    this.warnings = warnings;
  }

  /** Call after the last event. */
  Collection<JfrStackAggregator> finishWeights() {
    jvmEvents.finishChunk();
    if (jvmEvents.getFullCodeCacheBytes() > 0) {
      summary.properties.put(
          PropertyKeys.FULL_CODE_CACHE_BYTES, Long.toString(jvmEvents.getFullCodeCacheBytes()));
    }
    if (asyncSettings != null && asyncSettings.samplesWholeProcess) {
      for (JfrStackAggregator aggregator : aggregators.values()) {
        aggregator.coversWholeProcess =
            aggregator.source == EventSource.ASYNC_CPU_SAMPLES || wallClockCycles.isUnfiltered();
        if (aggregator.source == EventSource.WALL_SLEEPING_SAMPLES
            && aggregator.coversWholeProcess) {
          aggregator.defaultFactor =
              wallClockCycles.getSlowdownFactor(
                  summary.endNanos - summary.startNanos, asyncSettings.wallIntervalNanos);
        }
      }
    }
    return aggregators.values();
  }

  void addEvent(JfrRecord event) {
    jvmEvents.addEvent(event);
    JfrEventKind kind = JfrEventKind.of(event);
    if (kind == JfrEventKind.UNMAPPED || kind == JfrEventKind.NATIVE_METHOD_SAMPLE) {
      return;
    }
    long timeNanos = summary.getEndTime(event);
    if (timeNanos < 0) {
      warnings.add("Events whose time is more than a year from the recording's are skipped.");
      return;
    }
    switch (kind) {
      case EXECUTION_SAMPLE:
      case WALL_CLOCK_SAMPLE:
        if (asyncSettings != null) {
          addAsyncSample(event, kind, timeNanos, asyncSettings);
        } else {
          addJdkSample(event, kind, timeNanos);
        }
        break;
      case CPU_TIME_SAMPLE:
        addWeight(EventSource.JDK_CPU_TIME_SAMPLES, event, kind, timeNanos);
        addInterpretedTime(event, kind.getAmount(event));
        break;
      case ALLOCATION_SAMPLE:
        addWeight(EventSource.ALLOCATION_SAMPLES, event, kind, timeNanos);
        break;
      case ALLOCATION_IN_NEW_TLAB:
      case ALLOCATION_OUTSIDE_TLAB:
        addWeight(EventSource.TLAB_EVENTS, event, kind, timeNanos);
        break;
      default:
        if (kind.metric.isWait()) {
          boolean isAsyncLock = asyncSettings != null && kind.metric == StackMetric.LOCK_WAIT;
          EventSource source =
              isAsyncLock ? EventSource.ASYNC_LOCK_EVENTS : EventSource.WAIT_EVENTS;
          addWeight(source, event, kind, timeNanos);
        }
    }
  }

  private void addWeight(EventSource source, JfrRecord event, JfrEventKind kind, long timeNanos) {
    CallStack stack = internStack(kind.getStack(event, LINE_COUNT));
    double amount = (double) kind.getAmount(event);
    getAggregator(source)
        .addWeight(timeNanos, kind.metric, ThreadKind.TASK, stack, amount, kind.getCount(event));
  }

  private void addJdkSample(JfrRecord event, JfrEventKind kind, long timeNanos) {
    Map.Entry<Long, Long> period = summary.periodNanosByTime.floorEntry(timeNanos);
    period = period == null ? summary.periodNanosByTime.firstEntry() : period;
    if (period == null || period.getValue() == 0) {
      warnings.add(
          "Execution samples are skipped, because the recording does not state their period: enable the event jdk.ActiveSetting, as the JDK's settings default and profile do.");
      return;
    }
    CallStack stack = internStack(kind.getStack(event, LINE_COUNT));
    getAggregator(EventSource.JDK_EXECUTION_SAMPLES)
        .addWeight(
            timeNanos, kind.metric, ThreadKind.TASK, stack, period.getValue().doubleValue(), 1);
    addInterpretedTime(event, period.getValue());
  }

  private void addInterpretedTime(JfrRecord sample, long nanos) {
    if (chunk.stacks.isInterpreted(sample)) {
      addOverhead(
          sample,
          StackMetric.INTERPRETED,
          chunk.stacks.getStack(sample, LINE_COUNT).truncateToInnermost(1),
          nanos);
    }
  }

  private void addOverhead(JfrRecord event, StackMetric metric, CallStack stack, long nanos) {
    long timeNanos = summary.getEndTime(event);
    if (timeNanos >= 0 && nanos < ChunkSummary.MAX_DURATION_NANOS) {
      getAggregator(EventSource.JVM_OVERHEAD)
          .addWeight(timeNanos, metric, ThreadKind.TASK, interner.intern(stack), (double) nanos, 1);
    }
  }

  private void addAsyncSample(
      JfrRecord event, JfrEventKind kind, long timeNanos, AsyncProfilerSettings settings) {
    String state =
        threadStates.computeIfAbsent(
            event.getLong("state"), unused -> event.getTextPrefix("state"));
    boolean isBatch = kind == JfrEventKind.WALL_CLOCK_SAMPLE;
    boolean isWallClock = isBatch || settings.isWallClockSample(state);
    double count = isBatch ? (double) kind.getAmount(event) : 1;
    long intervalNanos = isWallClock ? settings.wallIntervalNanos : settings.cpuIntervalNanos;
    if (intervalNanos == 0) {
      warnings.add(
          settings.event.isEmpty()
              ? "async-profiler's samples are skipped, because the recording lacks its first chunk, which states their interval."
              : "async-profiler's samples are skipped, because their event does not measure time: record with event=cpu, itimer, ctimer or wall.");
      return;
    }
    if (isWallClock) {
      wallClockCycles.addSamples(event, kind.getThreadField(), count);
    }
    CallStack stack = kind.getStack(event, LINE_COUNT);
    double nanos = count * intervalNanos;
    CallStack javaStack = chunk.stacks.getJavaStack(event, LINE_COUNT);
    if (!isWallClock || !state.equals("STATE_SLEEPING")) {
      ThreadKind threadKind = javaStack.isEmpty() ? getThreadKind(event, kind) : ThreadKind.TASK;
      getAggregator(isWallClock ? EventSource.WALL_RUNNABLE_SAMPLES : EventSource.ASYNC_CPU_SAMPLES)
          .addWeight(
              timeNanos,
              chunk.stacks.isKernelStack(event) ? StackMetric.SYSTEM : StackMetric.USER,
              threadKind,
              threadKind == ThreadKind.TASK ? internStack(stack) : CallStack.EMPTY,
              nanos,
              count);
    } else if (!javaStack.isEmpty()) {
      WallClockWait wait =
          waits.computeIfAbsent(stack, unused -> new WallClockWait(stack, javaStack));
      if (!(wait.hasLockEvent && settings.recordsLocks)) {
        getAggregator(EventSource.WALL_SLEEPING_SAMPLES)
            .addWeight(
                timeNanos, wait.metric, ThreadKind.TASK, internStack(wait.stack), nanos, count);
      }
    }
  }

  /** GC or JIT for the JVM's threads of those kinds, else TASK. */
  private ThreadKind getThreadKind(JfrRecord event, JfrEventKind kind) {
    return threadKinds.computeIfAbsent(
        event.getLong(kind.getThreadField()),
        unused -> classifyThread(event.getRecord(kind.getThreadField())));
  }

  private static ThreadKind classifyThread(@Nullable JfrRecord thread) {
    if (thread == null) {
      return ThreadKind.TASK;
    }
    String javaName = thread.getTextPrefix("javaName");
    ThreadKind kind =
        javaName.isEmpty()
            ? ThreadClassifier.classifyOsThread(thread.getTextPrefix("osName"))
            : ThreadClassifier.classifyJavaThread(javaName);
    return kind == ThreadKind.GC || kind == ThreadKind.JIT ? kind : ThreadKind.TASK;
  }

  private CallStack internStack(CallStack stack) {
    return internedStacks.computeIfAbsent(stack, interner::intern);
  }

  private JfrStackAggregator getAggregator(EventSource source) {
    return aggregators.computeIfAbsent(
        source, unused -> new JfrStackAggregator(source, summary.startNanos, summary.endNanos));
  }
}
