package io.taskprof.agent.jfr.parser;

import static io.taskprof.profile.StackMetric.ALLOCATED;
import static io.taskprof.profile.StackMetric.IO_WAIT;
import static io.taskprof.profile.StackMetric.LOCK_WAIT;
import static io.taskprof.profile.StackMetric.USER;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.StackMetric;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The mapping from JFR events to metrics, for the agent's dumps and for external recordings. */
public enum JfrEventKind {
  /** Has no amount: it depends on the sampler's settings. */
  EXECUTION_SAMPLE(USER, "", "", "jdk.ExecutionSample"),
  /** Has no amount, and does not state whether the thread ran or waited. */
  NATIVE_METHOD_SAMPLE(USER, "", "", "jdk.NativeMethodSample"),
  /** Of async-profiler 4. Its amount is a number of sampling intervals. */
  WALL_CLOCK_SAMPLE(USER, "samples", "", "profiler.WallClockSample"),
  CPU_TIME_SAMPLE(USER, "samplingPeriod", "", "jdk.CPUTimeSample"),
  MONITOR_ENTER(LOCK_WAIT, "duration", "monitorClass", "jdk.JavaMonitorEnter"),
  /** A park on a {@code java.util.concurrent} lock. */
  LOCK_PARK(LOCK_WAIT, "duration", "parkedClass", "jdk.ThreadPark"),
  /** Any other park, a sleep, or {@code Object.wait}. */
  PARK(StackMetric.PARK, "duration", "", "jdk.JavaMonitorWait", "jdk.ThreadSleep"),
  FILE_IO(IO_WAIT, "duration", "", "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce"),
  SOCKET_IO(IO_WAIT, "duration", "", "jdk.SocketRead", "jdk.SocketWrite"),
  GC_PAUSE(StackMetric.GC_PAUSE, "duration", "", "jdk.GCPhasePause"),
  /** Throttled. It measures the same bytes as the two TLAB events together. */
  ALLOCATION_SAMPLE(ALLOCATED, "weight", "objectClass", "jdk.ObjectAllocationSample"),
  ALLOCATION_IN_NEW_TLAB(ALLOCATED, "tlabSize", "objectClass", "jdk.ObjectAllocationInNewTLAB"),
  ALLOCATION_OUTSIDE_TLAB(
      ALLOCATED, "allocationSize", "objectClass", "jdk.ObjectAllocationOutsideTLAB"),
  /** Any other event. It has no amount. */
  UNMAPPED(USER, "", "");

  private static final Map<String, JfrEventKind> KINDS_BY_TYPE = new HashMap<>();

  static {
    for (JfrEventKind kind : values()) {
      kind.typeNames.forEach(typeName -> KINDS_BY_TYPE.put(typeName, kind));
    }
  }

  public final StackMetric metric;
  private final String amountField;
  private final String classField;

  @SuppressWarnings("ImmutableEnumChecker") // Never modified.
  private final List<String> typeNames;

  JfrEventKind(StackMetric metric, String amountField, String classField, String... typeNames) {
    this.metric = metric;
    this.amountField = amountField;
    this.classField = classField;
    this.typeNames = Arrays.asList(typeNames);
  }

  public static JfrEventKind of(JfrRecord event) {
    JfrEventKind kind = KINDS_BY_TYPE.getOrDefault(event.getTypeName(), UNMAPPED);
    return kind != LOCK_PARK
            || FrameNames.isLockClass(
                event.chunk.stacks.getClassName(event.getRecord(kind.classField)))
        ? kind
        : PARK;
  }

  /** The field that refers to the thread which the event describes. */
  public String getThreadField() {
    return this == EXECUTION_SAMPLE || this == NATIVE_METHOD_SAMPLE || this == WALL_CLOCK_SAMPLE
        ? "sampledThread"
        : "eventThread";
  }

  /**
   * For a lock or an allocation, the innermost frame is the object's class. A GC pause has a
   * synthetic stack.
   *
   * @param lineCount as for {@link JfrStackTraceResolver#getStack}
   */
  public CallStack getStack(JfrRecord event, int lineCount) {
    if (this == GC_PAUSE) {
      return FrameNames.GC_PAUSE_STACK;
    }
    CallStack stack = event.chunk.stacks.getStack(event, lineCount);
    return classField.isEmpty() ? stack : event.chunk.stacks.pushClass(stack, event, classField);
  }

  /** Bytes for an allocation, and nanoseconds unless the constant states a unit; never negative. */
  public long getAmount(JfrRecord event) {
    long amount = Math.max(0, event.getLong(amountField));
    return metric == ALLOCATED || this == WALL_CLOCK_SAMPLE ? amount : event.chunk.toNanos(amount);
  }

  /** For an allocation, the estimated number of objects, or 0 if their size is unknown; else 1. */
  public double getCount(JfrRecord event) {
    if (metric != ALLOCATED) {
      return 1;
    }
    long objectBytes = event.getLong("allocationSize");
    return objectBytes <= 0 ? 0 : getAmount(event) / (double) objectBytes;
  }
}
