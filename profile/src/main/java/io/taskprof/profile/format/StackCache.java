package io.taskprof.profile.format;

import io.taskprof.profile.StackInterner;

/**
 * Lets profiles share their stack instances. The JVMs of a job run the same code, so one cache for
 * all of them avoids most allocations. Thread-safe and bounded.
 */
public final class StackCache {
  private static final int MAX_STACKS = 500_000;

  private StackInterner interner = new StackInterner();

  /** Returns the interner for the next profile, which is a new one if the cache is full. */
  synchronized StackInterner getInterner() {
    if (interner.size() > MAX_STACKS) {
      interner = new StackInterner();
    }
    return interner;
  }
}
