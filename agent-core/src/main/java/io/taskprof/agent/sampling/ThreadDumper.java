package io.taskprof.agent.sampling;

import io.taskprof.agent.jvm.JdkInternals;
import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.StackInterner;
import io.taskprof.profile.StackMetric;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Captures other threads' stacks, with the same frames as JFR. Not thread-safe. */
final class ThreadDumper {
  /** From JDK 19 {@link Thread#getStackTrace} stops only its thread, by a handshake. */
  static final boolean USES_HANDSHAKES = JdkInternals.getJavaVersion() >= 19;

  private static final int MAX_INTERNED_STACKS = 20_000;
  private static final String HIDDEN = "";

  /** One thread's stack and Java state. */
  static final class Dump {
    final CallStack stack;
    final StackMetric waitMetric;

    /** Null unless the thread waits for a lock. */
    final @Nullable String lockClass;

    Dump(CallStack stack, StackMetric waitMetric, @Nullable String lockClass) {
      this.stack = stack;
      this.waitMetric = waitMetric;
      this.lockClass = lockClass;
    }
  }

  private final ThreadMXBean threadBean = ManagementFactory.getThreadMXBean();
  private final int lineCount;
  private final Map<String, Map<String, String>> frameNamesByClass = new HashMap<>();
  private StackInterner interner = new StackInterner();

  /**
   * @param lineCount how many of the innermost frames keep their line numbers
   */
  ThreadDumper(int lineCount) {
    this.lineCount = lineCount;
  }

  /**
   * The Java state of a thread, without stopping it. {@link StackMetric#IO_WAIT} means RUNNABLE.
   */
  static StackMetric getWaitMetric(Thread thread) {
    Thread.State state = thread.getState();
    return getWaitMetric(state, state == Thread.State.RUNNABLE ? null : getBlockerClass(thread));
  }

  /** Returns the dumps in the order of {@code threads}; null for a thread that has exited. */
  @Nullable Dump[] dumpThreads(List<Thread> threads) {
    if (interner.size() > MAX_INTERNED_STACKS) {
      interner = new StackInterner();
      frameNamesByClass.clear();
    }
    @Nullable Dump[] dumps = new Dump[threads.size()];
    if (USES_HANDSHAKES) {
      for (int i = 0; i < dumps.length; i++) {
        dumps[i] = dumpByHandshake(threads.get(i));
      }
      return dumps;
    }
    long[] ids = new long[dumps.length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = threads.get(i).getId();
    }
    ThreadInfo[] infos = threadBean.getThreadInfo(ids, FrameNames.MAX_DEPTH);
    for (int i = 0; i < ids.length; i++) {
      ThreadInfo info = infos[i];
      if (info != null) {
        dumps[i] = createDump(info.getStackTrace(), info.getThreadState(), getLockClass(info));
      }
    }
    return dumps;
  }

  /**
   * The state and the stack are not read atomically, so the innermost frame must confirm the state.
   */
  private @Nullable Dump dumpByHandshake(Thread thread) {
    Thread.State stateBefore = thread.getState();
    String blockerBefore = getBlockerClass(thread);
    StackTraceElement[] frames = thread.getStackTrace();
    if (stateBefore == Thread.State.BLOCKED) {
      ThreadInfo info = threadBean.getThreadInfo(thread.getId());
      if (info != null && info.getThreadState() == Thread.State.BLOCKED) {
        return createDump(frames, Thread.State.BLOCKED, getLockClass(info));
      }
    }
    if (frames.length == 0 || !isWaitingMethod(frames[0])) {
      return createDump(frames, Thread.State.RUNNABLE, null);
    }
    return createDump(
        frames,
        Thread.State.WAITING,
        blockerBefore != null ? blockerBefore : getBlockerClass(thread));
  }

  private static boolean isWaitingMethod(StackTraceElement frame) {
    String method = frame.getMethodName();
    switch (frame.isNativeMethod() ? frame.getClassName() : "") {
      case "jdk.internal.misc.Unsafe":
        return method.equals("park");
      case "java.lang.Object":
        return method.startsWith("wait");
      case "java.lang.Thread":
        return method.startsWith("sleep");
      default:
        return false;
    }
  }

  private @Nullable Dump createDump(
      StackTraceElement[] innermostFirst, Thread.State state, @Nullable String lockClass) {
    if (innermostFirst.length == 0) {
      return null;
    }
    StackMetric metric = getWaitMetric(state, lockClass);
    return new Dump(
        convertStackTrace(innermostFirst),
        metric,
        metric == StackMetric.LOCK_WAIT && lockClass != null
            ? FrameNames.normalizeClassName(lockClass)
            : null);
  }

  private CallStack convertStackTrace(StackTraceElement[] innermostFirst) {
    boolean isTruncated = innermostFirst.length >= FrameNames.MAX_DEPTH;
    CallStack stack =
        isTruncated ? interner.push(CallStack.EMPTY, CallStack.TRUNCATED, 0) : CallStack.EMPTY;
    for (int i = Math.min(innermostFirst.length, FrameNames.MAX_DEPTH) - 1; i >= 0; i--) {
      StackTraceElement frame = innermostFirst[i];
      String name = getFrameName(frame.getClassName(), frame.getMethodName());
      if (!name.isEmpty()) {
        stack = interner.push(stack, name, i < lineCount ? FrameNames.getLine(frame) : 0);
      }
    }
    return stack;
  }

  private String getFrameName(String className, String method) {
    Map<String, String> names =
        frameNamesByClass.computeIfAbsent(className, unused -> new HashMap<>(4));
    // A capturing lambda would be allocated for each frame of each dump.
    String name = names.get(method);
    if (name == null) {
      name = isHiddenClass(className) ? HIDDEN : FrameNames.getFrameName(className, method);
      names.put(method, name);
    }
    return name;
  }

  /** {@link ThreadMXBean} shows the frames of lambda proxies and method handles; JFR does not. */
  private static boolean isHiddenClass(String className) {
    return className.contains("$$Lambda")
        || className.startsWith("java.lang.invoke.LambdaForm$")
        || (className.startsWith("java.lang.invoke.") && className.endsWith("$Holder"));
  }

  private static StackMetric getWaitMetric(Thread.State state, @Nullable String lockClass) {
    if (state == Thread.State.RUNNABLE) {
      return StackMetric.IO_WAIT;
    }
    boolean isLock =
        state == Thread.State.BLOCKED || (lockClass != null && FrameNames.isLockClass(lockClass));
    return isLock ? StackMetric.LOCK_WAIT : StackMetric.PARK;
  }

  private static @Nullable String getBlockerClass(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return blocker == null ? null : blocker.getClass().getName();
  }

  private static @Nullable String getLockClass(ThreadInfo info) {
    LockInfo lock = info.getLockInfo();
    return lock == null ? null : lock.getClassName();
  }
}
