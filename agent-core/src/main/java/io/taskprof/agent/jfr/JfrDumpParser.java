package io.taskprof.agent.jfr;

import io.taskprof.agent.jfr.parser.JfrChunk;
import io.taskprof.agent.jfr.parser.JfrEventKind;
import io.taskprof.agent.jfr.parser.JfrMetadata;
import io.taskprof.agent.jfr.parser.JfrRecord;
import io.taskprof.agent.jfr.parser.JfrRedactor;
import io.taskprof.agent.jfr.parser.JvmEventReader;
import io.taskprof.agent.sampling.attribution.RoundRobinSampleWeigher;
import io.taskprof.agent.sampling.attribution.SampleBatch;
import io.taskprof.agent.sampling.attribution.StackEvent;
import io.taskprof.agent.sampling.attribution.StackSample;
import io.taskprof.agent.spi.JfrEventConsumer;
import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.EncodedHistogram;
import io.taskprof.profile.ProfileSink;
import io.taskprof.profile.PropertyKeys;
import io.taskprof.profile.StackMetric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Converts a dump of the recording into samples, events and duration histograms. */
final class JfrDumpParser {
  private final JfrEventSettings settings;
  private final List<JfrEventConsumer> consumers;
  private final int lineCount;
  private final JvmEventReader jvmEvents;
  private long fullCodeCacheBytes;
  private @Nullable JfrMetadata previousMetadata;
  private long lastReadNanos = System.nanoTime();

  // The state of the current dump.
  private SampleBatch batch = new SampleBatch();
  private final Map<Long, SampleBatch.ThreadSamples> threadsByKey = new HashMap<>();
  private double deoptimizationScale;
  private int waitCount;
  private int tlabEventCount;
  private final Map<Long, JfrRecord> threadEventsByKey = new HashMap<>();
  private final Map<String, Histogram> histogramsByName = new TreeMap<>();
  private final TreeMap<Long, Long> clockOffsets = new TreeMap<>();

  /**
   * @param lineCount how many of a stack's innermost frames keep their line numbers
   */
  JfrDumpParser(JfrEventSettings settings, List<JfrEventConsumer> consumers, int lineCount) {
    this.settings = settings;
    this.consumers = consumers;
    this.lineCount = lineCount;
    jvmEvents = new JvmEventReader(this::addOverhead, lineCount);
  }

  /**
   * Also redacts the job's data in {@code dump}.
   *
   * @param deoptimizationScale see {@link DeoptimizationProbe#drainScale}
   */
  SampleBatch parseDump(byte[] dump, ProfileSink sink, double deoptimizationScale)
      throws Exception {
    this.deoptimizationScale = deoptimizationScale;
    SampleBatch result = new SampleBatch();
    batch = result;
    try {
      for (int offset = 0; offset < dump.length; ) {
        JfrChunk chunk = new JfrChunk(dump, offset, previousMetadata);
        parseChunk(chunk);
        previousMetadata = chunk.metadata;
        offset = chunk.endOffset;
      }
      histogramsByName.forEach(
          (name, micros) -> sink.addHistogram(name, EncodedHistogram.of(micros)));
    } finally {
      batch = new SampleBatch();
      histogramsByName.clear();
      threadsByKey.clear();
      threadEventsByKey.clear();
    }
    if (jvmEvents.getFullCodeCacheBytes() > fullCodeCacheBytes) {
      fullCodeCacheBytes = jvmEvents.getFullCodeCacheBytes();
      sink.putProperties(
          Collections.singletonMap(
              PropertyKeys.FULL_CODE_CACHE_BYTES, Long.toString(fullCodeCacheBytes)));
    }
    RoundRobinSampleWeigher.setWeights(result, settings.period.drainHistory());
    long nowNanos = System.nanoTime();
    double seconds = Math.max(1, (nowNanos - lastReadNanos) / 1e9);
    settings.rateLimiter.updateLimits(waitCount / seconds, tlabEventCount / seconds);
    lastReadNanos = nowNanos;
    waitCount = 0;
    tlabEventCount = 0;
    return result;
  }

  private void parseChunk(JfrChunk chunk) throws Exception {
    threadsByKey.clear();
    clockOffsets.clear();
    List<JfrRecord> events = new ArrayList<>();
    chunk.forEachEvent(events::add);
    for (JfrRecord event : events) {
      if (event.getTypeName().equals(ThreadEvent.NAME)) {
        threadEventsByKey.put(event.getLong("thread"), event);
      } else if (event.getTypeName().equals(ClockEvent.NAME)
          && (chunk.toNanos(event.getLong("duration")) < 200_000 || clockOffsets.isEmpty())) {
        // A longer clock event was preempted between its reads of the two clocks.
        long elapsedNanos = chunk.toElapsedNanos(event.getLong("startTime"));
        clockOffsets.put(elapsedNanos, event.getLong("nanoTime") - elapsedNanos);
      } else if (JfrRedactor.isApplicationEvent(event)) {
        settings.disableApplicationEvent(event.getTypeName());
      }
    }
    JfrRedactor.redactChunk(chunk, events);
    for (JfrRecord event : events) {
      if (!clockOffsets.isEmpty()) {
        parseEvent(chunk, event);
      }
      for (JfrEventConsumer consumer : consumers) {
        consumer.onEvent(chunk, event);
      }
    }
    jvmEvents.finishChunk();
  }

