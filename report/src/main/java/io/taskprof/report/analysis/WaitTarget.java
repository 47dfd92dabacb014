package io.taskprof.report.analysis;

import io.taskprof.profile.CallStack;
import io.taskprof.profile.FrameNames;
import io.taskprof.profile.FrameOrigin;

/** What a blocked thread waits for. If a stack matches several targets, the first declared wins. */
public enum WaitTarget {
  /** A PySpark worker, which computes the task's result although it is connected by a socket. */
  PYTHON_WORKER("org.apache.spark.api.python.", "org.apache.spark.sql.execution.python."),
  DNS("java.net.InetAddress", "java.net.Inet4AddressImpl.", "java.net.Inet6AddressImpl."),
  ENTROPY(
      "java.security.SecureRandom.",
      "sun.security.provider.NativePRNG",
      "sun.security.provider.SeedGenerator"),
  CHILD_PROCESS(
      "java.lang.Process",
      "java.lang.UNIXProcess",
      "org.apache.hadoop.util.Shell.",
      "org.apache.hadoop.streaming.",
      "org.apache.spark.rdd.PipedRDD"),
  SOCKET(
      "java.net.Socket",
      "sun.nio.ch.Socket",
      "org.apache.hadoop.net.SocketIOWithTimeout",
      "org.apache.hadoop.net.unix."),
  /** A file. The JDK reads pipes and devices with the same classes. */
  DISK(
      "java.io.File",
      "java.io.RandomAccessFile.",
      "java.nio.Mapped",
      "sun.nio.ch.File",
      "sun.nio.fs.",
      "org.apache.hadoop.io.nativeio."),
  /** Such as a selector, which may have nothing to wait for. */
  UNKNOWN;

  private static final WaitTarget[] TARGETS = values();

  @SuppressWarnings("ImmutableEnumChecker") // Never modified.
  private final String[] framePrefixes;

  WaitTarget(String... framePrefixes) {
    this.framePrefixes = framePrefixes;
  }

  /**
   * Examines only the innermost JDK frames of {@code stack} and their direct caller. The frames
   * beyond may belong to a later operator of the task, such as one that feeds a Python worker.
   */
  public static WaitTarget classify(CallStack stack) {
    int ordinal = UNKNOWN.ordinal();
    for (CallStack node = stack; !node.isEmpty(); node = node.getCaller()) {
      for (int index = 0; index < ordinal; index++) {
        if (FrameNames.startsWithAny(node.frame, TARGETS[index].framePrefixes)) {
          ordinal = index;
        }
      }
      if (FrameOrigin.of(node.frame) != FrameOrigin.JDK
          && !node.frame.startsWith("org.apache.arrow.")) {
        break;
      }
    }
    return TARGETS[ordinal];
  }

  /**
   * Classifies a system call and a wait channel, such as {@code read pipe_read}.
   *
   * @param readTarget the result for a read or write whose channel is unknown
   */
  public static WaitTarget classifyWaitChannel(String key, WaitTarget readTarget) {
    String channel = key.substring(key.indexOf(' ') + 1);
    if (key.contains("random")) {
      return ENTROPY;
    } else if (FrameNames.startsWithAny(key, "recv", "sendto", "sendmsg", "connect")) {
      return SOCKET;
    } else if (FrameNames.startsWithAny(key, "pread", "pwrite", "fsync", "fdatasync")) {
      return DISK;
    } else if (!FrameNames.startsWithAny(key, "read", "write", "sendfile")) {
      return UNKNOWN;
    } else if (channel.contains("pipe")) {
      return CHILD_PROCESS;
    } else if (FrameNames.startsWithAny(channel, "sk_", "sock", "tcp_", "unix_", "wait_woken")) {
      return SOCKET;
    }
    return channel.equals("?") ? readTarget : DISK;
  }
}
