package io.taskprof.profile;

/** The estimated allocations of one class at one call site, and how many of them are live. */
public final class AllocationSite {
  /** The innermost frame is the allocated class. */
  public final CallStack stack;

  public final long allocatedBytes;
  public final long allocatedObjects;
  public final long liveBytes;
  public final long liveObjects;

  public AllocationSite(
      CallStack stack,
      long allocatedBytes,
      long allocatedObjects,
      long liveBytes,
      long liveObjects) {
    this.stack = stack;
    this.allocatedBytes = allocatedBytes;
    this.allocatedObjects = allocatedObjects;
    this.liveBytes = liveBytes;
    this.liveObjects = liveObjects;
  }
}
