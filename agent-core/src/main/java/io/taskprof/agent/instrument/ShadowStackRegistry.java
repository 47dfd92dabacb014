package io.taskprof.agent.instrument;

import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Maps threads to their {@link ShadowStack}. It is static, because instrumented code has no context
 * object.
 */
final class ShadowStackRegistry {
  /** The limit on all stacks' budget arrays together. A stack without a budget times every call. */
  private static final long MAX_BUDGET_BYTES = 4 << 20;

  /** Additional concurrent threads use {@link #SHARED_COUNTERS}, which is slower. */
  private static final int MAX_STACKS_WITH_COUNTERS = 128;

  /** The counters of terminated threads, and of threads without their own. */
  private static final AtomicLongArray SHARED_COUNTERS =
      new AtomicLongArray(MethodRegistry.MAX_COUNTERS);

  /** A cache that is twice as fast as {@link #LOCAL}, which serves threads whose index collides. */
  private static final ShadowStack[] BY_THREAD_ID = new ShadowStack[4096];

  private static final ThreadLocal<ShadowStack> LOCAL = new ThreadLocal<>();
  private static final IdentityHashMap<Thread, ShadowStack> BY_THREAD = new IdentityHashMap<>();
  private static final AtomicLong BUDGET_BYTES = new AtomicLong();

  /** Lock stripes for the stacks, so that {@link #readMethodStats} can lock all of them. */
  private static final Object[] LOCKS = new Object[32];

  /**
   * Whether an override of {@code Thread.getId} is instrumented, so that calling it would recurse.
   * It is set before any instance of that class exists, and is therefore visible to such a thread.
   */
  private static boolean threadIdInstrumented;

  private static int createdCount;
  private static int stacksWithCounters;
  private static long lastSampleId;

  static {
    for (int i = 0; i < LOCKS.length; i++) {
      LOCKS[i] = new Object();
    }
  }

  /**
   * The thread that started the agent, which runs a MapReduce task and most engineless programs. As
   * it and its stack are constants, the look-up compiles to a single comparison.
   */
  private static final Thread FIRST_THREAD = Thread.currentThread();

  private static final ShadowStack FIRST_STACK = registerCurrentThread();
  private static final long[] FIRST_COUNTERS = FIRST_STACK.counters;

  private ShadowStackRegistry() {}

  /** Returns the calling thread's stack. */
  static ShadowStack getCurrent() {
    Thread thread = Thread.currentThread();
    if (thread == FIRST_THREAD) {
      return FIRST_STACK;
    } else if (!threadIdInstrumented) {
      ShadowStack stack = BY_THREAD_ID[getCacheIndex(thread)];
      if (stack != null && stack.thread == thread) {
        return stack;
      }
    }
    ShadowStack stack = LOCAL.get();
    return stack != null ? stack : registerCurrentThread();
  }

  /**
   * Increments {@code counter}. It duplicates the branches of {@link #getCurrent} to get a separate
   * branch profile: while the slow path has never been taken, the JIT hoists everything but the
   * increment out of the caller's loops.
   */
  static void increment(int counter) {
    Thread thread = Thread.currentThread();
    if (thread == FIRST_THREAD) {
      FIRST_COUNTERS[counter + ShadowStack.PADDING]++;
      return;
    } else if (!threadIdInstrumented) {
      ShadowStack stack = BY_THREAD_ID[getCacheIndex(thread)];
      if (stack != null
          && stack.thread == thread
          && counter + ShadowStack.PADDING < stack.counters.length) {
        stack.counters[counter + ShadowStack.PADDING]++;
        return;
      }
    }
    incrementSlowPath(counter);
  }

  /** Increments {@code counter}, and adds {@code amount} to the counter that follows it. */
  static void addToPair(int counter, long amount) {
    long[] counters = getCurrent().counters;
    if (counters.length > 0) {
      counters[counter + ShadowStack.PADDING]++;
      counters[counter + ShadowStack.PADDING + 1] += amount;
    } else {
      SHARED_COUNTERS.incrementAndGet(counter);
      SHARED_COUNTERS.addAndGet(counter + 1, amount);
    }
  }

  private static void incrementSlowPath(int counter) {
    long[] counters = getCurrent().counters;
    if (counters.length > 0) {
      counters[counter + ShadowStack.PADDING]++;
    } else {
      SHARED_COUNTERS.incrementAndGet(counter);
    }
  }

