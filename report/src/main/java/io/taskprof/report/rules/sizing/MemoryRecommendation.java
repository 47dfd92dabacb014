package io.taskprof.report.rules.sizing;

import static io.taskprof.report.format.Phrases.formatText;
import static io.taskprof.report.format.UnitFormat.formatMegabytes;

import io.taskprof.report.analysis.usage.ContainerGroup;
import io.taskprof.report.analysis.usage.ContainerType;
import java.util.List;

/** A heap and a container size that the cluster can grant, or the reason why there is none. */
final class MemoryRecommendation {
  private static final double HEAP_STEP_MB = 32;

  /** The rounding of a size that no scheduler rounds. */
  private static final double CONTAINER_STEP_MB = 128;

  /** If this is not empty, the sizes are only estimates, and must not be shown. */
  final List<String> missingFacts;

  final long heapMb;

  /** What the cluster manager reserves, which is {@link #heapMb} for a standalone master. */
  final long containerMb;

  private final ContainerGroup group;
  private final ContainerSettings settings;
  private final MemoryModel model;
  private final double minContainerMb;
  private final long directLimitMb;

  /** Infinite outside YARN. If it is unknown, the current size, which was granted. */
  private final double maximumMb;

  private MemoryRecommendation(
      ContainerGroup group,
      double requestedHeapMb,
      double extraNonHeapMb,
      double directLimitMb,
      double minContainerMb) {
    this.group = group;
    this.minContainerMb = minContainerMb;
    this.directLimitMb = (long) Math.ceil(directLimitMb);
    settings = new ContainerSettings(group);
    model = new MemoryModel(group, settings.sparkRequest, extraNonHeapMb);
    missingFacts = MissingFacts.findForMemory(group);
    maximumMb =
        group.allocation.isOnYarn
            ? Math.max(group.limits.maximumMb, group.allocation.memoryMb)
            : Double.POSITIVE_INFINITY;
    double heap = roundUp(requestedHeapMb, HEAP_STEP_MB);
    if (requestedHeapMb <= group.xmxMb) {
      heap = Math.min(heap, group.xmxMb);
    }
    if (settings.sparkRequest != null && !settings.sparkRequest.hasOverhead) {
      // The heap is the only reservation, so it must account for all the memory that is in use.
      double usedMb = model.getRequiredResidentMb(MemoryModel.getRequiredHeapMb(group));
      heapMb = (long) Math.max(heap, Math.max(minContainerMb, roundUp(usedMb, HEAP_STEP_MB)));
      containerMb = heapMb;
      return;
    }
    if (group.limits.maximumMb > 0 && heap > group.xmxMb) {
      double largestHeapMb = findLargestHeapMb(group.xmxMb, heap, maximumMb);
      heap = largestHeapMb > group.xmxMb ? largestHeapMb : heap;
    }
    containerMb = (long) computeContainerMb(heap);
    // Memory that rounding adds goes to the heap, up to its current size.
    heapMb = (long) findLargestHeapMb(heap, group.xmxMb, (double) containerMb);
    if (containerMb > maximumMb && group.limits.maximumMb == 0) {
      missingFacts.add(MissingFacts.MAXIMUM_MB);
    }
  }

  /** Returns the smallest size that holds the measured peaks. The heap is never enlarged. */
  static MemoryRecommendation minimize(ContainerGroup group) {
    return new MemoryRecommendation(group, MemoryModel.getRequiredHeapMb(group), 0, 0, 0);
  }

  /**
   * Returns a container that is no smaller than the current one. A larger heap is reduced to what
   * fits into the cluster's largest container.
   *
   * @param heapMb raised to {@link MemoryModel#getRequiredHeapMb}
   * @param extraNonHeapMb the non-heap memory that is needed in addition to the measured peak
   * @param directLimitMb a new {@code MaxDirectMemorySize}, or 0 to keep the current one
   */
  static MemoryRecommendation enlarge(
      ContainerGroup group, double heapMb, double extraNonHeapMb, double directLimitMb) {
    return new MemoryRecommendation(
        group,
        Math.max(heapMb, MemoryModel.getRequiredHeapMb(group)),
        extraNonHeapMb,
        directLimitMb,
        group.allocation.memoryMb);
  }

  /** Returns the engine's options for this size, or a sentence that says why there are none. */
  String formatRemedy() {
    if (!missingFacts.isEmpty()) {
      return MissingFacts.formatRemedy(missingFacts);
    } else if (containerMb > maximumMb) {
      return formatText(
          "a container of %s is needed, but the cluster's maximum is %s. Reduce the data that a"
              + " task holds in memory, or have %s raised.",
          formatMegabytes((double) containerMb),
          formatMegabytes(maximumMb),
          MissingFacts.MAXIMUM_MB);
    }
    boolean isSameContainer =
        containerMb == (long) group.allocation.memoryMb
            || (group.type == ContainerType.ENGINELESS && group.allocation.limitMb == 0);
    if (isSameContainer && heapMb == (long) group.xmxMb && directLimitMb == 0) {
      return "the current size already holds a full heap and the measured peaks.";
    }
    boolean isSetByVirtualSize =
        computeGrantMb(Math.max(minContainerMb, model.getRequiredResidentMb((double) heapMb)))
            < containerMb;
    return settings.formatMemory(containerMb, heapMb, directLimitMb)
        + (isSetByVirtualSize && group.allocation.isOnYarn
            ? " (less would fail YARN's virtual memory check)"
            : "");
  }

  /** Returns the largest heap up to {@code toMb} that fits, or {@code fromMb} if none is larger. */
  private double findLargestHeapMb(double fromMb, double toMb, double availableMb) {
    if (computeContainerMb(toMb) <= availableMb) {
      return Math.max(fromMb, toMb);
    }
    double fittingMb = fromMb;
    for (double stepMb = Math.scalb(HEAP_STEP_MB, 20); stepMb >= HEAP_STEP_MB; stepMb /= 2) {
      if (fittingMb + stepMb < toMb && computeContainerMb(fittingMb + stepMb) <= availableMb) {
        fittingMb += stepMb;
      }
    }
    return fittingMb;
  }

  private double computeContainerMb(double heap) {
    double requiredMb =
        Math.max(model.getRequiredResidentMb(heap), model.getRequiredMbForVirtualSize(heap));
    return requiredMb <= minContainerMb ? minContainerMb : computeGrantMb(requiredMb);
  }

  private double computeGrantMb(double requestMb) {
    return group.limits.isRoundingKnown()
        ? group.limits.computeGrantMb(requestMb)
        : roundUp(requestMb, CONTAINER_STEP_MB);
  }

  private static double roundUp(double mb, double stepMb) {
    return stepMb * Math.ceil(mb / stepMb);
  }
}
