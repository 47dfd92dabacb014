package io.taskprof.profile;

/**
 * Normalises frame, class and thread names, so that they are equal in all JVMs that run the same
 * code.
 */
public final class FrameNames {
  public static final int MAX_DEPTH = 1024;

  /** The stack of the time in which a GC pause stopped a thread. */
  public static final CallStack GC_PAUSE_STACK = CallStack.of("[gc pause]");

  private static final String[] PRIMITIVE_NAMES = {
    "boolean", "byte", "char", "short", "int", "long", "float", "double"
  };

  /** Name parts after which the JVM or a library puts a serial number or an address. */
  private static final String[] SERIAL_NUMBER_MARKERS = {
    "$$Lambda",
    "LambdaForm$MH",
    "LambdaForm$DMH",
    "LambdaForm$BMH",
    ".$Proxy",
    "reflect.GeneratedMethodAccessor",
    "reflect.GeneratedConstructorAccessor",
    "reflect.GeneratedSerializationConstructorAccessor",
  };

  /** The classes and packages whose methods block on files, sockets, pipes or selectors. */
  private static final String[] IO_PREFIXES = {
    "java.io.",
    "java.net.",
    "java.nio.Mapped",
    "java.lang.ProcessImpl.",
    "java.lang.UNIXProcess.",
    "java.util.zip.ZipFile.",
    "sun.nio.ch.",
    "sun.nio.fs.",
    "org.apache.hadoop.io.nativeio.",
    "org.apache.hadoop.net.unix.",
    "io.netty.channel."
  };

  private FrameNames() {}

  public static boolean startsWithAny(String name, String... prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a thread that is blocked in {@code frame} waits for I/O. */
  public static boolean isIoFrame(String frame) {
    return startsWithAny(frame, IO_PREFIXES);
  }

  public static CallStack toStack(StackTraceElement[] innermostFirst) {
    int depth = Math.min(innermostFirst.length, MAX_DEPTH);
    CallStack stack =
        depth < innermostFirst.length ? CallStack.of(CallStack.TRUNCATED) : CallStack.EMPTY;
    for (int i = depth - 1; i >= 0; i--) {
      StackTraceElement frame = innermostFirst[i];
      stack =
          stack.push(
              getFrameName(frame.getClassName(), frame.getMethodName()),
              i < 4 ? getLine(frame) : 0);
    }
    return stack;
  }

  /** The value for {@link CallStack#line}. */
  public static int getLine(StackTraceElement frame) {
    return frame.isNativeMethod() ? CallStack.NATIVE_LINE : Math.max(0, frame.getLineNumber());
  }

  public static String getFrameName(String className, String method) {
    boolean generated =
        className.startsWith("org.apache.spark.sql.catalyst.expressions.GeneratedClass");
    return normalizeClassName(className) + "." + (generated ? stripSerialNumbers(method) : method);
  }

  /**
   * Removes serial numbers and addresses from {@code name}, and converts {@code [I} to {@code
   * int[]}.
   */
  public static String normalizeClassName(String name) {
    if (name.startsWith("[")) {
      String element = name.substring(1);
      int primitive = "ZBCSIJFD".indexOf(element);
      if (primitive >= 0) {
        return PRIMITIVE_NAMES[primitive] + "[]";
      }
      return normalizeClassName(
              element.startsWith("L") ? element.substring(1, element.length() - 1) : element)
          + "[]";
    }
    for (String marker : SERIAL_NUMBER_MARKERS) {
      int index = name.indexOf(marker);
      if (index >= 0) {
        return marker.equals(".$Proxy")
            ? "jdk.proxy.$Proxy"
            : name.substring(0, index + marker.length());
      }
    }
    int address = Math.max(name.indexOf("/0x"), Math.max(name.indexOf("+0x"), name.indexOf(".0x")));
    return address < 0 ? name : name.substring(0, address);
  }

  /**
   * Spark numbers {@code hashAgg_doConsume_0$} and {@code apply_1_3$} by their position in the
   * query.
   */
  private static String stripSerialNumbers(String method) {
    int end = method.length();
    while (end > 1 && "0123456789_$".indexOf(method.charAt(end - 1)) >= 0) {
      end--;
    }
    return method.substring(0, end);
  }

  /** Whether a thread that parks on an object of this class is waiting for a lock. */
  public static boolean isLockClass(String className) {
    return className.startsWith("java.util.concurrent.locks.Reentrant")
        || className.equals("java.util.concurrent.locks.StampedLock");
  }

  /**
   * Returns {@code threadName} without job data, and with each serial number replaced by {@code #}.
   */
  public static String getThreadPattern(String threadName) {
    if (threadName.startsWith("Executor task ")) {
      // Spark renames its threads for each task.
      return "Executor task launch worker";
    }
    return ThreadNames.replaceSerialNumbers(SafeNames.toThreadLabel(threadName));
  }
}