  /** Must be called for each instrumented method before its class is defined. */
  static void checkThreadIdOverride(@Nullable String superName, String nameAndDescriptor) {
    if (nameAndDescriptor.equals("getId()J") && !"java/lang/Object".equals(superName)) {
      threadIdInstrumented = true;
    }
  }

  private static int getCacheIndex(Thread thread) {
    return (int) thread.getId() & (BY_THREAD_ID.length - 1);
  }

  /** Is called again if a thread pool has cleared the thread's ThreadLocals. */
  private static ShadowStack registerCurrentThread() {
    Thread thread = Thread.currentThread();
    int cacheIndex = threadIdInstrumented ? 0 : getCacheIndex(thread);
    synchronized (BY_THREAD) {
      ShadowStack stack = BY_THREAD.get(thread);
      if (stack == null) {
        boolean hasCounters = stacksWithCounters < MAX_STACKS_WITH_COUNTERS;
        stack =
            new ShadowStack(
                thread, LOCKS[createdCount++ & (LOCKS.length - 1)], cacheIndex, hasCounters);
        stacksWithCounters += hasCounters ? 1 : 0;
        BY_THREAD.put(thread, stack);
      }
      if (BY_THREAD_ID[stack.cacheIndex] == null) {
        BY_THREAD_ID[stack.cacheIndex] = stack;
      }
      LOCAL.set(stack);
      return stack;
    }
  }

  static boolean tryReserveBudgetBytes(long bytes) {
    if (BUDGET_BYTES.get() + bytes > MAX_BUDGET_BYTES) {
      return false;
    }
    BUDGET_BYTES.addAndGet(bytes);
    return true;
  }

  /**
   * Attributes {@code nanos} to each thread's untimed calls, and unregisters terminated threads.
   */
  static synchronized void sampleAll(long nanos) {
    for (ShadowStack stack : copyStacks()) {
      if (stack.thread.isAlive()) {
        stack.sample(nanos, ++lastSampleId);
      } else {
        unregister(stack);
      }
    }
  }

  private static void unregister(ShadowStack stack) {
    BUDGET_BYTES.addAndGet(-stack.close());
    for (int slot = ShadowStack.PADDING; slot < stack.counters.length; slot++) {
      if (stack.counters[slot] > 0) {
        SHARED_COUNTERS.addAndGet(slot - ShadowStack.PADDING, stack.counters[slot]);
      }
    }
    synchronized (BY_THREAD) {
      BY_THREAD.remove(stack.thread);
      stacksWithCounters -= stack.counters.length > 0 ? 1 : 0;
      if (BY_THREAD_ID[stack.cacheIndex] == stack) {
        BY_THREAD_ID[stack.cacheIndex] = null;
      }
    }
  }

  /** Returns a consistent snapshot of all methods' statistics, indexed by method id. */
  static synchronized MethodStats.Snapshot[] readMethodStats() {
    return readWithAllLocks(0);
  }

  private static MethodStats.Snapshot[] readWithAllLocks(int heldLockCount) {
    if (heldLockCount < LOCKS.length) {
      synchronized (LOCKS[heldLockCount]) {
        return readWithAllLocks(heldLockCount + 1);
      }
    }
    long[] counters = readCounters();
    MethodStats.Snapshot[] snapshots = new MethodStats.Snapshot[MethodRegistry.size()];
    for (int id = 0; id < snapshots.length; id++) {
      snapshots[id] = MethodRegistry.get(id).createSnapshot();
      int counterIndex = MethodRegistry.get(id).counterIndex;
      snapshots[id].calls += counterIndex == MethodRegistry.NONE ? 0 : counters[counterIndex];
    }
    long nowNanos = System.nanoTime();
    for (ShadowStack stack : copyStacks()) {
      stack.adjustSnapshots(snapshots, nowNanos);
    }
    return snapshots;
  }

  /** Returns each counter's sum over all threads. */
  static synchronized long[] readCounters() {
    long[] sums = new long[MethodRegistry.MAX_COUNTERS];
    for (int counter = 0; counter < sums.length; counter++) {
      sums[counter] = SHARED_COUNTERS.get(counter);
    }
    for (ShadowStack stack : copyStacks()) {
      for (int counter = 0; stack.counters.length > 0 && counter < sums.length; counter++) {
        sums[counter] += stack.counters[counter + ShadowStack.PADDING];
      }
    }
    return sums;
  }

  private static ShadowStack[] copyStacks() {
    synchronized (BY_THREAD) {
      return BY_THREAD.values().toArray(new ShadowStack[0]);
    }
  }
}
