package io.taskprof.agent.hprof;

import io.taskprof.agent.instrument.AllocationCounters;
import io.taskprof.agent.spi.AgentContext;
import io.taskprof.agent.spi.FlushContext;
import io.taskprof.agent.spi.RecorderListener;
import io.taskprof.agent.support.AgentLog;
import io.taskprof.agent.support.AgentOption;
import io.taskprof.profile.CounterSnapshot;
import io.taskprof.profile.Gauge;
import io.taskprof.profile.PropertyKeys;
import java.util.HashMap;
import java.util.Map;

/**
 * Implements {@code heap=sites}. While the task runs, live bytes are estimated from the heap used
 * after the latest GC. At its end, a {@link ClassHistogram} makes them exact by class.
 */
final class AllocationSiteProfiler implements RecorderListener {
  /** A full GC of a larger live heap would pause the task for many seconds. */
  private static final long MAX_HISTOGRAM_HEAP_BYTES = 2L << 30;

  /** About 1 MB of events. JFR's in-memory buffers hold 10 MB, and then drop the oldest events. */
  private static final long MAX_EVENTS_PER_DUMP = 40_000;

  private final AgentContext context;
  private final DumpTrigger trigger;
  private final AllocationSiteTable table = new AllocationSiteTable();
  private final TotalAllocationEstimator totalAllocation = new TotalAllocationEstimator();
  private final AllocationEventConsumer events;
  private long heapLiveBytes;
  private long nowMillis;
  private long dumpMillis;
  private long dumpedEventCount;
  private double eventsPerMilli;
  private boolean hasFinalResult;

  AllocationSiteProfiler(AgentContext context, DumpTrigger trigger) {
    this.context = context;
    this.trigger = trigger;
    events =
        new AllocationEventConsumer(table, (int) context.getOptions().getNumber(AgentOption.DEPTH));
    context.addEventConsumer(events);
    context.addEventConsumer(totalAllocation);
  }

  @Override
  public void onSnapshot(FlushContext recording, CounterSnapshot snapshot) {
    AllocationCounters.releaseTerminatedThreads();
    totalAllocation.update(snapshot);
    heapLiveBytes = snapshot.getGauge(Gauge.HEAP_LIVE_BYTES);
    nowMillis = snapshot.timeMillis;
    dumpMillis = dumpMillis == 0 ? nowMillis : dumpMillis;
    if (eventsPerMilli * (double) (nowMillis - dumpMillis) > MAX_EVENTS_PER_DUMP) {
      recording.flushStacks();
      updateEventRate();
    }
  }

  private void updateEventRate() {
    if (events.getEventCount() > dumpedEventCount && nowMillis > dumpMillis) {
      eventsPerMilli =
          (events.getEventCount() - dumpedEventCount) / (double) (nowMillis - dumpMillis);
    }
    dumpedEventCount = events.getEventCount();
    dumpMillis = nowMillis;
  }

  @Override
  public void onFlush(FlushContext recording, FlushReason reason)
      throws ReflectiveOperationException {
    updateEventRate();
    if (hasFinalResult) {
      return;
    }
    events.markSurvivors();
    for (AllocationSiteStats site : table.getSites()) {
      // A MapReduce task releases its sort buffer just before it ends.
      boolean isSortBuffer =
          trigger.isMapReduceTask() && site.maxObjectBytes >= AllocationSiteTable.LARGE_ARRAY_BYTES;
      site.assumedLiveBytes = isSortBuffer ? site.maxObjectBytes : site.uncollectedArrayBytes;
    }
    calibrate(new HashMap<>());
    recording.getSink().setAllocationSites(table.estimate(heapLiveBytes));
    // After a signal, the JVM may be killed before a full GC completes.
    if (trigger.isFinalDump()
        && !recording.getProfile().getProperty(PropertyKeys.END).equals("signal")) {
      writeFinalSites(recording);
    }
  }

  private void writeFinalSites(FlushContext recording) throws ReflectiveOperationException {
    Map<String, long[]> classHistogram =
        heapLiveBytes > MAX_HISTOGRAM_HEAP_BYTES
            ? null
            : ClassHistogram.capture(context.getInstrumentation());
    if (classHistogram == null) {
      AgentLog.addNote(
          "the live bytes of sites are approximate: a class histogram requires the module"
              + " jdk.management, and a live heap of at most 2 GB");
      return;
    }
    recording.flushStacks();
    events.markSurvivors();
    Map<String, Long> instanceBytes = new HashMap<>();
    for (Map.Entry<String, long[]> type : classHistogram.entrySet()) {
      instanceBytes.put(type.getKey(), type.getValue()[0] / type.getValue()[1]);
    }
    calibrate(instanceBytes);
    recording.getSink().setAllocationSites(table.estimate(classHistogram));
    hasFinalResult = true;
  }

  private void calibrate(Map<String, Long> instanceBytes) {
    // Without any JFR event, there is no upper bound to check the counts against.
    long minAllocatedBytes =
        events.getEventCount() == 0 ? Long.MAX_VALUE : totalAllocation.getAllocatedBytes();
    AllocationCalibrator.calibrate(
        table, AllocationCounters.read(), instanceBytes, minAllocatedBytes);
  }
}
