package io.taskprof.agent.sampling.attribution;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;

/** Identifies call sites, and classifies native methods by name. */
final class CallSites {
  private static final int MAX_NON_JDK_FRAMES = 2;
  private static final int MAX_FRAMES = 16;
  private static final String[] JDK_PREFIXES = {"java.", "sun.", "jdk."};

  private static final String[] COMPUTE_ONLY_PREFIXES = {
    "java.util.zip.Deflater.",
    "java.util.zip.Inflater.",
    "java.util.zip.CRC32.",
    "java.util.zip.Adler32.",
    "java.lang.StrictMath.",
    "java.lang.Throwable.",
    "java.lang.StackTraceElement.",
    "java.lang.StackStreamFactory",
    "java.lang.String.",
    "java.lang.System.arraycopy",
    "java.lang.Object.clone",
    "java.lang.Object.hashCode",
    "org.apache.hadoop.io.compress.",
    "org.apache.hadoop.util.NativeCrc32.",
    "org.apache.hadoop.crypto.OpensslCipher.",
    "org.apache.hadoop.io.erasurecode.",
    "org.xerial.snappy.",
    "net.jpountz.",
    "com.github.luben.zstd.",
    "dev.ludovic.netlib.",
  };
  private static final String[] SYSTEM_CALL_PREFIXES = {
    "java.io.File", "java.io.RandomAccessFile.", "java.net.", "sun.nio.ch.", "sun.nio.fs."
  };

  private static final String[] CPU_CLOCK_PREFIXES = {
    "sun.management.ThreadImpl.getThreadTotalCpuTime",
    "com.sun.management.internal.OperatingSystemImpl.getProcessCpuTime"
  };

  private CallSites() {}

  /**
   * Hashes the innermost frames of {@code stack}, through the first {@link #MAX_NON_JDK_FRAMES}
   * outside the JDK. The callers are included because the same socket read may block at one call
   * site and never at another.
   */
  static long computeKey(CallStack stack) {
    long key = stack.line;
    int nonJdkFrameCount = 0;
    for (CallStack node = stack;
        !node.isEmpty()
            && nonJdkFrameCount < MAX_NON_JDK_FRAMES
            && stack.depth - node.depth < MAX_FRAMES;
        node = node.getCaller()) {
      key = key * 1_000_003 + node.frame.hashCode();
      nonJdkFrameCount += FrameNames.startsWithAny(node.frame, JDK_PREFIXES) ? 0 : 1;
    }
    return key;
  }

  /** Whether the stack is in a native method that neither blocks nor calls the kernel. */
  static boolean isComputeOnly(CallStack stack) {
    return isNativeMethodOf(stack, COMPUTE_ONLY_PREFIXES);
  }

  /** Whether the stack is in a native method that only wraps a system call. */
  static boolean isSystemCallWrapper(CallStack stack) {
    return isNativeMethodOf(stack, SYSTEM_CALL_PREFIXES);
  }

  /**
   * Whether the stack reads a CPU clock. The kernel then updates the thread's run time, and
   * preempts it if its time slice has ended, so queued threads are overrepresented there.
   */
  static boolean readsCpuClock(CallStack stack) {
    return isNativeMethodOf(stack, CPU_CLOCK_PREFIXES);
  }

  /** Whether the stack is in a native method that performs I/O. */
  static boolean isIoCall(CallStack stack) {
    return stack.line == CallStack.NATIVE_LINE && FrameNames.isIoFrame(stack.frame);
  }

  private static boolean isNativeMethodOf(CallStack stack, String[] prefixes) {
    return stack.line == CallStack.NATIVE_LINE && FrameNames.startsWithAny(stack.frame, prefixes);
  }
}