  private void parseEvent(JfrChunk chunk, JfrRecord event) {
    JfrEventKind kind = JfrEventKind.of(event);
    switch (kind) {
      case EXECUTION_SAMPLE:
      case NATIVE_METHOD_SAMPLE:
      case CPU_TIME_SAMPLE:
        addSample(chunk, event, kind);
        break;
      case MONITOR_ENTER:
      case LOCK_PARK:
      case PARK:
        waitCount++;
        addEvent(chunk, event, kind);
        break;
      case ALLOCATION_SAMPLE:
      case ALLOCATION_IN_NEW_TLAB:
      case ALLOCATION_OUTSIDE_TLAB:
        // A consumer may have enabled the TLAB events in addition to the throttled one.
        if (settings.throttlesAllocation == (kind == JfrEventKind.ALLOCATION_SAMPLE)) {
          tlabEventCount += settings.throttlesAllocation ? 0 : 1;
          addEvent(chunk, event, kind);
        }
        break;
      case GC_PAUSE:
        recordDuration(EncodedHistogram.GC_PAUSE, kind.getAmount(event));
        break;
      case FILE_IO:
      case SOCKET_IO:
        if (!getThreadSamples(event, kind).name.startsWith(ProfilerThread.NAME_PREFIX)) {
          recordDuration(
              kind == JfrEventKind.FILE_IO ? EncodedHistogram.FILE_IO : EncodedHistogram.SOCKET_IO,
              kind.getAmount(event));
        }
        break;
      default:
        jvmEvents.addEvent(event);
        break;
    }
  }

  private void addSample(JfrChunk chunk, JfrRecord event, JfrEventKind kind) {
    List<StackSample> samples = getThreadSamples(event, kind).samples;
    long timeNanos = toNanoTime(chunk, event);
    CallStack stack = kind.getStack(event, lineCount);
    if (kind == JfrEventKind.EXECUTION_SAMPLE) {
      samples.add(StackSample.ofExecution(timeNanos, stack));
    } else if (kind == JfrEventKind.NATIVE_METHOD_SAMPLE) {
      samples.add(StackSample.ofNativeMethod(timeNanos, stack));
    } else {
      samples.add(StackSample.ofCpuTime(timeNanos, stack, kind.getAmount(event)));
    }
    samples.get(samples.size() - 1).setInterpreted(chunk.stacks.isInterpreted(event));
  }

  private void addOverhead(JfrRecord event, StackMetric metric, CallStack stack, long nanos) {
    long startNanos = toNanoTime(event.chunk, event);
    if (metric == StackMetric.EXPLICIT_GC) {
      batch.explicitCollections.add(new StackEvent(metric, startNanos, stack, nanos, 1));
    } else {
      getThreadSamples(event, JfrEventKind.UNMAPPED)
          .events
          .add(
              new StackEvent(
                  metric,
                  startNanos,
                  stack,
                  Math.round(nanos * deoptimizationScale),
                  deoptimizationScale));
    }
  }

  private void addEvent(JfrChunk chunk, JfrRecord event, JfrEventKind kind) {
    List<StackEvent> events = getThreadSamples(event, kind).events;
    long startNanos = toNanoTime(chunk, event);
    CallStack stack = kind.getStack(event, lineCount);
    events.add(
        new StackEvent(
            kind.metric, startNanos, stack, kind.getAmount(event), kind.getCount(event)));
  }

  private void recordDuration(String histogramName, long nanos) {
    histogramsByName
        .computeIfAbsent(histogramName, unused -> EncodedHistogram.newHistogram())
        .recordValue(nanos / 1000);
  }

  private SampleBatch.ThreadSamples getThreadSamples(JfrRecord event, JfrEventKind kind) {
    String field = kind.getThreadField();
    return threadsByKey.computeIfAbsent(
        event.getLong(field), key -> addThread(key, event.getRecord(field)));
  }

  private SampleBatch.ThreadSamples addThread(long key, @Nullable JfrRecord pooledThread) {
    JfrRecord thread = pooledThread == null ? threadEventsByKey.get(key) : pooledThread;
    if (thread == null) {
      return batch.getOrAddThread(-key, 0, "");
    } else if (thread.getLong("virtual") != 0) {
      return batch.getOrAddThread(SampleBatch.VIRTUAL_THREADS_ID, 0, "");
    }
    return batch.getOrAddThread(
        thread.getLong("javaThreadId"), thread.getLong("osThreadId"), thread.getText("javaName"));
  }

  private long toNanoTime(JfrChunk chunk, JfrRecord event) {
    long elapsedNanos = chunk.toElapsedNanos(event.getLong("startTime"));
    Map.Entry<Long, Long> offset = clockOffsets.floorEntry(elapsedNanos);
    return elapsedNanos + (offset == null ? clockOffsets.firstEntry() : offset).getValue();
  }
}
