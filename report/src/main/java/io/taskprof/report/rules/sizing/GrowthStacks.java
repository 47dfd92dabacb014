package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameOrigin;
import io.taskprof.profile.StackMetric;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.WeightedStacks;
import io.taskprof.report.analysis.memory.MemoryGrowth;
import io.taskprof.report.analysis.memory.MemoryPart;
import io.taskprof.report.analysis.metrics.Statistics;
import io.taskprof.report.job.JobAttempt;
import io.taskprof.report.job.StackQueryResult;
import io.taskprof.report.rules.FindingStacks;
import io.taskprof.report.stacks.WeightedStack;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The stacks that were allocating while a part of a container's memory grew. */
final class GrowthStacks {
  /** Page faults alone cost more, so an allocator with less CPU time did not cause the growth. */
  private static final double MIN_MICROS_PER_MB = 50;

  final FindingStacks stacks;

  /** Null unless {@link #stacks} are the calls of one allocator. */
  final @Nullable NativeAllocator allocator;

  private GrowthStacks(FindingStacks stacks, @Nullable NativeAllocator allocator) {
    this.stacks = stacks;
    this.allocator = allocator;
  }

  /** Falls back on the last stacks of {@code attempts} if no sample applies. */
  static GrowthStacks select(MemoryGrowth growth, List<JobAttempt> attempts) {
    MemoryPart part = growth.part;
    GrowthStacks calls = null;
    List<WeightedStack> samples;
    if (part == MemoryPart.LIVE_HEAP || part == MemoryPart.RESIDENT_HEAP) {
      samples = sumSamples(growth, StackMetric.ALLOCATED);
    } else if (part == MemoryPart.CHILDREN) {
      samples = new ArrayList<>();
    } else {
      // Touching a new page costs system time, which locates an unknown allocator approximately.
      samples = sumSamples(growth, StackMetric.SYSTEM);
      List<WeightedStack> cpu = new ArrayList<>(samples);
      cpu.addAll(sumSamples(growth, StackMetric.USER));
      calls = selectAllocator(cpu, part, MIN_MICROS_PER_MB * growth.getIncreaseMb());
      if (calls == null) {
        // The Java object that owns native memory is sampled even if creating it is fast.
        calls = selectAllocator(sumSamples(growth, StackMetric.ALLOCATED), part, 0);
      }
    }
    if (calls != null) {
      return calls;
    }
    Map<CallStack, Double> lastStacks = new LinkedHashMap<>();
    for (JobAttempt attempt : attempts) {
      if (!attempt.attempt.lastStack.isEmpty()) {
        lastStacks.merge(attempt.attempt.lastStack, 1.0, Double::sum);
      }
    }
    FindingStacks last = FindingStacks.fromAttemptCounts(lastStacks);
    NativeAllocator allocator =
        last.top.isEmpty() ? null : NativeAllocator.find(last.top.get(0).stack, part);
    return allocator != null || samples.isEmpty()
        ? new GrowthStacks(last, allocator)
        : new GrowthStacks(FindingStacks.of(samples), null);
  }

  /** Returns the calls of the allocator with the largest amount, unless that is too small. */
  private static @Nullable GrowthStacks selectAllocator(
      List<WeightedStack> samples, MemoryPart part, double minAmount) {
    Map<NativeAllocator, Double> amounts = new EnumMap<>(NativeAllocator.class);
    Map<NativeAllocator, List<WeightedStack>> calls = new EnumMap<>(NativeAllocator.class);
    for (WeightedStack sample : samples) {
      boolean endsInClass = sample.metric == StackMetric.ALLOCATED;
      NativeAllocator allocator =
          NativeAllocator.find(endsInClass ? sample.stack.getCaller() : sample.stack, part);
      if (allocator != null) {
        amounts.merge(allocator, (double) sample.amount, Double::sum);
        calls.computeIfAbsent(allocator, unused -> new ArrayList<>()).add(sample);
      }
    }
    amounts.values().removeIf(amount -> amount < minAmount);
    if (amounts.isEmpty()) {
      return null;
    }
    NativeAllocator largest = Statistics.rankKeys(amounts, 1).get(0);
    return new GrowthStacks(FindingStacks.of(calls.getOrDefault(largest, samples)), largest);
  }

  private static List<WeightedStack> sumSamples(MemoryGrowth growth, StackMetric metric) {
    Map<CallStack, Long> amounts = new LinkedHashMap<>();
    for (WeightedStacks table : growth.container.jvm.profile.weightedStacks) {
      if (table.metric == metric
          && table.labels.kind != ThreadKind.PROFILER
          && table.endMillis > growth.startMillis
          && table.startMillis <= growth.endMillis) {
        for (int row = 0; row < table.size(); row++) {
          CallStack stack = table.getStack(row);
          // NativeAllocator needs the line that marks a native method.
          int line = stack.line == CallStack.NATIVE_LINE ? stack.line : 0;
          if (stack.depth > 1 && table.getAmount(row) > 0) {
            amounts.merge(
                StackQueryResult.removeLineNumbers(stack.getCaller()).push(stack.frame, line),
                table.getAmount(row),
                Long::sum);
          }
        }
      }
    }
    List<WeightedStack> samples = new ArrayList<>();
    amounts.forEach((stack, amount) ->
        samples.add(new WeightedStack(stack, metric, amount, WeightedStack.NO_BASELINE)));
    return samples;
  }

  /** Returns the change to the job's code that releases the memory, or null if none is known. */
  @Nullable String getCodeRemedy() {
    String method = stacks.findTopMethod();
    return allocator != null && FrameOrigin.of(method) == FrameOrigin.JOB
        ? formatText(allocator.remedyTemplate, method)
        : null;
  }

  /** Returns a space and a sentence that names the top method, or an empty string. */
  String describeMethod() {
    String method = stacks.findTopMethod();
    if (method.isEmpty()) {
      return "";
    } else if (allocator != null) {
      return " It was allocated in " + method + ".";
    } else if (stacks.countsAttempts) {
      return " The last recorded stack is in " + method + ".";
    }
    return stacks.top.get(0).metric == StackMetric.ALLOCATED
        ? " The top allocation site meanwhile was " + method + "."
        : " The top system time meanwhile, which includes page faults, was in " + method + ".";
  }
}
