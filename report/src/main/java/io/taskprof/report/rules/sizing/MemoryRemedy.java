package io.taskprof.report.rules.sizing;

import io.taskprof.profile.MemoryFailureKind;
import io.taskprof.report.analysis.memory.MemoryFailure;
import io.taskprof.report.analysis.memory.MemoryGrowth;
import io.taskprof.report.analysis.memory.MemoryPart;
import io.taskprof.report.analysis.usage.ContainerGroup;

/**
 * Selects the one remedy for memory that grew: a change to the job's code if that allocated the
 * memory outside the heap, else room for twice as much.
 */
final class MemoryRemedy {
  private MemoryRemedy() {}

  static String forFailure(ContainerGroup group, MemoryFailure failure, GrowthStacks stacks) {
    String codeRemedy = stacks.getCodeRemedy();
    MemoryGrowth growth = failure.growth;
    double limitMb = Math.max(failure.limitMb, growth.endMb);
    if (codeRemedy != null) {
      return codeRemedy;
    } else if (failure.kind == MemoryFailureKind.HEAP) {
      return enlarge(group, 2 * group.xmxMb, 0);
    } else if (failure.kind == MemoryFailureKind.DIRECT) {
      return MemoryRecommendation.enlarge(
              group, group.xmxMb, 2 * limitMb - growth.endMb, 2 * limitMb)
          .formatRemedy();
    } else if (failure.kind == MemoryFailureKind.METASPACE) {
      return "set `-XX:MaxMetaspaceSize="
          + (long) Math.ceil(2 * limitMb)
          + "m` in the JVM's options.";
    }
    // The live heap at a kill is not its peak, so the heap keeps its size. The last recorded RSS
    // may be well below the limit that was reached.
    double unrecordedMb = Math.max(0, failure.limitMb - failure.usage.residentMb);
    return enlarge(
        group,
        group.xmxMb,
        growth.part == MemoryPart.RESIDENT_HEAP ? 0 : growth.endMb + 2 * unrecordedMb);
  }

  static String forGrowth(ContainerGroup group, MemoryGrowth growth, GrowthStacks stacks) {
    String codeRemedy = stacks.getCodeRemedy();
    if (codeRemedy != null) {
      return codeRemedy;
    }
    return group.allocation.limitMb > 0
        ? enlarge(group, group.xmxMb, growth.endMb)
        : "find the allocator with `-XX:NativeMemoryTracking=detail` and `jcmd PID VM.native_memory"
            + " detail`. Memory that it does not list belongs to a native library.";
  }

  private static String enlarge(ContainerGroup group, double heapMb, double extraNonHeapMb) {
    return MemoryRecommendation.enlarge(group, heapMb, extraNonHeapMb, 0).formatRemedy();
  }
}
