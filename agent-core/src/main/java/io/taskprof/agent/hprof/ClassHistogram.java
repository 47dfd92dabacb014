package io.taskprof.agent.hprof;

import io.taskprof.agent.jvm.DiagnosticCommands;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The JVM's exact count of live objects by class. Capturing it causes a full GC. */
final class ClassHistogram {
  private ClassHistogram() {}

  /**
   * Returns {@code {bytes, objects}} by JVM class name, or null if this runtime lacks the command.
   */
  static @Nullable Map<String, long[]> capture(@Nullable Instrumentation instrumentation)
      throws ReflectiveOperationException {
    String histogram = DiagnosticCommands.runCommand("GC.class_histogram", instrumentation);
    return histogram == null ? null : parse(histogram);
  }

  /** Rows are {@code rank: objects bytes class}, with a module after that since JDK 9. */
  static Map<String, long[]> parse(String histogram) {
    Map<String, long[]> classes = new HashMap<>();
    for (StringTokenizer lines = new StringTokenizer(histogram, "\n"); lines.hasMoreTokens(); ) {
      StringTokenizer fields = new StringTokenizer(lines.nextToken());
      if (fields.countTokens() >= 4 && fields.nextToken().endsWith(":")) {
        long objects = Long.parseLong(fields.nextToken());
        long bytes = Long.parseLong(fields.nextToken());
        String name = fields.nextToken();
        long[] previous = classes.getOrDefault(name, new long[2]);
        classes.put(name, new long[] {previous[0] + bytes, previous[1] + objects});
      }
    }
    return classes;
  }
}
