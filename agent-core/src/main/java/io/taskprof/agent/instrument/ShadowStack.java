package io.taskprof.agent.instrument;

import io.taskprof.agent.support.AgentLog;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * One thread's stack of instrumented calls. An instrumented method runs {@code depth =
 * stack.applyAsInt(id)} on entry and {@code stack.accept(depth)} on exit.
 *
 * <p>Only {@link #thread} writes. An untimed call takes no lock and reads no clock, so other
 * threads may see a stale stack. Timed calls begin and end under {@link #lock}.
 */
public final class ShadowStack implements IntUnaryOperator, IntConsumer {
  /** Unused elements at both ends of each array, which prevent false sharing between threads. */
  static final int PADDING = 16;

  private static final int TIMED_FIELDS = 4;
  private static final int DEPTH = 0;
  private static final int START = 1;
  private static final int CALLEE_NANOS = 2;
  private static final int WEIGHT = 3;

  private static final int END_CALL = -1;

  final Thread thread;
  final Object lock;

  /** The index of this stack in the registry's cache by thread id. */
  final int cacheIndex;

  // HotSpot lays out long fields together and in order, so the padding gives the two depths their
  // own cache line.
  long pad0, pad1, pad2, pad3, pad4, pad5, pad6;
  private long depth = PADDING;
  private long innermostTimedDepth = -1;
  long pad7, pad8, pad9, pad10, pad11, pad12, pad13;

  /**
   * The counts of trivial method calls and of allocations, from index {@link #PADDING}. The array
   * is final, so that the JIT can treat it as a constant.
   */
  final long[] counters;

  /** The method id at each depth. */
  private int[] methodIds = new int[4 * PADDING];

  /**
   * The remaining number of untimed calls, at index {@code methodId + PADDING}. {@link MethodStats}
   * has counted these calls in advance.
   */
  private int[] untimedCallBudgets = new int[0];

  /** The timed calls in progress, outermost first. */
  private long[] timedCalls = new long[4 * TIMED_FIELDS];

  private int timedEnd;
  private int endedTimedCallCount;

  ShadowStack(Thread thread, Object lock, int cacheIndex, boolean hasCounters) {
    counters = new long[hasCounters ? MethodRegistry.MAX_COUNTERS + 2 * PADDING : 0];
    this.cacheIndex = cacheIndex;
    this.thread = thread;
    this.lock = lock;
  }

  /** Begins a call, and returns the depth to pass to {@link #accept}. */
  @Override
  public int applyAsInt(int methodId) {
    int callDepth = (int) depth;
    int[] budgets = untimedCallBudgets;
    int[] ids = methodIds;
    int slot = methodId + PADDING;
    if (slot < budgets.length && budgets[slot] > 0 && callDepth >= 0 && callDepth < ids.length) {
      budgets[slot]--;
      ids[callDepth] = methodId;
      depth = callDepth + 1L;
    } else {
      beginOrEndTimed(methodId, callDepth);
    }
    return callDepth;
  }

  /**
   * Ends the call at {@code callDepth}, and deeper ones whose exit code failed with a
   * StackOverflowError. Idempotent.
   */
  @Override
  public void accept(int callDepth) {
    if (callDepth <= innermostTimedDepth) {
      beginOrEndTimed(END_CALL, callDepth);
    }
    depth = callDepth;
  }

  /**
   * Begins a timed call, or if {@code methodId} is {@link #END_CALL} ends those at {@code
   * callDepth} and deeper. Both are in one method so that it exceeds the 325 bytes that HotSpot
   * inlines at most. Inlining it would make instrumented methods too large to be inlined
   * themselves, which costs more than the counting.
   */
  private void beginOrEndTimed(int methodId, int callDepth) {
    long nowNanos = methodId == END_CALL ? System.nanoTime() : 0;
    try {
      synchronized (lock) {
        if (methodId == END_CALL) {
          while (innermostTimedDepth >= callDepth) {
            int call = timedEnd - TIMED_FIELDS;
            int timedDepth = (int) innermostTimedDepth;
            long nanos = Math.max(0, nowNanos - timedCalls[call + START]);
            MethodRegistry.get(methodIds[timedDepth])
                .endTimedCall(
                    nanos,
                    timedCalls[call + CALLEE_NANOS],
                    isOutermost(timedDepth),
                    (int) timedCalls[call + WEIGHT]);
            timedEnd = call;
            endedTimedCallCount++;
            innermostTimedDepth = -1;
            if (call > 0) {
              timedCalls[call - TIMED_FIELDS + CALLEE_NANOS] += nanos;
              innermostTimedDepth = timedCalls[call - TIMED_FIELDS + DEPTH];
            }
          }
          depth = callDepth;
          return;
        }
        if (callDepth >= methodIds.length - PADDING) {
          methodIds = Arrays.copyOf(methodIds, 2 * methodIds.length);
        }
        if (timedEnd == timedCalls.length) {
          timedCalls = Arrays.copyOf(timedCalls, 2 * timedCalls.length);
        }
        int slot = methodId + PADDING;
        if (slot + PADDING >= untimedCallBudgets.length) {
          int length = slot + slot / 4 + 2 * PADDING;
          if (ShadowStackRegistry.tryReserveBudgetBytes(
              4L * (length - untimedCallBudgets.length))) {
            untimedCallBudgets = Arrays.copyOf(untimedCallBudgets, length);
          }
        }
        boolean hasSlot = slot < untimedCallBudgets.length;
        int budget = MethodRegistry.get(methodId).beginTimedCall(hasSlot);
        if (hasSlot) {
          untimedCallBudgets[slot] += budget;
        }
        methodIds[callDepth] = methodId;
        timedCalls[timedEnd + DEPTH] = callDepth;
        timedCalls[timedEnd + CALLEE_NANOS] = 0;
        timedCalls[timedEnd + WEIGHT] = budget + 1L;
        timedCalls[timedEnd + START] = System.nanoTime();
        timedEnd += TIMED_FIELDS;
        innermostTimedDepth = callDepth;
        depth = callDepth + 1L;
      }
    } catch (RuntimeException e) {
      AgentLog.logError("timing a call", e);
    }
  }

  private boolean isOutermost(int callDepth) {
    int first = PADDING;
    while (methodIds[first] != methodIds[callDepth]) {
      first++;
    }
    return first == callDepth;
  }

  /** Attributes {@code nanos} of elapsed time to the untimed calls in progress. */
  void sample(long nanos, long sampleId) {
    // Read before locking, which would bias the sample towards the end of a timed call.
    int ended = endedTimedCallCount;
    int end = (int) depth;
    if (end == PADDING) {
      return;
    }
    synchronized (lock) {
      // A timed call that has ended meanwhile would appear untimed, and be counted twice.
      end = ended == endedTimedCallCount ? end : (int) depth;
      int call = 0;
      for (int callDepth = PADDING; callDepth < end; callDepth++) {
        MethodStats stats = MethodRegistry.get(methodIds[callDepth]);
        boolean outermost = stats.lastSampleId != sampleId;
        stats.lastSampleId = sampleId;
        if (call < timedEnd && timedCalls[call + DEPTH] == callDepth) {
          call += TIMED_FIELDS;
          continue;
        }
        boolean innermost = callDepth == end - 1;
        stats.addTime(innermost ? nanos : 0, outermost ? nanos : 0);
        if (innermost && call > 0) {
          MethodRegistry.get(methodIds[(int) timedCalls[call - TIMED_FIELDS + DEPTH]])
              .addTime(-nanos, 0);
        }
      }
    }
  }

  /**
   * Subtracts unused budgets from the call counts of {@code snapshots}, and adds the time of the
   * timed calls in progress. The caller must hold {@link #lock}.
   */
  void adjustSnapshots(MethodStats.Snapshot[] snapshots, long nowNanos) {
    for (int methodId = 0;
        methodId < Math.min(snapshots.length, untimedCallBudgets.length - PADDING);
        methodId++) {
      snapshots[methodId].calls -= untimedCallBudgets[methodId + PADDING];
    }
    long calleeNanos = 0;
    for (int call = timedEnd - TIMED_FIELDS; call >= 0; call -= TIMED_FIELDS) {
      int callDepth = (int) timedCalls[call + DEPTH];
      long nanos = nowNanos - timedCalls[call + START];
      if (methodIds[callDepth] < snapshots.length) {
        snapshots[methodIds[callDepth]].selfNanos +=
            nanos - calleeNanos - timedCalls[call + CALLEE_NANOS];
        snapshots[methodIds[callDepth]].totalNanos += isOutermost(callDepth) ? nanos : 0;
      }
      calleeNanos = nanos;
    }
  }

  /** Releases the unused budgets of a terminated thread, and returns the number of bytes freed. */
  long close() {
    synchronized (lock) {
      for (int slot = PADDING; slot < untimedCallBudgets.length; slot++) {
        if (untimedCallBudgets[slot] > 0) {
          MethodRegistry.get(slot - PADDING).returnBudget(untimedCallBudgets[slot]);
        }
      }
      long bytes = 4L * untimedCallBudgets.length;
      untimedCallBudgets = new int[0];
      return bytes;
    }
  }
}
