package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.StackMetric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's stack at one instant. */
public final class StackSample {
  /** The sampler, which determines the code that a sample can show. */
  public enum Kind {
    /** JFR's execution sampler: Java code, without JVM stubs, runtime calls and native methods. */
    EXECUTION,
    /** JFR's timer on the thread's CPU clock: also native methods, but no runtime calls. */
    CPU_TIME,
    /** JFR's native method sampler: native methods, whether the thread runs or waits in them. */
    NATIVE_METHOD,
    /** A thread dump: any state, but Java code only at its next safepoint poll. */
    DUMP
  }

  /** The thread's state in the OS scheduler, read just before a dump. */
  public enum SchedulerState {
    RUNNING,
    /** In the run queue, either preempted or just woken; or unknown, since the dump was delayed. */
    QUEUED,
    SLEEPING,
    /** In uninterruptible sleep, as in a major page fault. */
    DISK_WAIT
  }

  final Kind kind;
  final long timeNanos;
  final CallStack stack;
  final SchedulerState schedulerState;

  /** The metric for the part of {@link #weightNanos} that is not CPU time. */
  final StackMetric waitMetric;

  /** The time that the sample represents: CPU time for {@link Kind#CPU_TIME}, else wall time. */
  double weightNanos;

  /** The probability that the thread was running or preempted, rather than waiting. */
  double cpuProbability = 1;

  /**
   * The ratio of CPU time to runnable time around the sample. It is 1 for execution samples, since
   * JFR rarely samples a thread in the run queue.
   */
  double runningFraction = 1;

  /** The thread's CPU time and page faults while a dump was taken; 0 if they were not read. */
  long probeCpuNanos;

  long probeFaultCount;

  /** A dump's stack was taken at most this long after {@link #timeNanos}. */
  long maxDelayNanos;

  /** Whether the interpreter ran the innermost frame. Only JFR's samples show that. */
  boolean isInterpreted;

  private @Nullable String lockClass;

  private StackSample(
      Kind kind,
      long timeNanos,
      CallStack stack,
      double weightNanos,
      SchedulerState schedulerState,
      StackMetric waitMetric) {
    this.kind = kind;
    this.timeNanos = timeNanos;
    this.stack = stack;
    this.weightNanos = weightNanos;
    this.schedulerState = schedulerState;
    this.waitMetric = waitMetric;
  }

  /** Has no weight until {@link RoundRobinSampleWeigher} sets it. */
  public static StackSample ofExecution(long timeNanos, CallStack stack) {
    return new StackSample(
        Kind.EXECUTION, timeNanos, stack, 0, SchedulerState.RUNNING, StackMetric.IO_WAIT);
  }

  /** Has no weight until {@link RoundRobinSampleWeigher} sets it. */
  public static StackSample ofNativeMethod(long timeNanos, CallStack stack) {
    return new StackSample(
        Kind.NATIVE_METHOD, timeNanos, stack, 0, SchedulerState.QUEUED, StackMetric.IO_WAIT);
  }

  public static StackSample ofCpuTime(long timeNanos, CallStack stack, long periodNanos) {
    return new StackSample(
        Kind.CPU_TIME,
        timeNanos,
        stack,
        (double) periodNanos,
        SchedulerState.RUNNING,
        StackMetric.IO_WAIT);
  }

  /**
   * @param intervalNanos the wall time since the thread's previous dump
   * @param waitMetric {@link StackMetric#IO_WAIT} if the Java thread state is RUNNABLE
   */
  public static StackSample ofDump(
      long timeNanos,
      CallStack stack,
      long intervalNanos,
      SchedulerState state,
      StackMetric waitMetric) {
    return new StackSample(Kind.DUMP, timeNanos, stack, (double) intervalNanos, state, waitMetric);
  }

  public void setFaultProbe(long cpuNanos, long faultCount) {
    probeCpuNanos = cpuNanos;
    probeFaultCount = faultCount;
  }

  public void setMaxDelayNanos(long delayNanos) {
    maxDelayNanos = delayNanos;
  }

  public void setInterpreted(boolean isInterpreted) {
    this.isInterpreted = isInterpreted;
  }

  public void setLockClass(@Nullable String className) {
    lockClass = className;
  }

  double getCpuNanos() {
    return weightNanos * cpuProbability * runningFraction;
  }

  /** For a lock wait, the innermost frame is the lock's class. */
  CallStack getWaitStack() {
    return lockClass == null ? stack : stack.push(lockClass);
  }

  static int compareTimes(StackSample first, StackSample second) {
    return Long.signum(first.timeNanos - second.timeNanos);
  }

  static double sumCpuNanos(List<StackSample> samples) {
    double sumNanos = 0;
    for (StackSample sample : samples) {
      sumNanos += sample.getCpuNanos();
    }
    return sumNanos;
  }

  boolean isInNativeMethod() {
    return stack.line == CallStack.NATIVE_LINE;
  }
}
