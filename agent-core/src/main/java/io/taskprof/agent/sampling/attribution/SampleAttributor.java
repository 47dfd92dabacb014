package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.Counter;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.WeightedStacks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Converts each batch of thread timelines into weighted stacks. The models of call sites (CPU
 * probability, system time and callees) are fitted incrementally over all batches. Not thread-safe.
 */
public final class SampleAttributor {
  /** A batch with less CPU time does not change {@link #getYield}. */
  private static final long MIN_CPU_NANOS = 200_000_000;

  private final DumpClassifier classifier = new DumpClassifier();
  private final SystemTimeModel systemTimeModel = new SystemTimeModel();
  private final CalleeResolver callees = new CalleeResolver();
  private SampleYield lastYield = new SampleYield(1, 0);

  public List<WeightedStacks> attributeSamples(
      Collection<ThreadTimeline> timelines, long startMillis, long endMillis) {
    timelines.forEach(ThreadTimeline::assignToGroups);
    classifier.classifySamples(timelines);
    for (ThreadTimeline timeline : timelines) {
      systemTimeModel.addTimeline(timeline);
      timeline.samples.forEach(sample -> callees.recordCalls(sample.stack));
      timeline.windows.dumps.forEach(dump -> callees.recordCalls(dump.stack));
    }
    systemTimeModel.fitRates();

    WeightedStacksAccumulator accumulator = new WeightedStacksAccumulator();
    List<SampleGroup> groups = mergeLowCpuGroups(timelines);
    attributeCpuTime(groups, accumulator);
    measureYield(groups);
    for (ThreadTimeline timeline : timelines) {
      for (SampleGroup group : timeline.groups) {
        attributeAllocation(group, accumulator);
        JvmOverheadAttributor.attributeTime(group, accumulator);
        if (group.recordsWaits) {
          new OffCpuTimeAttributor(group, accumulator).attributeTime();
        }
      }
    }
    return accumulator.build(startMillis, endMillis);
  }

  public SampleYield getYield() {
    return lastYield;
  }

  private void measureYield(List<SampleGroup> groups) {
    long cpuNanos = 0;
    double jfrNanos = 0;
    double dumpCount = 0;
    for (SampleGroup group : groups) {
      cpuNanos += group.counters.getCpuNanos();
      dumpCount += SampleGroup.countCpuSamples(group.dumps);
      jfrNanos +=
          StackSample.sumCpuNanos(group.coveredSamples)
              + StackSample.sumCpuNanos(group.uncoveredSamples);
    }
    if (cpuNanos >= MIN_CPU_NANOS) {
      lastYield = new SampleYield(jfrNanos / cpuNanos, 1e9 * dumpCount / cpuNanos);
    }
  }

  /** JFR misses the same code in every group, so all groups are matched in one call tree. */
  private void attributeCpuTime(List<SampleGroup> groups, WeightedStacksAccumulator accumulator) {
    CallTreeMatcher matcher = new CallTreeMatcher();
    List<CpuTimeAttributor> attributors = new ArrayList<>();
    for (SampleGroup group : groups) {
      CpuTimeAttributor attributor = new CpuTimeAttributor(group);
      attributor.addSamplesTo(matcher);
      attributors.add(attributor);
    }
    matcher.matchSamples();
    for (CpuTimeAttributor attributor : attributors) {
      attributor.attributeTime(matcher, callees, systemTimeModel, accumulator);
    }
  }

  /**
   * Most threads of a large thread pool have no sample in a batch, and their time would get no
   * stack. So the low-CPU groups with equal labels are merged into one stratum.
   */
  private static List<SampleGroup> mergeLowCpuGroups(Collection<ThreadTimeline> timelines) {
    List<SampleGroup> groups = new ArrayList<>();
    Map<List<Object>, SampleGroup> merged = new HashMap<>();
    for (ThreadTimeline timeline : timelines) {
      for (SampleGroup group : timeline.groups) {
        if (!group.hasLowCpu()) {
          groups.add(group);
          continue;
        }
        List<Object> key = Arrays.asList(group.labels, group.recordsWaits);
        SampleGroup sum = merged.get(key);
        if (sum == null) {
          sum = new SampleGroup(group.labels, group.recordsWaits);
          groups.add(sum);
          merged.put(key, sum);
        }
        sum.mergeCpu(group);
      }
    }
    return groups;
  }

  /** Scales the allocation samples of {@code group} to its exact count of allocated bytes. */
  private static void attributeAllocation(
      SampleGroup group, WeightedStacksAccumulator accumulator) {
    List<StackEvent> allocations = group.getEvents(StackMetric.ALLOCATED);
    boolean isMeasured = group.counters.has(Counter.ALLOCATED_BYTES);
    double measuredBytes =
        isMeasured ? group.counters.get(Counter.ALLOCATED_BYTES) : Double.MAX_VALUE;
    double sampledBytes = 0;
    for (StackEvent event : allocations) {
      // The weight of a thread's first sample includes its allocations before the recording.
      sampledBytes += Math.min((double) event.amount, measuredBytes);
    }
    double scale = isMeasured ? measuredBytes / Math.max(1, sampledBytes) : 1;
    if (scale > 0) {
      for (StackEvent event : allocations) {
        double bytes = Math.min((double) event.amount, measuredBytes) * scale;
        accumulator.addWeight(group.labels, event.metric, event.stack, bytes, event.count * scale);
      }
    }
  }
}
