package io.taskprof.cli.jfr;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.StackMetric;

/** The cause of a wait, from the stack of a wall-clock sample of a sleeping thread. */
final class WallClockWait {
  /** Replaces the lock's class, which a sample does not state. */
  private static final String MONITOR_LABEL = "[monitor]";

  private static final String STAMPED_LOCK = "java.util.concurrent.locks.StampedLock";

  private static final String[] PARK_METHOD_PREFIXES = {
    "sun.misc.Unsafe.park",
    "jdk.internal.misc.Unsafe.park",
    "java.lang.Thread.sleep",
    "java.lang.Object.wait",
    "java.lang.ref.Reference.waitFor"
  };

  final StackMetric metric;

  /** For a lock, the innermost frame is its class. */
  final CallStack stack;

  /** Whether async-profiler's option {@code lock} records this wait as an event too. */
  final boolean hasLockEvent;

  /**
   * @param javaStack {@code sampledStack} up to its innermost Java frame
   */
  WallClockWait(CallStack sampledStack, CallStack javaStack) {
    String lockClass = findLockClass(sampledStack, javaStack);
    hasLockEvent = !lockClass.isEmpty() && !lockClass.equals(STAMPED_LOCK);
    stack = lockClass.isEmpty() ? sampledStack : sampledStack.push(lockClass);
    if (!lockClass.isEmpty()) {
      metric = StackMetric.LOCK_WAIT;
    } else if (FrameNames.isIoFrame(javaStack.frame)) {
      metric = StackMetric.IO_WAIT;
    } else if (FrameNames.startsWithAny(javaStack.frame, PARK_METHOD_PREFIXES)) {
      metric = StackMetric.PARK;
    } else {
      // A safepoint, a JNI library, or a monitor where the JVM's frames were not recorded.
      metric = StackMetric.UNKNOWN_WAIT;
    }
  }

  /** Empty if the thread does not wait for a lock. */
  private static String findLockClass(CallStack sampledStack, CallStack javaStack) {
    for (CallStack node = sampledStack; node.depth > javaStack.depth; node = node.getCaller()) {
      if (node.frame.startsWith("ObjectMonitor::enter")) {
        return javaStack.frame.startsWith("java.lang.Object.wait") ? "" : MONITOR_LABEL;
      }
    }
    CallStack node =
        javaStack.frame.endsWith(".Unsafe.park") ? javaStack.getCaller() : CallStack.EMPTY;
    for (; node.frame.startsWith("java.util.concurrent.locks."); node = node.getCaller()) {
      String className = node.frame.substring(0, node.frame.lastIndexOf('.'));
      if (FrameNames.isLockClass(className)) {
        return className;
      }
    }
    return "";
  }
}
