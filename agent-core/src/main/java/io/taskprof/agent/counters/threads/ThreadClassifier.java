package io.taskprof.agent.counters.threads;

import static io.taskprof.profile.FrameNames.startsWithAny;

import io.taskprof.agent.support.ProfilerThread;
import io.taskprof.profile.ThreadKind;
import io.taskprof.profile.ThreadNames;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Classifies the JVM's internal threads by name. An application may choose any name, so a result of
 * {@link #classifyOsThread} is provisional until the thread is known not to be a Java thread.
 */
public final class ThreadClassifier {
  private static final String[] PROFILER_PREFIXES = {ProfilerThread.NAME_PREFIX, "JFR "};
  private static final String[] JIT_PREFIXES = {
    "C1 Compiler", "C2 Compiler", "JVMCI", "Sweeper thread", "JIT Compilation"
  };
  private static final String[] GC_PREFIXES = {
    "GC Thread#",
    "GC task thread",
    "GC Worker",
    "G1 ",
    "Gang worker#",
    "ParGC Thread",
    "CMS ",
    "Concurrent Mark",
    "ZDirector",
    "ZDriver",
    "ZWorker",
    "ZStat",
    "ZUn",
    "XWorker",
    "XDriver",
    "XDirector",
    "Shenandoah",
    "StrDedup",
    "StringDedup",
    // Runs the collections of the serial collector, and is otherwise almost idle.
    "VM Thread",
  };
  private static final String[] RUNTIME_PREFIXES = {
    "VM Periodic", "Reference Handl", "Finalizer", "Signal Dispatch", "Service Thread",
        "Monitor Deflati", "Notification Th",
    "Common-Cleaner", "Attach Listener", "process reaper", "RuntimeWorker#", "Surrogate Locke",
        "SIGTERM handler", "ArchiveWorker",
  };

  /** The full names of the JVM's Java threads, without serial numbers. Some are OpenJ9's. */
  private static final List<String> JAVA_THREAD_NAMES =
      Arrays.asList(
          "C1 CompilerThread#",
          "C2 CompilerThread#",
          "JVMCI CompilerThread#",
          "JVMCI-native CompilerThread#",
          "Sweeper thread",
          "JIT Compilation Thread-#",
          "JIT Compilation Thread-# Suspended",
          "GC Worker",
          "Concurrent Mark Helper",
          "StringDedupThread",
          "Reference Handler",
          "Finalizer",
          "Finalizer thread",
          "Signal Dispatcher",
          "Service Thread",
          "Monitor Deflation Thread",
          "Notification Thread",
          "Common-Cleaner",
          "Attach Listener",
          "SIGTERM handler");

  private static final String[] JAVA_THREAD_PREFIXES = {
    ProfilerThread.NAME_PREFIX,
    "JFR Record",
    "JFR Periodic Tasks",
    "JFR Shutdown Hook",
    "process reaper",
    "Surrogate Locker Thread"
  };

  private ThreadClassifier() {}

  /** Classifies a Java thread by its full name. Returns null for a thread of the application. */
  public static @Nullable ThreadKind classifyJavaThread(String name) {
    ThreadKind kind = classifyOsThread(name);
    return kind != null
            && (startsWithAny(name, JAVA_THREAD_PREFIXES)
                || JAVA_THREAD_NAMES.contains(ThreadNames.replaceSerialNumbers(name)))
        ? kind
        : null;
  }

  /**
   * Classifies by a name that the OS may have truncated. Returns null if no JVM uses its prefix.
   */
  public static @Nullable ThreadKind classifyOsThread(String name) {
    if (startsWithAny(name, PROFILER_PREFIXES)) {
      return ThreadKind.PROFILER;
    } else if (startsWithAny(name, JIT_PREFIXES)) {
      return ThreadKind.JIT;
    } else if (startsWithAny(name, GC_PREFIXES)) {
      return ThreadKind.GC;
    }
    return startsWithAny(name, RUNTIME_PREFIXES) ? ThreadKind.OTHER : null;
  }

  /** Whether {@code thread} runs virtual threads, whose frames its stack trace does not show. */
  public static boolean isCarrier(Thread thread) {
    return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
  }
}
