package io.taskprof.report.analysis.memory;

import io.taskprof.report.analysis.usage.MemoryUsage;

/** A part of a container's memory. All but {@link #LIVE_HEAP} add up to its RSS. */
public enum MemoryPart {
  RESIDENT_HEAP("the resident heap"),
  DIRECT("direct buffers"),
  METASPACE("metaspace"),

  /** Includes direct buffers and metaspace if the profile does not have those. */
  OTHER_NATIVE("other native memory"),
  CHILDREN("child processes"),
  LIVE_HEAP("the live heap");

  public final String label;

  MemoryPart(String label) {
    this.label = label;
  }

  public double getMb(MemoryUsage usage) {
    switch (this) {
      case RESIDENT_HEAP:
        return Math.max(0, usage.residentMb - usage.childrenMb - usage.offHeapMb);
      case DIRECT:
        return Double.isNaN(usage.directMb) ? 0 : usage.directMb;
      case METASPACE:
        return Double.isNaN(usage.metaspaceMb) ? 0 : usage.metaspaceMb;
      case OTHER_NATIVE:
        return Math.max(0, usage.offHeapMb - DIRECT.getMb(usage) - METASPACE.getMb(usage));
      case CHILDREN:
        return usage.childrenMb;
      default:
        return usage.liveHeapMb;
    }
  }
}
