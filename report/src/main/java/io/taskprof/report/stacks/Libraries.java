package io.taskprof.report.stacks;

import io.taskprof.profile.FrameOrigin;
import java.util.stream.Stream;

/** Derives the library of a frame from its package name. */
final class Libraries {
  private static final String RUNTIME = "[runtime]";

  /** Classes and packages through which one method calls another: iterators, proxies, executors. */
  private static final String[] DISPATCH_PREFIXES = {
    "scala.",
    "kotlin.",
    "java.lang.Thread.run",
    "java.lang.Iterable.forEach",
    "java.lang.ScopedValue",
    "java.lang.invoke.",
    "java.lang.reflect.",
    "java.security.AccessController.",
    "java.util.concurrent.Executors$",
    "java.util.concurrent.FutureTask.run",
    "java.util.concurrent.ThreadPoolExecutor",
    "java.util.stream.",
    "javax.security.auth.Subject.",
    "jdk.internal.reflect.",
    "jdk.internal.vm.ScopedValueContainer.",
    "org.apache.hadoop.security.UserGroupInformation.doAs",
    "org.apache.hadoop.security.authentication.util.SubjectUtil",
    "sun.reflect."
  };

  /** Package prefixes below which each subpackage is an unrelated library. */
  private static final String[] UMBRELLA_PREFIXES = {
    "com.sun.org.apache.",
    "com.sun.tools.",
    "com.sun.",
    "org.apache.commons.",
    "org.apache.hadoop.shaded.com.",
    "org.apache.hadoop.shaded.org.",
    "org.apache.hadoop.",
    "org.apache.",
    "org.codehaus.",
    "org.sparkproject.",
    "com.github.",
    "com.google.",
    "io.github."
  };

  private Libraries() {}

  /** Whether the frames differ in their library or in their {@link FrameOrigin}. */
  static boolean areDifferent(String frame, String otherFrame) {
    return FrameOrigin.of(frame) != FrameOrigin.of(otherFrame)
        || !getLibrary(frame).equals(getLibrary(otherFrame));
  }

  /**
   * Returns a key that is equal for the frames of one library, such as {@code io.netty} or {@code
   * org.apache.spark}. The JDK, the Scala runtime and native code are one library.
   */
  private static String getLibrary(String frame) {
    for (String prefix : UMBRELLA_PREFIXES) {
      if (frame.startsWith(prefix)) {
        return getPackagePrefix(frame, prefix.length(), 1);
      }
    }
    return FrameOrigin.of(frame) == FrameOrigin.JDK ? RUNTIME : getPackagePrefix(frame, 0, 2);
  }

  /** Whether {@code frame} may do no more than forward a call, as {@code Method.invoke} does. */
  static boolean isDispatch(String frame) {
    return Stream.of(DISPATCH_PREFIXES).anyMatch(frame::startsWith);
  }

  /** Whether {@code frame} is an engine's general helper, which does not show why it was called. */
  static boolean isEngineUtility(String frame) {
    return frame.contains(".util.") && FrameOrigin.of(frame) == FrameOrigin.ENGINE;
  }

  /**
   * Returns {@code frame} up to at most {@code segmentCount} package segments after {@code start}.
   */
  private static String getPackagePrefix(String frame, int start, int segmentCount) {
    int methodDot = frame.lastIndexOf('.');
    int end = start;
    for (int i = 0; i < segmentCount; i++) {
      int dot = frame.indexOf('.', end);
      if (dot < 0 || dot >= methodDot) {
        break;
      }
      end = dot + 1;
    }
    return frame.substring(0, end);
  }
}
