package io.taskprof.profile;

/** The owner of a frame's code, in ascending order of relevance to the author of a job. */
public enum FrameOrigin {
  /** The Java and Scala runtimes, native code, and synthetic frames such as {@code [gc]}. */
  JDK,
  /** Hadoop, Spark, Tez, Hive and their dependencies; also taskprof itself. */
  ENGINE,
  JOB;

  private static final String[] RUNTIME_PREFIXES = {
    "[", "java.", "javax.", "jdk.", "sun.", "com.sun.", "scala.", "kotlin."
  };
  private static final String[] ENGINE_PREFIXES = {
    "io.taskprof.agent.",
    "io.taskprof.hadoop.",
    "io.taskprof.spark.",
    "io.taskprof.profile.",
    "io.taskprof.report.",
    "io.taskprof.shaded.",
    "org.apache.",
    "com.univocity.",
    "org.objenesis.",
    "com.thoughtworks.",
    "org.sparkproject.",
    "org.codehaus.",
    "org.xerial.",
    "io.netty.",
    "io.airlift.",
    "com.google.",
    "com.fasterxml.",
    "com.esotericsoftware.",
    "com.github.luben.",
    "com.ctc.wstx.",
    "net.jpountz.",
    "org.slf4j.",
    "ch.qos.logback.",
    "org.eclipse.jetty.",
    "org.glassfish.",
    "jakarta.",
    "com.codahale.",
    "com.twitter.chill.",
    "org.json4s.",
    "org.antlr.",
    "org.roaringbitmap.",
    "shaded.parquet.",
    "py4j."
  };

  public static FrameOrigin of(String frame) {
    int lastDotIndex = frame.lastIndexOf('.');
    // Such as vfs_read, libz.so.1 or /usr/lib/libz.so, from async-profiler.
    boolean isNative =
        lastDotIndex < 0
            || frame.startsWith("/")
            || lastDotIndex + 1 == frame.length()
            || Character.isDigit(frame.charAt(lastDotIndex + 1));
    if (isNative || startsWithAny(frame, RUNTIME_PREFIXES)) {
      return JDK;
    }
    return startsWithAny(frame, ENGINE_PREFIXES) && !frame.contains(".examples.") ? ENGINE : JOB;
  }

  private static boolean startsWithAny(String frame, String[] prefixes) {
    for (String prefix : prefixes) {
      if (frame.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
